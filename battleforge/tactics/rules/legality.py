"""Which actions the rules allow, and why they refuse the others."""

from collections.abc import Collection, Sequence
from itertools import product

from battleforge.core.errors import UsageError
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed, shortened, suggestion
from battleforge.tactics.grid.board import Tile, tile_text
from battleforge.tactics.grid.sight import has_line
from battleforge.tactics.model.entries import Ability
from battleforge.tactics.rules import skirmish
from battleforge.tactics.rules.actions import Action, Attack, End, Move, SkirmishAction, Use
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import destinations, why_off_board, why_unreachable
from battleforge.tactics.rules.narration import weapon_words
from battleforge.tactics.rules.resolving.exchange import (
    is_about_range,
    reaches,
    unmet_reach,
    weapons_of,
)
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.turns import why_cannot_act, why_has_acted, why_has_moved
from battleforge.tactics.rules.units import Unit

_TARGET_WORDS = {
    "self": "the caster's own tile",
    "ally": "a living friend",
    "enemy": "a living enemy",
}


@supplies(Match.legal_actions)
def legal_actions(match: Match) -> list[Action]:
    if match.is_over:
        return []
    return [action for unit in match.units for action in unit_actions(match, unit)] + [End()]


def unit_actions(match: Match, unit: Unit) -> list[Action]:
    if why_cannot_act(match, unit):
        return []
    actions: list[Action] = []
    if not (unit.has_run or unit.has_charged or why_has_moved(match, unit)):
        actions += [Move(unit.id, tile) for tile in destinations(match, unit)]
    if why_has_acted(match, unit):
        return actions
    if not (unit.has_attacked or unit.has_run):
        actions += attacks_in_reach(match, unit)
    for name in () if unit.has_used_ability else unit.abilities:
        if name not in unit.cooldowns and unit.charges.get(name) != 0:
            ability = match.design.catalog.abilities[name]
            actions += [Use(unit.id, name, tile) for tile in _targets(match, unit, ability)]
    if match.design.catalog.rules.skirmish:
        actions += skirmish.skirmish_actions(match, unit)
    return actions


def attacks_in_reach(match: Match, unit: Unit) -> list[Attack]:
    """From where this copy of the unit stands, whether or not it may act."""
    if not match.design.catalog.combat:
        return [Attack(unit.id, e.id) for e in skirmish.adjacent_enemies(match, unit, unit.at)]
    state = Resolution(match)
    state.units[unit.id] = unit
    pairs = product(match.enemies_of(unit), weapons_of(unit))
    attacks = (Attack(unit.id, enemy.id, weapon) for enemy, weapon in pairs)
    return [attack for attack in attacks if reaches(state, attack)]


def ability_reach(match: Match, unit: Unit, ability: Ability) -> list[Tile]:
    """The tiles that are in range, and in sight if that is needed."""
    board = match.design.board
    tiles = board.within(unit.at, 0 if ability.target == "self" else ability.range)
    return [t for t in tiles if has_line(board, unit.at, t)] if ability.needs_sight else tiles


def _targets(match: Match, unit: Unit, ability: Ability) -> list[Tile]:
    tiles = ability_reach(match, unit, ability)
    if ability.target == "tile":
        return tiles
    occupied = {other.at for other in match.units}
    return [
        tile for tile in tiles if tile in occupied and _suits_target(match, unit, ability, tile)
    ]


def refusal(match: Match, action: Action) -> str | None:
    """Why the rules refuse an action, or None if they allow it."""
    if match.is_over:
        return "The match is over."
    if isinstance(action, End):
        return None
    if isinstance(action, SkirmishAction) and not match.design.catalog.rules.skirmish:
        return skirmish.SWITCHED_OFF
    try:
        unit = match.unit(action.unit)
        if reason := why_cannot_act(match, unit):
            return reason
        match action:
            case Move():
                reason = skirmish.why_rushed(unit) or why_has_moved(match, unit)
                return reason or why_unreachable(match, unit, action.to)
            case Attack():
                return _attack_refusal(match, unit, action)
            case Use():
                reason = why_cannot_use(match, unit, action.ability)
                return reason or why_off_board(match, action.at) or _aim_refusal(match, action)
        return skirmish.skirmish_refusal(match, unit, action)
    except UsageError as no_such_unit:
        return str(no_such_unit)


@supplies(Match.why_cannot_shoot)
def why_cannot_shoot(match: Match, unit_id: str) -> list[str]:
    unit = match.unit(unit_id)
    if not match.design.catalog.rules.skirmish:
        return [skirmish.SWITCHED_OFF]
    if not unit.is_alive:
        return [f"{unit._called} is defeated."]
    idle, faults = why_cannot_act(match, unit), skirmish.shooting_faults(match, unit)
    return [idle, *faults] if idle else faults


