"""`train`, and the trainings that are remembered."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from battleforge.analysis.arguments import require_design
from battleforge.analysis.engines.engine import Means
from battleforge.analysis.running.executors import RemoteExecutor, Workers, require_workers
from battleforge.analysis.running.progress import load_with_notice
from battleforge.analysis.running.simulation import checked_threads
from battleforge.analysis.running.waiting import StoppedError
from battleforge.analysis.training import appraisal, double_oracle, one_player
from battleforge.analysis.training.arena import (
    Arena,
    Array,
    Played,
    arena_for,
    is_for_one_player,
)
from battleforge.analysis.training.double_oracle import Budget
from battleforge.analysis.training.matches import Matches, matches_of
from battleforge.analysis.training.replies import Pool
from battleforge.analysis.training.training import Expert, Retrained, Training, basis_of, named_bot
from battleforge.analysis.training.value_fit import fitted_value
from battleforge.core.bot_names import NEED_TRAINING
from battleforge.core.dice import checked_seed
from battleforge.core.errors import UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.file_model import is_number
from battleforge.core.protocols import Bot, Design, has_player, require_valid, unlabelled
from battleforge.core.styles import Learnt, Mix, amounts_of
from battleforge.core.text.words import shown

Runner = Callable[[Callable[[], Training]], Training]  # does the learning, perhaps elsewhere

LEAST_EFFORT, MOST_EFFORT = 0.001, 1_000
MIXED_MATCHES, WIDE_MATCHES, REPLY_TEST_MATCHES, GREEDY_MATCHES = 1_600, 5_000, 800, 200
MOST_REMEMBERED = 256

_remembered: dict[object, Training] = {}
_lock = threading.Lock()


def train(
    design: Design,
    seed: int = 0,
    effort: float = 1,
    *,
    start: Training | None = None,
    threads: int | None = None,
    executor: Workers | None = None,
    progress: bool = True,
) -> Training:
    """Learn how to play a design, for each team that a player has. Pass the result as `bots=`.

    `bots="trained"` is short for this with its defaults, and `.expert()` searches on top of it.
    Show the result to read the styles that it found, and how far they can be trusted.

    `effort` multiplies the matches that it plays, so the same `seed` gives the same bots. Asking
    again costs nothing. `start` is the training of a near design, such as the one before a patch:
    it goes on from those styles, which is quicker. The other arguments are as for `simulate`.
    """
    require_design("train", design)
    if not (is_number(effort) and LEAST_EFFORT <= effort <= MOST_EFFORT):
        raise UsageError(
            f"effort must be a number from {LEAST_EFFORT} to {MOST_EFFORT:,}, not {shown(effort)}. "
            "The usual is 1, and 2 takes twice as long."
        )
    if not isinstance(start, Training | None):
        raise UsageError(
            f"start takes what bf.train gave for a near design, not {shown(start)}. Write "
            "bf.train(patched, start=bf.train(design))."
        )
    require_workers(executor)
    means = Means(executor, checked_threads(threads), bool(progress))
    return _trained(design, checked_seed(seed), float(effort), start, means)


def train_quietly(design: Design, stop: Array, run: Runner = call) -> Training | None:
    """As `"trained"`, for a background thread. None if `stop[0]` was set meanwhile."""
    try:
        return _trained(design, 0, 1.0, None, Means(threads=1, stop=stop), run)
    except StoppedError:
        return None


def ready(bot: Bot, design: Design, means: Means, seed: int = 0, effort: float = 1.0) -> Bot:
    """The bot, with any training done that it needs for this design."""
    if isinstance(bot, str) and needs_training(bot):
        return named_bot(bot, _trained(design, seed, effort, None, means))
    if isinstance(bot, Expert):
        return replace(bot, training=_adapted(bot.training, design, means))
    return _adapted(bot, design, means) if isinstance(bot, Training | Retrained) else bot


def _adapted(bot: Training | Retrained, design: Design, means: Means) -> Training:
    if isinstance(bot, Training):
        _require_same_game(bot, design)
        return bot
    # Even the design that it starts from, or further practice would count as a patch's effect.
    return _trained(design, bot.start.seed, bot.start.effort, bot.start, means)


def _require_same_game(training: Training, design: Design) -> None:
    """Otherwise none of its traits would apply, and it would pass off `greedy` as trained."""
    ours, theirs = (is_for_one_player(each) and each.team_ids for each in (design, training.design))
    if ours != theirs:
        raise UsageError(
            f"That training is for {training.design.title}, and {design.title} is of another "
            "game. Give this design its own, with bf.train(design)."
        )


def needs_training(bot: Bot) -> bool:
    if isinstance(bot, str):
        return bot.partition(":")[0] in NEED_TRAINING
    return isinstance(basis_of(bot), Retrained)


def training_matches(design: Design, bots: Mapping[str, Bot]) -> int:
    """About how many these bots need for a design."""
    if (bot := next(filter(needs_training, bots.values()), None)) is None:
        return 0
    start = basis.start if isinstance(basis := basis_of(bot), Retrained) else None
    plan = _Plan.of(arena_for(design), start.effort if start else 1, start is not None)
    return plan.matches(teams=1 if is_for_one_player(design) else 2)


def _trained(
    design: Design,
    seed: int,
    effort: float,
    start: Training | None,
    means: Means,
    run: Runner = call,
) -> Training:
    require_valid(design)
    if not has_player(design):
        raise UsageError(
            f"Both teams of {design.title} play by their behaviour, so there is nobody to train. "
            "Remove the behaviour of the team that a player would have."
        )
    if start is not None:
        _require_same_game(start, design)
    key = unlabelled(design), seed, effort, start
    with _lock:
        training = _remembered.pop(key, None)
    training = training or run(partial(_learn, design, seed, effort, start, means))
    with _lock:
        _remembered[key] = training
        if len(_remembered) > MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
    return training if training.design is design else replace(training, design=design)


class _Plan(NamedTuple):
    """The matches that a training plays, to learn and then to measure."""

    budget: Budget
    mixed: int
    wide: int
    reply_test: int  # for each team that learns, as is the next
    greedy: int

    @classmethod
    def of(cls, arena: Arena, effort: float, has_pool: bool) -> "_Plan":
        # Measuring grows less than learning past the usual effort, and shrinks less in a slow game.
        scale = min(effort, effort**0.5) * arena.share_of_matches**0.5
        mixed, wide, reply_test, greedy = (
            2 * max(4, round(matches * scale / 2))
            for matches in (MIXED_MATCHES, WIDE_MATCHES, REPLY_TEST_MATCHES, GREEDY_MATCHES)
        )
        budget = Budget.of(effort * arena.share_of_matches, has_pool)
        return cls(budget, mixed, wide * bool(arena.features), reply_test, greedy)

    def matches(self, teams: int) -> int:
        each = self.budget.reply + self.reply_test + self.greedy
        return self.budget.matches + self.mixed + self.wide + teams * each


def _learn(
    design: Design, seed: int, effort: float, start: Training | None, means: Means
) -> Training:
    if means.is_whole:
        assert means.stop is not None
        remote, settings = RemoteExecutor(means.executor), (seed, effort, start)
        return replace(remote.call(_learn_on_a_worker, design, settings, means.stop), design=design)
    arena, rng = arena_for(design), np.random.default_rng(seed)
    if means.stop is None:
        load_with_notice(arena.load)
    else:  # a background thread has no output of its own
        arena.load()
    mixes = (start._learnt if start else Learnt()).mixes
    starts = [
        amounts_of(mix.styles if traits else Mix().styles, traits)
        for mix, traits in zip(mixes, arena.traits, strict=True)
    ]
    plan = _Plan.of(arena, effort, start is not None)
    with matches_of(design, means, plan.matches(sum(map(bool, arena.traits)))) as matches:
        solve = one_player.solve if matches.has_one_player else double_oracle.solve
        pools = solve(matches, starts, plan.budget, rng)
        learnt, styles, gains = _appraised(design, matches, pools, plan, rng)
    return Training(design, seed, effort, matches.count, styles, gains, learnt, start is not None)


def _learn_on_a_worker(design: Design, settings: tuple[int, float, Training | None]) -> Training:
    """The design is not sent back, since plain pickle could not carry a notebook's function."""
    return replace(_learn(design, *settings, Means(threads=1)), design=None)


