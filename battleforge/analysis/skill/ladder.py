"""The skill ladder: a design at each level of play, and what changes from one level to the next."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, compress, pairwise, permutations
from typing import NamedTuple

import pandas as pd

from battleforge.analysis.arguments import require_design
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import shared_names
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import checked_matches
from battleforge.analysis.running.study_runner import StudyRunner, Work
from battleforge.analysis.statistics.claims import SMALLEST_EDGE, Claim, beyond, holm
from battleforge.analysis.statistics.intervals import RISK, Estimate, difference, estimate, score
from battleforge.analysis.training.arena import is_for_one_player
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bot, Bots, Design, built_in_name, has_player, level_player
from battleforge.core.text.words import shown

SCORE = "score_undecided_as_half"
WARNING, OPPOSED = "warning: ", ", not with "
BEATS, LOSES = "beats", "loses to"
WORDS = {"win_share": ("favoured", "favoured"), FIRST_MOVER: ("an advantage", "a handicap")}
FEWEST_DECIDED = 0.5  # a bot that decides a smaller share of its matches says little of balance
WIDE_GAP = 0.15  # between two bots that favour the same side


class Level(NamedTuple):
    bot: Bot
    matches: int
    sample: Sample | None = None  # its run on its own, if that has been played


class _WinSplit(NamedTuple):
    """How one bot's decided matches split between two sides, such as the teams."""

    bot: str
    is_first_side: pd.Series  # whether it won, in each of them

    def share(self, risk: float = RISK) -> Estimate:
        return estimate(self.is_first_side, risk)

    def lead_over(self, other: "_WinSplit", risk: float) -> Estimate:
        return difference(self.share(risk), other.share(risk))

    @property
    def edge(self) -> float:
        return abs(self.share().value - 0.5)


