"""The row with a file name, Save and Resume."""

from pathlib import Path

from ipywidgets import Layout, Text

from battleforge.core.errors import BattleForgeError, UsageError
from battleforge.core.protocols import Match
from battleforge.core.words import only_letters
from battleforge.files.disk import as_path, is_file
from battleforge.files.loading import load
from battleforge.files.saving import save


class MatchFile:
    def __init__(self, design_id: str) -> None:
        stem = only_letters(design_id, "-", also="")
        self.field = Text(
            f"{stem}-match.json",
            tooltip="The file to save to or resume from",
            layout=Layout(flex="1 1 0", min_width="0", width="auto"),
        )
        self._warned_about: tuple[Path, Match] | None = None

    def _path(self) -> Path:
        path = as_path(self.field.value.strip())
        return path if path.suffix else path.with_name(f"{path.name}.json")

    def save(self, match: Match) -> str:
        """Save, and say what happened. If that would lose any play, it takes a second press."""
        path = self._path()
        if is_file(path) and not _continues(match, path) and self._warned_about != (path, match):
            self._warned_about = path, match
            raise UsageError(
                f"{path} holds other play. Press Save again to replace it, or change the name."
            )
        save(match, path)
        return f"Saved the match to {path}."

    def resume(self) -> Match:
        path = self._path()
        match = load(path)
        if not isinstance(match, Match):
            raise UsageError(f"{path} is not a saved match. Name a file that Save wrote.")
        return match


def _continues(match: Match, path: Path) -> bool:
    try:
        saved = load(path)
    except BattleForgeError:
        return False
    return (
        isinstance(saved, Match)
        and (saved.design, saved.first, saved.seed) == (match.design, match.first, match.seed)
        and saved.history == match.history[: len(saved.history)]
    )