def why_cannot_use(match: Match, unit: Unit, ability: str) -> str | None:
    catalog = match.design.catalog
    if ability not in catalog.abilities:
        return f"There is no such ability as {ability!r}. {suggestion(ability, catalog.abilities)}"
    if ability not in unit.abilities:
        owned = listed(unit.abilities) or "none"
        return f"{unit._called} lacks the ability {ability}. It has {owned}."
    if unit.has_used_ability:
        return f"{unit._called} has already used an ability this turn."
    if reason := why_has_acted(match, unit):
        return reason
    label = catalog.ability_label(ability)
    if unit.charges.get(ability) == 0:
        return f"{unit._called} has no charges of {label} left."
    if wait := unit.cooldowns.get(ability):
        return (
            f"{label} is cooling down: {unit._called} can use it again in {counted(wait, 'turn')}."
        )
    return None


def _attack_refusal(match: Match, unit: Unit, attack: Attack) -> str | None:
    target = match.unit(attack.target)
    if unit.has_run:
        return skirmish.why_rushed(unit)
    why = skirmish.why_has_attacked(unit) or why_has_acted(match, unit)
    if why := why or skirmish.why_not_a_foe(unit, target, "an attack"):
        return why
    gap, catalog = match.design.board.distance(unit.at, target.at), match.design.catalog
    weapons = weapons_of(unit) if catalog.combat else (None,)
    if attack.weapon not in weapons:
        ways = listed((f"'{Attack(unit.id, target.id, each)}'" for each in weapons), "or")
        lacks = f"cannot attack with {attack.weapon!r}" if attack.weapon else "must name its weapon"
        return f"{unit._called} {lacks}. Write {ways}."
    if not catalog.combat and gap != 1:
        return f"{target._called} is out of range: it is {gap} tiles away, and an attack reaches 1."
    if catalog.combat and not reaches(Resolution(match), attack):
        return why_out_of_reach(match, [attack])
    return None


def why_out_of_reach(match: Match, attacks: Sequence[Attack]) -> str:
    """For one unit's attacks on one target, each with another weapon, which all fail `reach`."""
    unit, target = match.unit(attacks[0].unit), match.unit(attacks[0].target)
    too_far, others = dict[str, str](), dict[str, list[str]]()
    for attack in attacks:
        condition = unmet_reach(Resolution(match), attack)
        weapon = weapon_words(attack.weapon, match.design.catalog) if attack.weapon else ""
        need = f"an attack needs {shortened(condition.text, 200)}"
        if is_about_range(condition):
            too_far[weapon] = need
        else:
            others.setdefault(need, []).append(weapon)
    reasons = [
        f"{unit._called} cannot attack {target._called}{_naming('with', weapons)}: {need}."
        for need, weapons in others.items()
    ]
    if too_far:
        gap = counted(match.design.board.distance(unit.at, target.at), "tile")
        detail = f": it is {gap} away, and {next(iter(too_far.values()))}" * (len(attacks) == 1)
        reasons.insert(0, f"{target._called} is out of range{_naming('for', too_far)}{detail}.")
    return " ".join(reasons)


def _naming(preposition: str, weapons: Collection[str]) -> str:
    """The blank weapon has no name."""
    return f" {preposition} {listed(weapons)}" * any(weapons)


def _aim_refusal(match: Match, use: Use) -> str | None:
    catalog, unit, where = match.design.catalog, match.unit(use.unit), tile_text(use.at)
    ability, label = catalog.abilities[use.ability], catalog.ability_label(use.ability)
    if (gap := match.design.board.distance(unit.at, use.at)) > ability.range:
        return f"{where} is out of range: it is {gap} away, and {label} reaches {ability.range}."
    if not _suits_target(match, unit, ability, use.at):
        occupant = match.unit_at(use.at)
        if ability.target == "enemy" and occupant and occupant.team != unit.team:
            return skirmish.why_hidden(occupant)
        needs = _TARGET_WORDS[ability.target]
        return f"{where} is the wrong kind of target: {label} needs {needs}."
    if ability.needs_sight and not has_line(match.design.board, unit.at, use.at):
        return f"{where} is out of sight: {label} needs a clear line from {unit._called}."
    return None


def _suits_target(match: Match, caster: Unit, ability: Ability, tile: Tile) -> bool:
    if ability.target == "tile":
        return True
    if ability.target == "self":
        return tile == caster.at
    if (occupant := match.unit_at(tile)) is None:
        return False
    if ability.target == "ally":
        return occupant.team == caster.team
    return occupant.team != caster.team and not occupant.is_hidden
