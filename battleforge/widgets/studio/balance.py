"""The live panel: the balance of a playable design, or else the problems that stop it."""

import math
from collections.abc import Callable, Sequence
from textwrap import dedent
from typing import Literal, NamedTuple

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.summary_text import bots_text, number_text
from battleforge.analysis.running.forecast import Reading
from battleforge.analysis.running.progress import COMPILING
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.compiler.cache import is_compiling
from battleforge.core.drawing.colours import team_colours
from battleforge.core.errors import Violation
from battleforge.core.model.targets import SURVIVAL, is_share, verdict
from battleforge.core.protocols import Design, has_player, level_player
from battleforge.core.text.words import counted, listed
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import Chip, Chips, Notice, box, macros, set_visible
from battleforge.widgets.studio.live import LiveSimulation

MOST_PROBLEMS_SHOWN = 50
WORST_FIRST = ("missed", "unclear", "met")
DASH = "\N{EN DASH}"

_macros = macros(
    "studio/balance.html",
    counted=counted,
    DEFAULT_BOT=DEFAULT_BOT,
    number_text=number_text,
    bots_text=bots_text,
    dedent=dedent,
)


class Line(NamedTuple):
    """One metric in the panel."""

    metric: str
    label: str
    colour: str
    now: Estimate | None
    opened: Estimate | None = None
    target: Sequence[float] | None = None
    verdict: str | None = None
    trained: Estimate | None = None

    @property
    def trained_verdict(self) -> str | None:
        return verdict(self.target, *self.trained[1:]) if self.target and self.trained else None

    @property
    def worst_verdict(self) -> str | None:
        """A target is met only if it is for both bots."""
        return next(
            (each for each in WORST_FIRST if each in (self.verdict, self.trained_verdict)), None
        )

    def along(self, value: float) -> str:
        """Where a value lies on the bar."""
        ends = [each.high for each in (self.now, self.opened, self.trained) if each]
        full = 1 if is_share(self.metric) else _round_above(1.25 * max([0.8, *ends]))
        return f"{100 * min(1, max(0, value / full)):.1f}%"

    def span(self, estimate: Estimate) -> str:
        return DASH.join(number_text(self.metric, end).rstrip("%") for end in estimate[1:])

    @property
    def margin(self) -> float:
        """How far a share's ranges reach."""
        shown = filter(None, (self.now, self.trained) if is_share(self.metric) else ())
        return max((max(value - low, high - value) for value, low, high in shown), default=0)

    @property
    def target_span(self) -> str:
        scale = 100 if is_share(self.metric) else 1
        return DASH.join(f"{end * scale:g}" for end in self.target or ())

    @property
    def shift(self) -> str | None:
        """The way that it has moved, if by more than luck would explain."""
        if self.now is None or self.opened is None:
            return None
        if self.now.low > self.opened.high:
            return "up"
        return "down" if self.now.high < self.opened.low else None


class Trained(NamedTuple):
    """How far the trained bots have come, in a design that has them."""

    state: Literal["waiting", "training", "done", "none"]
    note: str


class BalancePanel:
    def __init__(self, metrics: Sequence[str], on_watch: Callable[[str | None], None]) -> None:
        """`on_watch` gets the winner of the typical match that a person asks for."""
        self._metrics, self._unseen = metrics, set[str | None]()
        self._html = HTML().add_class("bf-figures")
        self._watch = Chips(on_watch)
        self._watch_row = box("bf-watch", HTML("Watch a typical"), self._watch)
        # Apart from the figures, so that it stays open as they change.
        self._warnings = HTML().add_class("bf-warnings")
        self.widget = box("bf-balance", self._warnings, self._html, self._watch_row)
        self.show_warnings([])

    def show_warnings(self, warnings: Sequence[Violation]) -> None:
        self._warnings.value = str(_macros["warnings"](warnings, MOST_PROBLEMS_SHOWN))
        set_visible(self._warnings, warnings)

    def show_problems(self, problems: Sequence[Violation], aside: str) -> None:
        self._html.value = str(_macros["problems"](problems, MOST_PROBLEMS_SHOWN, aside))
        set_visible(self._watch_row, False)

    def show_balance(self, design: Design, live: LiveSimulation) -> None:
        reading, note = live.reading, None
        if waits := (reading is None or live.is_training) and is_compiling():
            note = f"{COMPILING} Editing and Playtest still work."
        if live.error is not None:
            reading, note = None, f"The simulation failed. {Notice.of(live.error).text}"
        lines = _lines(design, self._metrics, reading, live.opened_reading)
        if reading and (later := live.trained_reading):
            lines = [
                each._replace(trained=_known(later.overall.get(each.metric))) for each in lines
            ]
        trained = _trained(live, lines) if has_player(design) else None
        starters, player = _starters(design, reading), level_player(design)
        html = _macros["balance"](reading, lines, starters, note, design, player, trained, waits)
        self._html.value = str(html)
        outcomes: dict[str | None, str] = {team: f"{team} win" for team in design.team_ids}
        if "undecided" in self._metrics:
            outcomes[None] = "undecided"
        # While there are no figures, the buttons stay as they were: each change is a message.
        if reading or live.error:
            self._unseen = {winner for winner in outcomes if not has_outcome(reading, winner)}
        self._watch.show(
            Chip(winner, label, kind="bf-unavailable" * (winner in self._unseen))
            for winner, label in outcomes.items()
        )
        set_visible(self._watch_row, True)