def _appraised(
    design: Design, matches: Matches, pools: list[Pool], plan: _Plan, rng: np.random.Generator
) -> tuple[Learnt, pd.DataFrame, pd.DataFrame]:
    """The luck is all drawn first, so that nothing waits for what it does not need."""
    arena, is_alone = matches.arena, matches.has_one_player
    chosen, pairings = appraisal.mixed_pairings(pools, plan.mixed, rng)
    searches = double_oracle.fresh_searches(matches, pools, plan.budget.reply, rng)

    def tried(trial: appraisal.Trial, search: double_oracle.Search) -> Played:
        return matches.play(trial(search()))

    tasks: list[Callable[[], Any]] = [partial(matches.play, pairings)]
    for side, search in searches.items():
        if is_alone:
            fresh = appraisal.on_same_seeds(pools[0], plan.reply_test, rng)
        else:
            fresh = appraisal.against_mix(side, pools[1 - side], plan.reply_test, rng)
        greedy = appraisal.against_mix(side, pools[1 - side], plan.greedy, rng)
        usual = greedy(np.zeros(len(arena.traits[side])))
        tasks += [partial(tried, fresh, search), partial(matches.play, usual)]
    wide = appraisal.wide_pairings(pools, plan.wide, rng) if plan.wide else None
    tasks.insert(0, lambda: fitted_value(matches.play(wide), arena.features) if wide else {})
    value, mixed, *played = matches.together(tasks)
    styles, gains = {}, {}
    for side, own, plain in zip(searches, played[::2], played[1::2], strict=True):
        team = design.team_ids[side]
        gains[team] = (
            appraisal.gain_on_same_seeds(own) if is_alone else appraisal.gain(side, own, mixed)
        )
        styles[team] = appraisal.style_rows(matches, side, pools[side], chosen[side], mixed, plain)
    mixes = tuple(
        Mix(
            tuple(FrozenDict(zip(traits, row, strict=True)) for row in pool.amounts.tolist()),
            tuple(pool.shares.tolist()),
            pool.variety,
        )
        for pool, traits in zip(pools, arena.traits, strict=True)
    )
    learnt = Learnt(mixes, FrozenDict(value))
    return (
        learnt,
        appraisal.style_table(styles),
        appraisal.gain_table(gains, matches.has_one_player),
    )
