"""Which two cards or relics of a run are worth more together than apart.

There are too many pairs to measure each, and the best of thousands looks good by luck. So a screen
gives every pair a few runs and the promising ones more, and only fresh seeds give a figure.
"""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from battleforge.analysis.cards import gifts
from battleforge.analysis.cards.gifts import CARD, DAMAGE, RELIC, WINS, Prize, offered
from battleforge.analysis.cards.worth import UNCLEAR, gain
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Engine, Run
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, estimate_in
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.scheduler import play_all
from battleforge.analysis.running.simulation import DEFAULT_MATCHES, checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import Claim, above, caution_note, holm
from battleforge.analysis.statistics.intervals import RISK, Estimate, contrast
from battleforge.analysis.studies.band_runs import trained_for
from battleforge.cards.model.run import CardRun, Gift
from battleforge.core.dice import MASK_64
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots
from battleforge.core.text.words import counted

MORE, BOTH_STRONG = "worth more together", "just two strong picks"
LESS_BAD = "less bad together"
MOST_CONFIRMED = 5
SCREEN_SEEDS = 3_000_017  # added to the seed
SCREEN_SHARE = 0.5  # of `n`: what each stage of the screen plays, for each prize
FEWEST_RUNS, KEPT = 10, 4  # of a pair in a stage; and one pair in so many goes on to the next
SIGNS = (1, -1, -1, 1)  # for neither, the one, the other and both
FIGURES = ("first_alone", "second_alone", "together", "extra")

Pair = tuple[Prize, Prize]


class Stage(NamedTuple):
    pairs: int
    n: int