def skill_ladder(
    design: Design,
    n: int = 400,
    seed: int = 0,
    bots: Sequence[Bot] | None = None,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> pd.DataFrame:
    """The design's metrics at each level of play, and each level's score against the one below.

    `bots` lists the levels, weakest first; by default they are the game's built-in bots. Each plays
    `n` matches on its own, and `n` against the level below, half of them as each team. In that
    score a win counts 1 and an undecided match a half. In a game for one player, and against a
    team with a behaviour, the two play the same seeds, and the same result counts a half. `note`
    warns where the favoured team changes, and says only what luck is unlikely to explain in a
    table of this size.
    """
    require_design("studies.skill_ladder", design)
    n, runner = checked_matches(n), StudyRunner(seed, DEFAULT_BOT, executor, progress, allow_large)
    require_player(design)
    if bots is None:
        bots = runner.engine(design).levels
    if isinstance(bots, str) or not isinstance(bots, Sequence) or len(bots) < 2:
        raise UsageError(
            f'bots: list two or more, weakest first, as in ["greedy", "search"], not {shown(bots)}.'
        )
    levels = [Level(bot, n) for bot in bots]
    _names(design, levels, runner)
    runs: list[Work] = [(bot, design, n) for bot in bots]
    if len(teams := _players(design, runner)) == 2:
        runs += [(dict(zip(teams, pair, strict=True)), design, n) for pair in pairwise(bots)]
    runner.require_sensible_runs("This skill ladder", runs)
    return play_ladder(design, levels, runner)


def sole_player(design: Design) -> str | None:
    """The team that plays against the game itself, in a level or a game for one player."""
    return design.team_ids[0] if is_for_one_player(design) else level_player(design)


def require_player(design: Design) -> None:
    if not has_player(design):
        raise UsageError(
            f"Both teams of {design.title} play by their behaviour, so skill has no part in it. "
            "Remove the behaviour of the team that a player would have."
        )


def play_ladder(design: Design, levels: Sequence[Level], runner: StudyRunner) -> pd.DataFrame:
    names = _names(design, levels, runner)
    runs = [
        _play(design, each.matches, runner, each.bot, name)
        for name, each in zip(names, levels, strict=True)
    ]
    duels = {
        name: points_against(design, upper, lower, runner)
        for name, (lower, upper) in zip(names[1:], pairwise(levels), strict=True)
    }
    return ladder_table(design, dict(zip(names, runs, strict=True)), duels)


def ladder_table(
    design: Design, runs: dict[str, Sample], duels: dict[str, pd.Series]
) -> pd.DataFrame:
    """From each bot's run, and its points against the one before."""
    notes, rows = _notes(design, runs, duels), []
    for name, results in runs.items():
        for metric, *figures in results.summary().itertuples():
            rows.append((name, metric, *figures, len(results.matches), notes.get((name, metric))))
        if name in duels:
            rows.append((name, SCORE, *score(duels[name]), len(duels[name]), notes[name, SCORE]))
    columns = ["bot", "metric", *Estimate._fields, "matches", "note"]
    table = pd.DataFrame(rows, columns=columns).fillna({"note": ""}).set_index(["bot", "metric"])
    table.attrs |= {"units": shared_names([design]), "player": sole_player(design)}
    return table


def _play(design: Design, n: int, runner: StudyRunner, bots: Bots, who: str) -> Sample:
    return runner.using(bots).play([design], n, f"Skill ladder, {who}")[0]


def _players(design: Design, runner: StudyRunner) -> dict[str, str]:
    """The name of each team's bot, but for those that play by a behaviour."""
    names = runner.engine(design).bot_names
    return {team: name for team, name in names.items() if team not in design.fixed_teams}


def _names(design: Design, levels: Sequence[Level], runner: StudyRunner) -> list[str]:
    """Asking for them also refuses a bad bot before any match is played."""
    names: list[str] = []
    for level, each in enumerate(levels, 1):
        if not (built_in_name(each.bot) or callable(each.bot)):
            raise UsageError(f"bots: level {level} must be one bot, not {shown(each.bot)}.")
        name, *_ = _players(design, runner.using(each.bot)).values()
        names.append(f"{name} (level {level})" if name in names else name)
    return names


def points_against(design: Design, upper: Level, lower: Level, runner: StudyRunner) -> pd.Series:
    """The upper bot's, in each match between the two."""
    names = _players(design, runner.using(upper.bot))
    if len(names) == 1:
        (team,) = names
        own, theirs = (
            (sample or _play(design, n, runner, bot, "")).points(team)
            for bot, n, sample in (upper, lower)
        )
        return ((own - theirs).dropna() + 1) / 2
    points = []
    for team, rival in permutations(names):
        bots, who = {team: upper.bot, rival: lower.bot}, f"{names[team]} as {team}"
        points.append(_play(design, -(-upper.matches // 2), runner, bots, who).points(team))
    return pd.Series(pd.concat(points))


def _notes(
    design: Design, runs: dict[str, Sample], duels: dict[str, pd.Series]
) -> dict[tuple[str, str], str]:
    """By bot and metric. They all share one Holm correction."""
    splits, notes = _win_splits(design, runs), {}
    every: dict[tuple[str, ...], Claim] = {
        (SCORE, bot): Claim(partial(score, points), beyond(0.5)) for bot, points in duels.items()
    }
    for topic, group in splits.items():
        every |= {(topic, each.bot): Claim(each.share, beyond(0.5)) for each in group}
        for one, other in combinations(group, 2):
            every[topic, one.bot, other.bot] = Claim(partial(one.lead_over, other), beyond(0))
    held = set(compress(every, holm([*every.values()])))
    for below, bot in pairwise(runs):
        verb = BEATS if duels[bot].mean() > 0.5 else LOSES
        notes[bot, SCORE] = f"{verb if (SCORE, bot) in held else 'is close to'} {below}"
    # With one player, a better bot is bound to win more.
    has_two_players = all(len(results.bots) == 2 for results in runs.values())
    for topic, group in splits.items():
        found = {frozenset(bots) for about, *bots in held if about == topic}
        for bot, side, note in _remarks(group, found, WORDS[topic], has_two_players):
            notes[bot, topic if topic == FIRST_MOVER else f"{topic}.{design.team_ids[side]}"] = note
    return notes


def _win_splits(design: Design, runs: dict[str, Sample]) -> dict[str, list[_WinSplit]]:
    found: dict[str, list[_WinSplit]] = {topic: [] for topic in WORDS}
    for bot, results in () if design.fixed_teams else runs.items():  # a level favours nobody
        rows = results.matches.dropna(subset="winner")
        if len(rows) >= FEWEST_DECIDED * len(results):
            found["win_share"].append(_WinSplit(bot, rows["winner"] == design.team_ids[0]))
            if len(design.starters) > 1:
                found[FIRST_MOVER].append(_WinSplit(bot, rows["winner"] == rows["first"]))
    return found


def _remarks(
    splits: list[_WinSplit], clear: set[frozenset[str]], words: tuple[str, str], warns_of_size: bool
) -> Iterator[tuple[str, int, str]]:
    """For each bot that favours a side: that side, and what there is to say about it.

    `clear` has each bot that is surely off an even split, and each pair that surely differ.
    """
    sides = {
        each.bot: int(each.share().value < 0.5)
        for each in splits
        if {each.bot} in clear and each.edge >= SMALLEST_EDGE
    }
    for split in (each for each in splits if each.bot in sides):
        side = sides[split.bot]
        note = words[side]
        others = [each for each in splits if each is not split]
        others = [each for each in others if {split.bot, each.bot} in clear]
        if opposed := [each.bot for each in others if sides.get(each.bot) != side]:
            note = f"{WARNING}{note}{OPPOSED}{opposed[-1]}"
        elif milder := [each.bot for each in others if split.edge - each.edge >= WIDE_GAP]:
            note = f"{WARNING}{note}, far less with {milder[-1]}" if warns_of_size else note
        yield split.bot, side, note