def _trained(live: LiveSimulation, lines: Sequence[Line]) -> Trained:
    if live.training_error is not None:
        return Trained("none", f"Training failed. {Notice.of(live.training_error).text}")
    if live.is_too_slow:
        advice = 'Try bf.simulate(design, bots="trained").'
        return Trained("none", f"This design is too slow to train bots for here. {advice}")
    if live.trained_reading is None:
        return Trained("training" if live.is_training else "waiting", "")
    differing = {(each.verdict, each.trained_verdict) for each in lines}
    for pair, who in ((("met", "missed"), "trained"), (("missed", "met"), DEFAULT_BOT)):
        if pair in differing:
            own = (each for each in lines if (each.verdict, each.trained_verdict) == pair)
            labels = listed(f'"{each.label}"' for each in own)
            return Trained("done", f"Only the {who} bots miss the target for {labels}.")
    return Trained("done", "")


def _round_above(number: float) -> float:
    """The end of a bar. Its coarse steps keep the scale still while a figure wavers."""
    step = 10 ** max(math.floor(math.log10(number)), 1 if number > 3 else 0)
    return float(step * math.ceil(number / step))


def has_outcome(reading: Reading | None, winner: str | None) -> bool:
    metric = "undecided" if winner is None else f"win_share.{winner}"
    return reading is not None and reading.overall[metric].value > 0


def _known(estimate: Estimate | None) -> Estimate | None:
    return None if estimate is None or math.isnan(estimate.low) else estimate


def _team_line(design: Design, team: str, estimates: dict[str, Estimate]) -> Line:
    metric, colour = f"win_share.{team}", team_colours(design.team_ids, team).body
    label = "the player won" if team == level_player(design) else f"{team} won"
    return Line(metric, label, colour, _known(estimates.get(metric)))


def _label(metric: str) -> str:
    if metric.startswith(f"{SURVIVAL}."):
        return f"{metric.removeprefix(f'{SURVIVAL}.')} survived"
    return metric.removesuffix("_share").replace("_", " ")


def _lines(
    design: Design, metrics: Sequence[str], reading: Reading | None, opened: Reading | None
) -> list[Line]:
    now, before = reading.overall if reading else {}, dict(opened.overall) if opened else {}
    if opened and set(opened.design.team_ids) != set(design.team_ids):  # a team was renamed
        for old, new in zip(opened.design.team_ids, design.team_ids, strict=False):
            before[f"win_share.{new}"] = opened.overall[f"win_share.{old}"]
    player = level_player(design)
    teams = [player] if player else []
    teams += [
        team for team in design.team_ids if not player or f"win_share.{team}" in design.targets
    ]
    lines = {f"win_share.{team}": _team_line(design, team, now) for team in teams}
    survivals = [each for each in design.metrics if player and each.startswith(f"{SURVIVAL}.")]
    for metric in (*survivals, *metrics, *design.targets):
        lines.setdefault(metric, Line(metric, _label(metric), "#8b95a5", _known(now.get(metric))))
    found = []
    for metric, line in lines.items():
        target, judged = design.targets.get(metric), None
        # Judging at every look would find a verdict by luck far too often.
        if target and reading and reading.is_final:
            judged = verdict(target, *now[metric][1:])
        found.append(
            line._replace(opened=_known(before.get(metric)), target=target, verdict=judged)
        )
    return found


def _starters(design: Design, reading: Reading | None) -> dict[str, list[Line]]:
    """They show whether a contest is fair, which a level need not be."""
    if len(design.starters) < 2 or level_player(design):
        return {}
    by_first = reading.by_first if reading else {team: {} for team in design.starters}
    return {
        first: [_team_line(design, team, estimates) for team in design.team_ids]
        for first, estimates in by_first.items()
    }