def card_pairs(
    run: CardRun,
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    floor: int | None = None,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> StudyTable:
    """Find the cards and relics of a run that are worth more together than apart.

    Every pair is screened, and the five best play `n` fresh seeds with neither, each and both,
    given on `floor`: by default, the first fight. A row has what each gains alone, what they gain
    `together`, and the `extra` over the sum, each with a 95% interval, and a `verdict`.
    """
    gifts.require_run("card_pairs", run)
    if len(prizes := gifts.prizes(run)) < 2:
        raise UsageError(
            f"{run.title} gives fewer than two cards and relics, so it has no pair. List more "
            "under rewards, with a fight before the last floor."
        )
    first = gifts.reward_floors(run)[0]
    floor, *others = gifts.checked_floors("floor", run, first if floor is None else floor)
    if others:
        raise UsageError(f"floor must be one number, such as {floor}.")
    n, runner = checked_matches(n), StudyRunner(seed, bots, executor, progress, allow_large)
    designs, matches = pair_work(len(prizes), n)
    each = math.ceil(matches / designs)
    runner.require_sensible("This study of pairs", run, designs, each, trains=1)
    runner = trained_for(runner, run)
    return pair_table(run, screened(run, floor, runner, n), floor, runner, n)


def _stages(prizes: int, n: int) -> list[Stage]:
    pairs, stages = math.comb(prizes, 2), []
    while pairs > MOST_CONFIRMED:
        stages.append(
            Stage(pairs, min(n, max(FEWEST_RUNS, int(SCREEN_SHARE * n * prizes / pairs))))
        )
        pairs = -(-pairs // KEPT)
    return stages


def pair_work(prizes: int, n: int) -> tuple[int, int]:
    """The designs and the matches of a whole study, at most."""
    stages, confirmed = _stages(prizes, n), min(MOST_CONFIRMED, math.comb(prizes, 2))
    screen = sum(each.pairs * each.n for each in stages) + (prizes + 1) * _for_singles(n)
    last = 1 + confirmed + min(prizes, 2 * confirmed)
    return 1 + prizes + math.comb(prizes, 2), screen * bool(stages) + last * n


def _for_singles(n: int) -> int:
    return math.ceil(SCREEN_SHARE * n)


def with_prizes(run: CardRun, floor: int, given: Sequence[Prize]) -> CardRun:
    cards, relics = (tuple(each.name for each in given if each.kind == k) for k in (CARD, RELIC))
    return run._with_gift(Gift(floor, cards, relics))


def arms(run: CardRun, floor: int, pair: Pair) -> list[CardRun]:
    return [with_prizes(run, floor, given) for given in ((), pair[:1], pair[1:], pair)]


def screened(run: CardRun, floor: int, runner: StudyRunner, n: int) -> list[Pair]:
    """The likeliest pairs, by seeds that give no figure.

    A win says little of one run, so this scores how near it came, or how easily it won. Two bad
    cards do less harm together than apart, so a pair must also beat each of its halves.
    """
    prizes, seed = gifts.prizes(run), (runner.seed + SCREEN_SEEDS) & MASK_64
    pairs = [*combinations(prizes, 2)]
    if not (stages := _stages(len(prizes), n)):
        return pairs

    def means(sets: Iterable[Sequence[Prize]], count: int, start: int, doing: str) -> Any:
        designs = [with_prizes(run, floor, given) for given in sets]
        matches = Run(count, seed, runner.bots, details=False, start=start)
        return np.array(play_all(designs, matches, runner.executor, doing * runner.progress, _ends))

    singles = [(), *((each,) for each in prizes)]
    alone = means(singles, _for_singles(n), 0, "Trying each card alone")
    scales = np.array([run.encounter.heroes[run.encounter.hero].health, max(1, alone[0, 1])])
    own = dict(zip(prizes, ((alone[1:] - alone[0]) / scales).sum(axis=1), strict=True))
    totals, start = dict.fromkeys(pairs, 0.0), 0
    to_beat = {(a, b): max(own[a] + own[b], own[a], own[b], 0) for a, b in pairs}
    for stage in stages:
        pairs = sorted(pairs, key=lambda pair: -totals[pair])[: stage.pairs]
        scores = (means(pairs, stage.n, start, "Screening pairs") / scales).sum(axis=1)
        for pair, score in zip(pairs, scores, strict=True):
            totals[pair] += stage.n * (score - to_beat[pair])
        start += stage.n
    return sorted(pairs, key=lambda pair: -totals[pair])[:MOST_CONFIRMED]


def _ends(_: object, __: Run, engine: Engine) -> list[float]:
    matches = engine.matches()
    return [float(matches[column].mean()) for column in ("health_left", DAMAGE)]


def extra(metric: str, samples: Sequence[Sample], risk: float = RISK) -> Estimate:
    """What both gain, less what each gains alone. `offered` has matched the four."""
    return contrast([each.outcome(metric) for each in samples], SIGNS, risk)


def extra_odds(samples: Sequence[Sample], risk: float) -> Estimate:
    """The same for the logarithm of the odds.

    Where few runs are won, two strong cards that have nothing to do with each other gain more
    points together than apart. Their odds merely multiply.
    """
    wins = [each.outcome(WINS) for each in samples]
    shares = (np.array([each.sum() for each in wins]) + 0.5) / (len(wins[0]) + 1)
    value = float(np.dot(SIGNS, np.log(shares / (1 - shares))))
    # An arm that never wins has no scatter to go by, so each of those is taken to have no error.
    slopes = [
        s / (p * (1 - p)) * (w.nunique() > 1) for s, p, w in zip(SIGNS, shares, wins, strict=True)
    ]
    spread = contrast([each.astype(float) for each in wins], slopes, risk)
    return Estimate(value, value - spread.reach, value + spread.reach)


def pair_table(
    run: CardRun, pairs: Sequence[Pair], floor: int, runner: StudyRunner, n: int
) -> StudyTable:
    designs = [design for pair in pairs for design in arms(run, floor, pair)]
    played = runner.play(designs, n, "Confirming the best pairs")
    matched = [offered(played[at : at + len(SIGNS)]) for at in range(0, len(played), len(SIGNS))]
    metric, rows = gifts.telling_metric(matched[0][0]), []
    held = holm([Claim(partial(extra, metric, samples), above(0)) for samples in matched])
    for (first, second), samples, holds in zip(pairs, matched, held, strict=True):
        found = [
            *(gain(metric, [samples[0], each]) for each in samples[1:]),
            extra(metric, samples),
        ]
        row: dict[str, Any] = {"first": first.name, "second": second.name}
        row["label"] = f"{first.label} + {second.label}"
        for name, each in zip(FIGURES, found, strict=True):
            row |= cells(name, each)
        verdict = MORE if holds else UNCLEAR
        if holds and row["together"] <= max(0, row["first_alone"], row["second_alone"]):
            verdict = LESS_BAD
        elif holds and metric == WINS and not extra_odds(samples, RISK / len(pairs)).low > 0:
            verdict = BOTH_STRONG
        rows.append(row | {"verdict": verdict})
    frame = pd.DataFrame(rows).sort_values("extra", ascending=False, kind="stable")
    method, tried = runner.method(min(played, key=len), "for each"), len(gifts.prizes(run))
    doubted = (estimate_in(row, "extra") for row in rows if row["verdict"] == UNCLEAR)
    screen = (
        f"These did best of {counted(math.comb(tried, 2), 'pair')}, in a screen on other seeds. "
        "A pair that gains only a little may have been passed over."
    )
    notes = [
        screen * (math.comb(tried, 2) > len(pairs)),
        gifts.metric_note(matched[0][0], metric),
        caution_note(UNCLEAR, (each for each in doubted if each.value > 0)),
    ]
    caption = f"{run.title}: what two picks on floor {floor} gain, apart and together. {method}"
    figures = dict.fromkeys(FIGURES, Figure(metric, is_change=True))
    index = ["first", "second"]
    return gifts.Labelled.of(frame, caption, figures, index, notes, method=method, metric=metric)
