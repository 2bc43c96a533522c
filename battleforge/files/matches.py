"""Saved matches: a whole design, a seed and the actions, as JSON."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import StrictInt, StrictStr

from battleforge.cards.model.in_play import CardDesign, encounter_of
from battleforge.cards.model.run import CardRun
from battleforge.cards.rules.match import Fight
from battleforge.core.errors import BattleForgeError, FileFormatError, UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.designs import Playable
from battleforge.core.model.file_model import Data, FileModel, Id, Name, Whole
from battleforge.core.protocols import Match, Setup, with_setup
from battleforge.core.text.words import shown, suggestion
from battleforge.files.formats import DESIGNS, MATCH_FORMAT
from battleforge.files.overlays import RUN_IN_ORDER


class SavedMatch(FileModel):
    rules_version: Whole
    first: Id
    seed: Whole
    bots: FrozenDict[Id, Name] | None = None
    seated_at: Whole = 0
    hints: Whole = 0
    design: Data
    order: FrozenDict[Literal["triggers", "relics"], tuple[Id, ...]] = FrozenDict()
    actions: tuple[StrictStr, ...]
    checks: tuple[StrictInt, ...] = ()


def match_text(match: Match) -> str:
    design, setup = match.design, match._setup
    assert isinstance(design, Playable)
    if isinstance(match, Fight) and match._is_in_run:
        raise UsageError(
            "This fight is part of a run, whose deck and health it began with, so it could not be "
            'replayed alone. Save the run, as in bf.save(run, "run.json").'
        )
    saved = {
        "format": MATCH_FORMAT,
        "rules_version": design.RULES_VERSION,
        "first": match.first,
        "seed": match.seed,
        **({} if setup.bots is None else {"bots": dict(setup.bots)}),
        **({"seated_at": setup.seated_at} if setup.seated_at else {}),
        **({"hints": setup.hints} if setup.hints else {}),
        # Defaults are written too, so that the match does not depend on a later release's.
        "design": {"format": design.FORMAT, **design.to_data()},
        **({"order": order} if (order := _order(design)) else {}),
        "actions": [str(action) for action in match.history],
    }
    if checks := design._replay_figures(match):
        saved["checks"] = checks
    return json.dumps(saved, indent=1, ensure_ascii=False) + "\n"


def read_match(data: Data, path: Path) -> Match:
    saved = SavedMatch.from_data(data, str(path))
    written = dict(saved.design)
    kind = written.pop("format", None)
    if (model := DESIGNS.get(str(kind))) is None:
        advice = suggestion(kind, DESIGNS)
        raise FileFormatError(f"{path}: design.format: {shown(kind)} is not known. {advice}")
    if saved.rules_version != model.RULES_VERSION:
        raise FileFormatError(
            f"{path}: rules_version is {saved.rules_version}, but this release plays version "
            f"{model.RULES_VERSION}. If a newer BattleForge saved it, upgrade."
        )
    design = model.from_data(written, str(path), within=["design"])
    design = _in_order(design, saved.order) if isinstance(design, CardDesign) else design
    _check_players(saved, design, path)
    place = "the start"
    try:
        match = design.start(saved.first, saved.seed)
        for position, action in enumerate(saved.actions):
            place = f"actions.{position}"
            match = match.apply(action)
    except BattleForgeError as error:
        raise FileFormatError(f"{path} does not replay, at {place}: {error}") from None
    if saved.checks and design._replay_figures(match) not in ([], list(saved.checks)):
        raise FileFormatError(
            f"{path} does not replay as it was played: a registered type or rule has changed. "
            'Register the one that it was played with, or delete "checks" from the file to '
            "replay its actions with the new one."
        )
    return with_setup(match, Setup(path.absolute(), saved.bots, saved.seated_at, saved.hints))


def _order(design: Playable) -> dict[str, list[str]]:
    """That in which an encounter's triggers run. A program that tidies JSON may sort its keys."""
    tables = encounter_of(design)._by_key() if isinstance(design, CardDesign) else {}
    return {key: list(tables[key]) for key in RUN_IN_ORDER if len(tables.get(key, ())) > 1}


def _in_order(design: CardDesign, order: Mapping[Any, Sequence[str]]) -> CardDesign:
    tables, start = encounter_of(design)._by_key(), "encounter." * isinstance(design, CardRun)
    changes = {
        start + key: {
            name: tables[key][name] for name in (*names, *tables[key]) if name in tables[key]
        }
        for key, names in order.items()
    }
    return design.tweak(changes) if changes else design


def _check_players(saved: SavedMatch, design: Playable, path: Path) -> None:
    for team in saved.bots or ():
        if team not in design.team_ids:
            advice = suggestion(team, design.team_ids)
            raise FileFormatError(f"{path}: bots: there is no team {team!r}. {advice}")
    for key in ("seated_at", "hints"):
        if (number := getattr(saved, key)) < 0:
            raise FileFormatError(f"{path}: {key}: expected 0 or more, but found {number}.")
    if len(saved.bots or ()) > 1:
        raise FileFormatError(f"{path}: bots: leave one team for a person, by removing its entry.")
