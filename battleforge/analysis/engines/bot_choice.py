"""Which bot plays each team, and what to call it."""

from collections.abc import Callable, Collection, Mapping

from battleforge.core.arguments import require_function
from battleforge.core.bot_names import BANDS
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.model.references import respelt
from battleforge.core.protocols import Bot, Bots, TrainedBot, built_in_name
from battleforge.core.text.words import listed, shown, suggestion

DEFAULT_BOT = "greedy"


def bots_by_team(
    bots: Bots,
    teams: Collection[str],
    built_in: Collection[str],
    kind_of: Callable[[str], str] = str,
) -> dict[str, Bot]:
    """The teams that `bots` names, in the design's order. A single bot plays them all.

    `kind_of` takes any settings off a built-in bot's name.
    """
    given = respelt(dict(bots), teams) if isinstance(bots, Mapping) else dict.fromkeys(teams, bots)
    for team, bot in given.items():
        if team not in teams:
            raise UsageError(
                f"bots: there is no team {team!r} for a bot to play. {suggestion(team, teams)}"
            )
        if not callable(bot) and kind_of(built_in_name(bot)) not in built_in:
            given_name = built_in_name(bot) or bot
            raise UsageError(
                f"bots: {_no_such_bot(given_name, built_in)} "
                "A function (match, rng) -> action also works."
            )
        if callable(bot):
            require_function(f"bots: the bot for {team}", bot, "match", "rng")
    return {team: given[team] for team in teams if team in given}


def _no_such_bot(name: object, built_in: Collection[str]) -> str:
    if str(name).partition(":")[0] in {*BANDS} - {*built_in}:  # no misspelling
        return f"this game has no bot {shown(name)}. Its bots are {listed(built_in)}."
    return f"there is no bot {shown(name)}. {suggestion(name, built_in)}"


def bot_name(bot: Bot, versions: Mapping[str, int], kind_of: Callable[[str], str] = str) -> str:
    if name := built_in_name(bot):
        settings = ", ".join(bot._settings) if isinstance(bot, TrainedBot) else ""
        return f"{name} v{versions[kind_of(name)]}" + (settings and f" ({settings})")
    return getattr(bot, "__name__", type(bot).__name__)


def bad_choice(name: str, team: str, when: str, error: IllegalActionError) -> IllegalActionError:
    return IllegalActionError(f"The bot {name}, playing {team} in {when}, chose badly. {error}")
