"""Who plays each team: a person, a bot, or the design's own behaviour."""

from collections.abc import Mapping

from battleforge.analysis.engines.bot_choice import bots_by_team
from battleforge.analysis.tactics.players import bot_name, bots_for
from battleforge.core.bot_names import NEED_TRAINING, kind_of
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bot, Bots, built_in_name
from battleforge.core.text.words import listed
from battleforge.tactics.bot_names import BEHAVIOUR, NAMED_BOTS
from battleforge.tactics.model.own_rules import Behaviour
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match

BEHAVIOUR_HELP: dict[Behaviour, str] = {
    "rush": "Makes its best attack, moving first if it must. With none, it closes in.",
    "guard": "Makes its best attack, moving first if it must. With none, it stays.",
    "hold": "Never moves, and makes its best attack from where it stands.",
}


def own_enemy(scenario: Scenario) -> dict[str, str]:
    """The team that has a behaviour, or the second if both do."""
    return dict.fromkeys(scenario.fixed_teams[-1:], BEHAVIOUR)


def opponent(match: Match, bots: Bots) -> dict[str, Bot]:
    """A lone bot takes the team that a bot had before, or the game's own enemy, or the second.

    There it gives way to the team's behaviour, if that has one.
    """
    design = match.design
    team = next(iter(match._setup.bots or own_enemy(design)), design.team_ids[1])
    named = bots if isinstance(bots, Mapping) else {team: bots}
    chosen = bots_by_team(named, design.teams, NAMED_BOTS, kind_of)
    if len(chosen) > 1:
        raise UsageError("bots: leave one team for a person. For two bots, use bf.simulate.")
    gives_way = design.teams[team].behaviour and not isinstance(bots, Mapping)
    seated = bots_for(design, {} if gives_way else chosen)
    return {name: seated[name] for name in chosen}


def can_play(scenario: Scenario, team: str, bot: Bot) -> bool:
    kind = kind_of(built_in_name(bot))
    barred = NEED_TRAINING if scenario.teams[team].behaviour else (BEHAVIOUR,)
    return callable(bot) or (kind in NAMED_BOTS and kind not in barred)


def behaviours(scenario: Scenario, bots: Mapping[str, Bot]) -> dict[str, Behaviour]:
    """By unit, of those that are played by theirs."""
    played = ((team, unit) for team, unit in scenario.placements() if bots.get(team) == BEHAVIOUR)
    return {unit.id: own for team, unit in played if (own := scenario.behaviour_of(team, unit))}


def player_name(bot: Bot) -> str:
    return "by its behaviour" if bot == BEHAVIOUR else bot_name(bot)


def seats_label(scenario: Scenario, bots: Mapping[str, Bot]) -> str:
    def label(team: str, bot: Bot) -> str:
        if bot == BEHAVIOUR:
            return f"Team {team} plays by its behaviour"
        instead = ", not its behaviour" if scenario.teams[team].behaviour else ""
        return f"Bot {bot_name(bot)} plays {team}{instead}"

    return listed(label(team, bot) for team, bot in bots.items()) or "Two people"
