"""Playtests: `files` reads the saved matches, and `analysis` sets them beside the bots."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from battleforge.analysis.arguments import require_design
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.playtests.results import band_runs, beside_bands
from battleforge.analysis.playtests.sorting import OTHER_VERSION, LeftOut, sort_out
from battleforge.analysis.playtests.table import Playtests, left_out_text
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.progress import long_job
from battleforge.analysis.running.simulation import DEFAULT_MATCHES, checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.tactics.review.judging import judged_turns
from battleforge.analysis.tactics.review.turning_points import Reviewer
from battleforge.analysis.training.bands import band_runner, bands_of
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Design, has_player, require_valid
from battleforge.files.playtests import USUAL_FOLDER, checked_folder, files_in, match_in
from battleforge.tactics.model.scenario import Scenario


def playtests(
    design: Design,
    folder: str | os.PathLike[str] = USUAL_FOLDER,
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    *,
    effort: float = 1,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Playtests:
    """The results of a folder of saved matches, beside those of each band of bots.

    Matches between people are kept apart from those against each bot, and each band plays up to
    `n` matches in the people's seats. `.matches` lists the matches that count, and `.left_out`
    every other file, with the reason.

    In tactics, `.sides` says which band each side played like. `.turning_points("ford-3")` gives
    the turns that decided that match, and `bf.play(table.replay("ford-3"))` shows them on the
    board. `effort` scales the work on those, and on training the bots.
    """
    require_design("studies.playtests", design)
    require_valid(design)
    n, runner = checked_matches(n), StudyRunner(seed, DEFAULT_BOT, executor, progress, allow_large)
    if not has_player(design):
        raise UsageError(
            f"Both teams of {design.title} play by their behaviour, so there is no band to compare "
            "with. Remove the behaviour of the team that a player would have."
        )
    with long_job("Playtests" if progress else ""):
        paths = files_in(place := checked_folder("folder", folder))
        names = runner.tracked([*paths], "Reading playtests", "files")
        groups, left_out = sort_out(design, {name: match_in(paths[name]) for name in names})
        if not groups:
            raise UsageError(_nothing_text(design, place, left_out))
        bands: dict[str, Any] = {
            band: band_runner(runner, design, band, effort).bots
            for band in bands_of(runner, design)
        }
        runs = [band_runs(design, group, bands, runner, n) for group in groups]
        runner.require_sensible_runs("This study", [run for own in runs for run in own.values()])
        turns, reviewer = None, None
        if isinstance(design, Scenario):
            turns = judged_turns(design, groups, bands, runner, effort)
            reviewer = Reviewer(bands["trained"], runner.seed, effort, progress)
        results = [beside_bands(design, *pair, runner) for pair in zip(groups, runs, strict=True)]
    return Playtests.gathered(design, results, left_out, turns, reviewer, [*bands], runner.seed)


def _nothing_text(design: Design, folder: Path, left_out: Mapping[str, LeftOut]) -> str:
    advice = "Tick Keep playtests in bf.play, and play a match to its end."
    if older := [name for name, why in left_out.items() if why.reason == OTHER_VERSION]:
        advice = f"To study that version, pass bf.load({(folder / older[0]).as_posix()!r}).design."
    first = f"{folder} holds no finished match of {design.title} as it is now."
    return "\n".join([first, *left_out_text(left_out), advice])
