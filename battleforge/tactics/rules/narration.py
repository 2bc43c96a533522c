"""What happened, in the words of the log and of previews."""

from collections.abc import Iterable

from battleforge.core.text.words import counted, listed
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.rules.impacts import Impact
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Lasting


def outcome_text(match: Match) -> str:
    if match.reason == "round_limit":
        return f"Undecided after {match.round} rounds" if match.round > 1 else "Undecided"
    if match.reason == "mutual_defeat":
        return "Undecided: both teams fall together"
    how = "holding the objective" if match.reason == "objective" else "defeating every enemy"
    return f"Team {match.winner} wins by {how}"


def impacts_text(results: Iterable[Impact]) -> str:
    fates: dict[str, list[str]] = {}
    for each in results:
        fates.setdefault(each.unit.id, []).append(_fate(each))
    return "; ".join(f"{unit} {listed(own)}" for unit, own in fates.items()) or "it reaches nobody"


def lasting_text(catalog: Catalog, lasting: Lasting) -> str:
    value, (table, name, _) = lasting.value, lasting.source
    label = catalog.ability_label(name) if table == "abilities" else catalog.weapon_label(name)
    does = {
        "shield": f"a shield of {value}",
        "poison": f"loses {value} health a turn",
        "regenerate": f"regains {value} health a turn",
    }.get(lasting.type, f"{value:+} {lasting.type.removeprefix('change_')}")
    left = "" if lasting.turns is None else f", {counted(lasting.turns, 'turn')} left"
    return f"{label}: {does}{left}."


def for_turns(turns: int | None) -> str:
    return "" if turns is None else f" for {counted(turns, 'turn')}"


def _fate(impact: Impact) -> str:
    amount, duration = impact.amount, for_turns(impact.turns)
    if impact.is_damage:
        return _damage_text(impact)
    if impact.is_healing:
        return f"regains {amount} health"
    if impact.to is not None:
        moved = f"is {impact.effect}ed to {tile_text(impact.to)}"
        return "does not budge" if impact.to == impact.unit.at else moved
    match impact.effect:
        case "apply_buff":
            return f"gets +{amount} attack"
        case "shield":
            return f"gets a shield of {amount}{duration}"
        case "poison":
            return f"will take {amount} poison damage a turn{duration}"
        case "regenerate":
            return f"will regain {amount} health a turn{duration}"
    return f"gets {amount:+} {impact.effect.removeprefix('change_')}{duration}"


def _damage_text(impact: Impact) -> str:
    if impact.absorbed and not impact.amount:
        return (
            f"loses {impact.absorbed} of its shield ({impact.unit.shield - impact.absorbed} left)"
        )
    shield = f"loses its shield of {impact.absorbed}, " if impact.absorbed else ""
    kind = {"pierce": "piercing ", "poison": "poison "}.get(impact.effect, "")
    rest = "and is defeated" if impact.defeats else f"({impact.unit.health - impact.amount} left)"
    return f"{shield}takes {impact.amount} {kind}damage {rest}"
