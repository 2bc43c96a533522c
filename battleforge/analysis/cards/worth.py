"""What each card and relic of a run is worth: the forced pick against the skip."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from battleforge.analysis.cards import gifts
from battleforge.analysis.cards.gifts import CARD, DAMAGE, RELIC, WINS, Prize, floors_text, offered
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, estimate_in
from battleforge.analysis.results.summary_text import metric_label
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.run_lengths import USUAL_MATCHES, Job, RunLengths, method_of
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import (
    SMALLEST_EDGE,
    Claim,
    above,
    beyond,
    caution_note,
    holm,
)
from battleforge.analysis.statistics.intervals import RISK, Estimate, paired_change
from battleforge.analysis.studies.band_runs import trained_for
from battleforge.cards.model.run import CardRun, Gift
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots
from battleforge.core.text.words import capitalised

BEST, ALWAYS, NEVER = "the best pick", "always worth taking", "never worth taking"
FADES, GROWS = "good early, bad late", "bad early, good late"
HELPS, HURTS, LITTLE, UNCLEAR = "helps", "hurts", "makes little difference", "unclear"
COLUMN_OF = {WINS: "worth", "floor": "floor", "health_left": "health_left", DAMAGE: DAMAGE}
HALVES = ("early", "late")
_BY_HALVES = {(1, 1): ALWAYS, (-1, -1): NEVER, (1, -1): FADES, (-1, 1): GROWS}


class Pick(NamedTuple):
    """A prize, with the run that lacks it and the run that has it."""

    prize: Prize
    floors: tuple[int, ...]  # each run gets it on one of these; none if it starts with it
    designs: tuple[CardRun, CardRun]

    @property
    def halves(self) -> dict[str, tuple[int, ...]]:
        middle = len(self.floors) // 2
        parts = self.floors[:middle], self.floors[middle:]
        return dict(zip(HALVES, parts, strict=True)) if middle else {}


def card_worth(
    run: CardRun,
    n: int = USUAL_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    floors: int | Sequence[int] | None = None,
    precision: float | None = None,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> StudyTable:
    """Force the pick of each card and relic of a run, and set it against the skip.

    Both play the same `n` seeds. Each run is given the card on one of the `floors`, by default any
    that has a reward, and only the runs that get so far count. `worth` is the win share gained,
    `floor` and `health_left` are the gains in those, and `early` and `late` are for the two halves
    of the floors. Each has a 95% interval, and the `verdict` allows for the number of rows.

    In place of `n`, `precision=0.02` plays enough to know each `worth` to within two points.
    """
    gifts.require_run("card_worth", run)
    every = picks(run, None if floors is None else gifts.checked_floors("floors", run, floors))
    if not every:
        raise UsageError(
            f"{run.title} gives no card and no relic. List some under rewards, with a fight "
            "before the last floor."
        )
    lengths = RunLengths.of(n, precision, is_change=True, counted=offered)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    designs = {design for each in every for design in each.designs}
    runner.require_sensible("This study of cards", run, len(designs), lengths.first, trains=1)
    return worth_table(run, every, trained_for(runner, run), lengths)


def picks(run: CardRun, floors: tuple[int, ...] | None = None) -> list[Pick]:
    """A relic comes on the first floor that gives one, since later the hero may have it anyway."""
    found = []
    for prize in gifts.prizes(run):
        usual = gifts.reward_floors(run) if prize.kind == CARD else gifts.relic_floors(run)[:1]
        on, key = floors or tuple(usual), "cards" if prize.kind == CARD else "relics"
        skip, pick = (run._with_gift(Gift(on, **{key: given})) for given in ((), (prize.name,)))
        found.append(Pick(prize, on, (skip, pick)))
    for relic in gifts.starting_relics(run) if floors is None else ():
        others = [each for each in gifts.starting_relics(run) if each != relic]
        changes = {f"heroes.{run.encounter.hero}.relics": others}
        without = run.tweak(changes | {"relics": [each for each in run.relics if each != relic]})
        found.append(Pick(gifts.prize(run, RELIC, relic), (), (without, run)))
    return found


def gain(metric: str, samples: Sequence[Sample], risk: float = RISK) -> Estimate:
    """From the first to the second, which `offered` has matched."""
    return samples[0].change_to(samples[1], metric, risk)


def worth_table(
    run: CardRun, every: Sequence[Pick], runner: StudyRunner, lengths: RunLengths
) -> StudyTable:
    jobs = [Job(runner, each.designs) for each in every]
    played = lengths.play(jobs, "This study of cards", "Forcing each pick")
    matched = [offered(pair) for pair in played]
    halves = [
        {half: offered(pair, floors) for half, floors in pick.halves.items()}
        for pick, pair in zip(every, played, strict=True)
    ]
    metric, rows = gifts.telling_metric(matched[0][0]), []
    measured = [each for each in COLUMN_OF if each != DAMAGE or each == metric]
    verdicts = _verdicts(run, every, matched, halves, metric)
    for at, pick in enumerate(every):
        row: dict[str, Any] = pick.prize._asdict()
        row |= cells(COLUMN_OF[metric], gain(metric, matched[at])) | {"verdict": verdicts[at]}
        for half in HALVES:
            row |= cells(half, gain(metric, halves[at][half]) if halves[at] else Estimate())
        for each in measured:
            row |= cells(COLUMN_OF[each], gain(each, matched[at]))
        rows.append(row | lengths.cells(played[at]))
    column = COLUMN_OF[metric]
    frame = pd.DataFrame(rows).sort_values(["kind", column], ascending=[True, False], kind="stable")
    figures = {COLUMN_OF[each]: Figure(each, is_change=True) for each in measured}
    figures |= dict.fromkeys(HALVES, figures[column])
    method = method_of(runner, [min(pair, key=len) for pair in played], "for each")
    doubted = (estimate_in(row, column) for row in rows if row["verdict"] == UNCLEAR)
    notes = [
        _floors_note(every, metric),
        gifts.metric_note(matched[0][0], metric),
        "No run won the floor of its pick, so there is nothing to compare."
        * (not any(len(pair[0]) for pair in matched)),
        lengths.note(frame.get("stopped", ()), "runs that get the offer"),
        caution_note(UNCLEAR, doubted),
    ]
    caption = f"{run.title}: what a run gains from each of these, against going without. {method}"
    index = ["kind", "name"]
    return gifts.Labelled.of(frame, caption, figures, index, notes, method=method, metric=metric)


def _floors_note(every: Sequence[Pick], metric: str) -> str:
    sentences = []
    for pick in every:
        name, where = pick.prize.kind, floors_text(pick.floors, "or")
        if not pick.floors:
            sentences.append(f"The hero's own {pick.prize.label} counts from the start.")
            continue
        sentences.append(f"A {name} is given on {'one of ' * (len(pick.floors) > 6)}{where}.")
        if pick.halves:
            early, late = map(floors_text, pick.halves.values())
            measure = "win share" if metric == WINS else metric_label(metric)
            sentences.append(f"Early is the {measure} gained on {early}, and late on {late}.")
    return " ".join(map(capitalised, dict.fromkeys(sentences)))


def _verdicts(
    run: CardRun,
    every: Sequence[Pick],
    matched: Sequence[Sequence[Sample]],
    halves: Sequence[dict[str, list[Sample]]],
    metric: str,
) -> list[str]:
    """They share one Holm correction."""
    claims: dict[tuple[int, str], Claim] = {}
    for at, pair in enumerate(matched):
        for part, samples in {"all": pair, **halves[at]}.items():
            claims[at, part] = Claim(partial(gain, metric, samples), beyond(0))
        if metric == WINS:
            claims[at, LITTLE] = Claim(
                claims[at, "all"].evidence, [(-SMALLEST_EDGE, SMALLEST_EDGE)]
            )
    cards = [at for at, pick in enumerate(every) if pick.prize.kind == CARD]
    for at in cards if len(cards) > 1 else ():
        rivals = [matched[other][1] for other in cards if other != at]
        claims[at, BEST] = Claim(partial(_least_lead, metric, matched[at][1], rivals), above(0))
    signs = {
        key: holds * (1 if key[1] in (LITTLE, BEST) or claim.evidence(RISK).value > 0 else -1)
        for (key, claim), holds in zip(claims.items(), holm([*claims.values()]), strict=True)
    }
    return [next(_fitting(run, pick, at, signs)) for at, pick in enumerate(every)]


def _least_lead(metric: str, own: Sample, rivals: Sequence[Sample], risk: float) -> Estimate:
    """It must lead them all, so one chance event cannot supply it, and no more risk is shared."""
    least = Estimate(math.inf, math.inf, math.inf)
    for rival in sorted(rivals, key=lambda each: -each.outcome(metric).mean()):
        was, now = rival.outcome(metric).align(own.outcome(metric), join="inner")
        lead = paired_change(was, now, risk)
        if not lead.low > 0:
            return lead
        least = min(least, lead, key=lambda each: each.low)
    return least


def _fitting(run: CardRun, pick: Pick, at: int, signs: dict[tuple[int, str], int]) -> Iterator[str]:
    """The verdicts that hold, the most telling first."""
    floors, sign = gifts.reward_floors(run), signs[at, "all"]
    early, late = (signs.get((at, half), sign) for half in HALVES)
    is_whole = pick.prize.kind == CARD and {floors[0], floors[-1]} <= {*pick.floors}
    if early * late < 0:
        yield _BY_HALVES[early, late]
    if sign > 0 and signs.get((at, BEST)):
        yield BEST
    if early * late > 0 and is_whole:
        yield _BY_HALVES[early, late]
    if signs.get((at, LITTLE)):
        yield LITTLE
    if sign:
        yield HELPS if sign > 0 else HURTS
    for half, own in zip(HALVES, (early, late), strict=True):
        if own:
            yield f"{HELPS if own > 0 else HURTS} {half}"
    yield UNCLEAR
