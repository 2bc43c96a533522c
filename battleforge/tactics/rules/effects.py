"""What one effect does to one unit, at once and as turns pass. It needs no match."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from battleforge.core.frozen import FrozenDict
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.effects import Effect, EffectType
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.rules.units import EffectSource, Lasting, Unit

EACH_TURN = ("regenerate", "poison")  # in the order in which they work


class Impact(NamedTuple):
    """What happened to one unit, which is given as it was before."""

    unit: Unit
    effect: EffectType
    amount: int  # damage is what got past any shield, and may exceed the unit's health
    by: str
    turns: int | None = None
    absorbed: int = 0
    to: Tile | None = None  # where a push or pull left it
    is_tick: bool = False  # poison or regeneration at work, and not being given
    stat: str | None = None  # one that a script set to `amount`

    @property
    def is_damage(self) -> bool:
        is_poisoning = self.is_tick and self.effect == "poison"
        is_by_script = self.effect == "script" and self.stat is None
        return is_poisoning or is_by_script or self.effect in ("deal_damage", "pierce")

    @property
    def is_healing(self) -> bool:
        return self.effect == "restore_health" or (self.is_tick and self.effect == "regenerate")

    @property
    def defeats(self) -> bool:
        return self.is_damage and self.amount >= self.unit.health


def apply_hit(unit: Unit, power: int, terrain_defense: int, by: str) -> tuple[Unit, Impact]:
    return apply_damage(unit, arithmetic.damage(power, unit.defense, terrain_defense), by)


def apply_damage(unit: Unit, amount: int, by: str) -> tuple[Unit, Impact]:
    return _damaged(unit, "deal_damage", amount, by)


def set_stat(unit: Unit, stat: str, value: int, by: str) -> tuple[Unit, Impact]:
    """As a script has set it. Lasting changes and a bonus still wear off from there."""
    if stat == "health" and value > unit.health:
        return _healed(Impact(unit, "restore_health", value - unit.health, by))
    if stat == "health":
        lost = unit.health - value
        return _wounded(unit, lost), Impact(unit, "script", lost, by)
    impact = Impact(unit, "script", value, by, stat=stat)
    if stat in unit.stats:
        value = bool(value) if isinstance(unit.stats[stat], bool) else value
        return unit._with(stats=FrozenDict({**unit.stats, stat: value})), impact
    if stat == "attack":
        unit = unit._with(bonus=min(unit.bonus, value))
        value -= unit.bonus
    base = unit.base._replace(**{stat: value - unit.total(f"change_{stat}")})
    return _with_lasting(unit._with(base=base), unit.lasting), impact


def apply_effect(
    unit: Unit, effect: Effect, terrain_defense: int, source: EffectSource, giver: Unit
) -> tuple[Unit, Impact]:
    """For any effect but a script, or a push or pull, which need the other units."""
    impact = Impact(unit, effect.type, effect.value, giver.id, effect.turns)
    match effect.type:
        case "deal_damage":
            return apply_hit(unit, effect.value, terrain_defense, giver.id)
        case "pierce":
            return _damaged(unit, effect.type, effect.value, giver.id)
        case "restore_health":
            return _healed(impact)
        case "apply_buff":
            return unit._with(bonus=effect.value), impact
        case (
            "change_attack" | "change_defense" | "change_speed" | "shield" | "poison" | "regenerate"
        ):
            return _given(unit, effect, source, giver), impact
    raise NotImplementedError(f"The rules do not say what the effect {effect.type} does to a unit.")


def _given(unit: Unit, effect: Effect, source: EffectSource, giver: Unit) -> Unit:
    # On the giver's clock, a change spans as many turns of one team as of the other.
    clock = unit.id if effect.type in EACH_TURN else giver.id
    fresh = Lasting(effect.type, effect.value, effect.turns, source, giver.id, clock)
    others = (each for each in unit.lasting if each.source != source)
    return _with_lasting(unit, [*others, fresh])


def as_turn_starts(unit: Unit, clocks: Container[str]) -> tuple[Unit, list[Impact]]:
    """Any unit, once its lasting effects that go by these units have worked and counted down."""
    impacts = []
    for kind in EACH_TURN:
        for each in unit.lasting:
            if each.type == kind and each.clock in clocks and unit.is_alive:
                impact = Impact(unit, each.type, each.value, each.by, is_tick=True)
                if impact.is_healing:
                    unit, impact = _healed(impact)
                else:
                    unit = _wounded(unit, each.value)  # no shield stops poison
                impacts.append(impact)
    older = (
        each._replace(turns=each.turns - 1) if each.turns and each.clock in clocks else each
        for each in unit.lasting
    )
    return _with_lasting(unit, older), impacts


def _damaged(unit: Unit, effect: EffectType, amount: int, by: str) -> tuple[Unit, Impact]:
    after, left = unit, amount
    if unit.lasting:
        worn = []
        for each in unit.lasting:
            stopped = min(left, each.value) if each.type == "shield" else 0
            worn.append(each._replace(value=each.value - stopped))
            left -= stopped
        after = _with_lasting(unit, worn)
    return _wounded(after, left), Impact(unit, effect, left, by, absorbed=amount - left)


def _wounded(unit: Unit, amount: int) -> Unit:
    lost = min(amount, unit.health)
    unit = unit._with(health=unit.health - lost, damage_taken=unit.damage_taken + lost)
    return unit if unit.is_alive else _with_lasting(unit, ())


def _healed(impact: Impact) -> tuple[Unit, Impact]:
    unit = impact.unit
    amount = arithmetic.restored(impact.amount, unit.health, unit.max_health)
    return unit._with(health=unit.health + amount), impact._replace(amount=amount)


def _with_lasting(unit: Unit, lasting: Iterable[Lasting]) -> Unit:
    """Without those that have run out, and with its stats to match."""
    unit = unit._with(lasting=tuple(each for each in lasting if each.value and each.turns != 0))
    attack, defense, speed = (
        arithmetic.changed_stat(base, unit.total(change))
        for base, change in (
            (unit.base.attack, "change_attack"),
            (unit.base.defense, "change_defense"),
            (unit.base.speed, "change_speed"),
        )
    )
    return unit._with(attack=attack, defense=defense, speed=speed)
