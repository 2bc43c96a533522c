"""Asking another bot, since the choice of bot sways a result more than luck does."""

from collections.abc import Mapping

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.study_runner import StudyRunner

PREFERRED = ("greedy", "search", "random")
FEWEST_MATCHES = 20


def second_runner(runner: StudyRunner, sample: Sample) -> StudyRunner:
    """With the best built-in bot that no player had in the sample. A level keeps its enemy."""
    bots, levels = runner.bots, runner.engine(sample.design).levels
    given = bots if isinstance(bots, Mapping) else dict.fromkeys(sample.bots, bots)
    players = [team for team in sample.bots if team not in sample.design.fixed_teams]
    playing = (given.get(team, DEFAULT_BOT) for team in players)
    used = {bot.partition(":")[0] for bot in playing if isinstance(bot, str)}
    if not players:
        return runner
    second = next(bot for bot in PREFERRED if bot in levels and bot not in used)
    if isinstance(bots, Mapping) and any(team in bots for team in sample.design.fixed_teams):
        return runner.using({**bots, **dict.fromkeys(players, second)})
    return runner.using(second)


def matches_within(runner: StudyRunner, sample: Sample, seconds: float, most: float) -> int:
    """A round number of matches that take about that long, and never more than the sample has."""
    fitting = min(most, runner.affordable(sample, seconds))
    return min(len(sample), max(FEWEST_MATCHES, FEWEST_MATCHES * round(fitting / FEWEST_MATCHES)))
