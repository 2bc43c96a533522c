"""The row with a file name, Save and Resume."""

from pathlib import Path

from ipywidgets import Layout, Text

from battleforge.core.errors import UsageError
from battleforge.core.protocols import Match
from battleforge.files.disk import as_path
from battleforge.files.loading import load
from battleforge.files.saving import save


class MatchFile:
    def __init__(self, design_id: str) -> None:
        stem = "".join(letter if letter.isalnum() else "-" for letter in design_id)
        self.field = Text(
            f"{stem}-match.json",
            tooltip="The file to save to or resume from",
            layout=Layout(flex="1 1 0", min_width="0", width="auto"),
        )
        self._ours: set[Path] = set()  # saved, resumed or warned about on this board

    def _path(self) -> Path:
        path = as_path(self.field.value.strip())
        return path if path.suffix else path.with_name(f"{path.name}.json")

    def save(self, match: Match) -> str:
        """Save, and say what happened. Another match's file takes a second press to replace."""
        path = self._path()
        is_someone_elses = path.exists() and path not in self._ours
        self._ours.add(path)
        if is_someone_elses:
            raise UsageError(f"{path} exists. Press Save again to replace it, or change the name.")
        save(match, path)
        return f"Saved the match to {path}."

    def resume(self) -> Match:
        path = self._path()
        match = load(path)
        if not isinstance(match, Match):
            raise UsageError(f"{path} is not a saved match. Name a file that Save wrote.")
        self._ours.add(path)
        return match
