"""What an attack, a hit or an ability does to every unit. Previews and the rules both use it."""

from battleforge.formulas.evaluation import Rolls
from battleforge.tactics.rules.actions import Attack, Shoot, Strike, Use
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.exchange import play_exchange
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.units import EffectSource, Unit


def resolve(match: Match, action: Strike, rolls: Rolls | None = None) -> Resolution:
    """For a legal action, and without its triggers. A shot is taken to hit."""
    result = Resolution(match, rolls)
    play_strike(result, action)
    return result


def play_strike(result: Resolution, action: Strike) -> None:
    match = result.match
    catalog, actor = match.design.catalog, match.unit(action.unit)
    if isinstance(action, Attack) and catalog.combat:
        play_exchange(result, action)
        return
    if isinstance(action, Attack | Shoot):
        target = match.unit(action.target)
        name = action.weapon if isinstance(action, Shoot) else catalog.best_melee(actor.weapons)
        result.hit(actor, target, power_of(match, actor, name))
        if name is not None:
            area = [unit for unit in match.units if unit.id in (actor.id, target.id)]
            for position, effect in enumerate(catalog.skirmish_weapons[name].effects):
                origin = target.at if effect.side == "self" else actor.at
                result.cast(actor, effect, EffectSource("weapons", name, position), area, origin)
        return
    ability = catalog.abilities[action.ability]
    area = units_in_area(match, action)
    for position, effect in enumerate(ability.all_effects):
        origin = action.at if ability.shoves_from_centre or effect.side == "self" else actor.at
        source = EffectSource("abilities", action.ability, position)
        result.cast(actor, effect, source, area, origin)


def units_in_area(match: Match, use: Use) -> list[Unit]:
    radius = match.design.catalog.abilities[use.ability].radius
    return [unit for unit in match.units if match.design.board.distance(unit.at, use.at) <= radius]


def impacts(match: Match, action: Strike) -> list[Impact]:
    """For a preview, so any dice that it rolls are not the match's."""
    return resolve(match, action, Rolls()).impacts


def power_of(match: Match, unit: Unit, weapon_id: str | None) -> int:
    """What a hit with this weapon, or with none, does before defense."""
    weapon = None if weapon_id is None else match.design.catalog.skirmish_weapons[weapon_id]
    if weapon is not None and weapon.strength is not None:
        return weapon.strength + unit.total("change_attack") + unit.bonus
    return unit.attack + unit.bonus + ((weapon and weapon.attack_bonus) or 0)
