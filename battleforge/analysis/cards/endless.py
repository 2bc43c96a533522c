"""What can go on without end: combinations of cards, loops of triggers, and decks that grow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from battleforge.analysis.cards import causes
from battleforge.analysis.cards.causes import COMBINATION, GROWTH, LIMITS, TRIGGER_LOOP, Cause
from battleforge.analysis.cards.studies import require_cards
from battleforge.analysis.cards.thin_decks import LONG_TURN, Kit, ThinDecks
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Run
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells
from battleforge.analysis.results.summary_text import bot_text
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.scheduler import play_one
from battleforge.analysis.running.simulation import DEFAULT_MATCHES
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Estimate, estimate
from battleforge.cards.model.in_play import CardDesign, encounter_of
from battleforge.cards.model.limits import MAX_CARDS, MAX_PLAYS
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.rulebook import merged
from battleforge.cards.rules.table import Table
from battleforge.core.arguments import whole_number
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots
from battleforge.core.text.words import counted, listed

MOST_REPLAYED = 3  # of a bot's matches, for each limit
MOST_FOUND = 12
COLUMNS = ["kind", "cause", "gains", "where", "limit", *cells("at_limit", Estimate())]


class Found(NamedTuple):
    cause: Cause
    match: Any
    where: str
    sample: Sample | None = None  # of the bot that met it


class Search(NamedTuple):
    found: list[Found]
    tried: int  # thin decks
    possible: int

    @property
    def note(self) -> str:
        if not self.possible:
            return "No deck of up to three cards could get back both the cards and the energy."
        which = (
            f"all {counted(self.possible, 'deck')}"
            if self.tried == self.possible
            else f"the likeliest {self.tried:,} of the {self.possible:,} decks"
        )
        return (
            f"The rules were asked about {which} of up to three cards that might loop, against an "
            "enemy that does nothing. A loop that needs more cards may have been missed."
        )


class Endless(StudyTable):
    """A row for each thing that reaches a limit. It is empty if none was found."""

    _metadata: ClassVar[list[str]] = ["_matches"]
    _matches: list[Any]

    def replay(self, number: int) -> Any:
        """A match that shows that row, for `bf.play`."""
        if not self._matches:
            raise UsageError("Nothing endless was found, so there is no match to replay.")
        return self._matches[whole_number("The row's number", number, 0, len(self._matches) - 1)]

    def _shown(self) -> list[str | pd.DataFrame]:
        if self._matches:
            return super()._shown()
        return [self.attrs["caption"], *self.attrs["notes"]]


def endless(
    design: CardDesign,
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Endless:
    """Look for endless combinations, trigger loops and decks that grow without end.

    It looks in `n` matches of the bots, and tries up to `n` decks of one to three cards on the
    rules. A row has the `cause`, what each time round a combination `gains`, `where` it was
    found, and the share of the bots' matches that end up `at_limit`, with a 95% interval.
    `.replay(0)` gives a match that shows the first row.
    """
    require_cards("endless", design)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    runner.require_sensible("This search", design, 1, n)
    (sample,) = runner.play([design], n, "Simulating")
    return endless_table(sample, runner, search([(sample, runner)], n))


def at_limit(kind: str, sample: Sample) -> pd.Series:
    matches = sample.matches
    if kind == TRIGGER_LOOP:
        return matches["reason"] == "trigger_limit"
    return (
        matches["most_cards"] >= MAX_CARDS if kind == GROWTH else matches["most_plays"] >= MAX_PLAYS
    )


def endless_table(sample: Sample, runner: StudyRunner, done: Search) -> Endless:
    rows = [
        {"kind": cause.kind, "cause": cause.text, "gains": cause.gains, "where": where}
        | {"limit": LIMITS[cause.kind]}
        | cells("at_limit", estimate(at_limit(cause.kind, met_by or sample)))
        for cause, _, where, met_by in done.found
    ]
    method = runner.method(sample)
    headline = "what reaches a limit" if rows else "nothing endless was found"
    caption, frame = (
        f"{sample.design.title}: {headline}. {method}",
        pd.DataFrame(rows, columns=COLUMNS),
    )
    figures = {"at_limit": Figure("win_share")}
    table = Endless.of(frame, caption, figures, (), [done.note], method=method)
    table._matches = [each.match for each in done.found]
    return table


def search(played: Sequence[tuple[Sample, StudyRunner]], most_decks: int) -> Search:
    """Each sample is of the one design, with the runner that played it."""
    found: dict[object, Found] = {}
    for sample, runner in played:
        for each in _met(sample, runner):
            found.setdefault(_key(each.cause), each)
    design, runner = played[0][0].design, played[0][1]
    decks, tried, looping = ThinDecks(design), 0, list[Counter[str]]()
    kits = decks.kits()
    from_bots = [kit for pair in played for kit in _long_turns(*pair)]
    for kit in runner.tracked([*kits[:most_decks], *from_bots], "Trying thin decks", "decks"):
        if len(found) >= MOST_FOUND:
            break
        tried += 1
        if any(each <= Counter(kit.deck) for each in looping):
            continue
        idle = {frozenset(f.cause.ids) for f in found.values() if f.cause.gains == causes.NOTHING}
        if not (moments := decks.to_a_limit(kit, idle)):
            continue
        if (cause := _cause(moments)).gains != causes.NOTHING:  # a third card may give that a use
            looping.append(Counter(kit.deck))
        if _key(cause) not in found:
            kit = _fewest_relics(decks, kit, cause)
            moments = decks.to_a_limit(kit)
            match = decks.replayable(kit, moments[-1].history)
            found[_key(cause)] = Found(_cause(moments), match, _kit_text(design, kit))
    ranked = sorted(found.values(), key=lambda f: (not f.sample, f.cause.gains == causes.NOTHING))
    return Search(ranked, min(tried, most_decks, len(kits)), len(kits))


def _key(cause: Cause) -> object:
    return cause.kind, frozenset(cause.ids), cause.gains == causes.NOTHING


def _cause(moments: Sequence[Fight]) -> Cause:
    kind = next((kind for kind in LIMITS if causes.has_reached(kind, moments[-1])), COMBINATION)
    return causes.cause_of(kind, moments)


def _fewest_relics(decks: ThinDecks, kit: Kit, cause: Cause) -> Kit:
    for relic in kit.relics:
        fewer = kit._replace(relics=tuple(each for each in kit.relics if each != relic))
        if (moments := decks.to_a_limit(fewer)) and _key(_cause(moments)) == _key(cause):
            kit = fewer
    return kit


def _kit_text(design: CardDesign, kit: Kit) -> str:
    encounter = encounter_of(design)
    cards = [
        f"{copies} " * (copies > 1) + (encounter.cards[card].name or card)
        for card, copies in Counter(kit.deck).items()
    ]
    relics = listed(encounter.relics[relic].name or relic for relic in kit.relics)
    return f"a deck of just {listed(cards)}" + (relics and f", with the relic {relics}")


def _met(sample: Sample, runner: StudyRunner) -> Iterator[Found]:
    for kind in LIMITS:
        lengths = sample.matches["actions"][at_limit(kind, sample)]
        for number in lengths.nsmallest(MOST_REPLAYED).index:
            match = _replayed(sample, runner, number)
            # A designer's function may not choose the same way twice.
            if moments := next(
                (m for m in _fights(match) if causes.has_reached(kind, m[-1])), None
            ):
                where = f"match {number:,} of {bot_text(sample.bots, sample.design)}"
                yield Found(causes.cause_of(kind, moments), match, where, sample)


def _long_turns(sample: Sample, runner: StudyRunner) -> Iterator[Kit]:
    """A loop that does damage wins before it reaches the limit, and may have over three cards."""
    plays = sample.matches["most_plays"]
    for number in plays[plays.between(LONG_TURN, MAX_PLAYS - 1)].nlargest(MOST_REPLAYED).index:
        for moments in _fights(_replayed(sample, runner, number)):
            if (last := moments[-1]).played == plays[number]:
                cards = {*causes.last_turn(moments)[0]}
                again = tuple(card for card in Table(last).deck() if card in cards)
                yield Kit(merged(again, last.powers), last.relics)
                break


def _replayed(sample: Sample, runner: StudyRunner, number: int) -> Any:
    run = Run(1, runner.seed, runner.bots, details=False, start=int(number))
    return play_one(sample.design, run, None, "").replay(0)


def _fights(match: Any) -> Iterator[list[Fight]]:
    """At each moment of a fight or of a run's fights: the moments of that fight so far."""
    at, moments = match.design.start(seed=match.seed), list[Fight]()
    for action in (*match.history, None):
        fight = at if isinstance(at, Fight) else at.fight
        if fight is not None and not fight.history:
            yield (moments := [fight])
        if action is not None:
            at = at.apply(action)
            if fight is not None and not fight.is_over:
                # A run may be in its next fight already.
                moments.append(at if isinstance(at, Fight) else fight.apply(action))
                yield moments
