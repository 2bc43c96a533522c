"""The levels of skill that a verdict can be given for."""

from collections.abc import Mapping

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.training.trainer import needs_training, train
from battleforge.analysis.training.training import named_bot
from battleforge.core.protocols import Bot, Design, has_player


def bands_of(runner: StudyRunner, design: Design) -> tuple[str, ...]:
    """Its game's, weakest first."""
    return tuple(runner.using(DEFAULT_BOT).engine(design).bands)


def band_runner(runner: StudyRunner, design: Design, band: str, effort: float = 1) -> StudyRunner:
    """Its players are of this band, trained now for this design. A level keeps its enemy."""
    bot: Bot = band
    if needs_training(band) and has_player(design):
        training = train(design, 0, effort, executor=runner.executor, progress=runner.progress)
        bot = named_bot(band, training)
    return with_players(runner, design, bot)


def with_players(runner: StudyRunner, design: Design, bot: Bot) -> StudyRunner:
    """A level keeps its enemy, even one that `bots` named."""
    given = runner.bots
    if isinstance(given, Mapping) and any(team in given for team in design.fixed_teams):
        players = (team for team in design.team_ids if team not in design.fixed_teams)
        return runner.using({**given, **dict.fromkeys(players, bot)})
    return runner.using(bot)
