"""Odds as words and as small charts. A chance is 0% or 100% only if it is exactly that."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from battleforge.core.text.words import chance_in_words, counted, listed
from battleforge.formulas.odds import Chances, merged
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.foresight import Prospect, free_strike_prospect, mean, strike_counts
from battleforge.tactics.rules.actions import Attack
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import weapon_words, with_weapon
from battleforge.tactics.rules.resolving.exchange import sides_of
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles
from battleforge.widgets.tactics.board.choices import Approach, Choices

MOST_BARS = 56  # beside the one for defeat


def chance_of(chances: Chances[int], test: Callable[[int], object], is_exact: bool) -> str:
    passing = [chance for value, chance in chances.items() if test(value)]
    return chance_in_words(sum(passing), is_exact and len(passing) in (0, len(chances)))


def defeat_chance(prospect: Prospect) -> str:
    return chance_of(prospect.health, lambda health: health == 0, prospect.is_exact)


def hurt_chance(prospect: Prospect) -> str:
    """That it loses any health, such as "65% to hurt". Nothing if that is certain."""
    now = prospect.unit.health
    chance = chance_of(prospect.health, lambda health: health < now, prospect.is_exact)
    return f"{chance} to hurt" if max(prospect.health) >= now else ""


def span_text(least: int, most: int, joint: str = " to ") -> str:
    return str(least) if least == most else f"{least}{joint}{most}"


def prospect_text(prospect: Prospect) -> str:
    """What follows the unit's name."""
    now, health, facts = prospect.unit.health, prospect.health, []
    least, most, change = min(health), max(health), mean(health) - now
    average = f" ({abs(change):.1f} on average)" if least < most else ""
    if least < now < most:
        facts.append(f"ends with {least} to {most} health ({mean(health):.1f} on average)")
    elif least < now:
        if hurt := hurt_chance(prospect):
            average = f" ({hurt}, {-change:.1f} on average)"
        facts.append(f"loses {span_text(now - most, now - least)} health{average}")
    elif most > now:
        facts.append(f"regains {span_text(least - now, most - now)} health{average}")
    if least == 0:
        facts.append(f"is defeated ({defeat_chance(prospect)})")
    for stat, values in prospect.stats.items() if most else ():
        name, was = stat.replace("_", " "), prospect.unit.stats.get(stat)
        if isinstance(was, bool):
            chance = chance_of(values, was.__ne__, prospect.is_exact)
            facts.append(f"{'loses' if was else 'gains'} '{name}' ({chance})")
        else:
            facts.append(f"has {name} {span_text(min(values), max(values))}")
    return (listed(facts) or "stays as it is") + ("" if prospect.is_exact else ", in a sample")


def free_strikes_text(match: Match, strikes: list[Roles]) -> str:
    """A warning, with a space before it."""

    def told(roles: Roles) -> str:
        weapon = with_weapon(roles.weapon, match.design.catalog)
        risk = prospect_text(free_strike_prospect(match, roles))
        striker, mover = (match.unit(str(each))._called for each in (roles.unit, roles.target))
        return f" Free strike by {striker}{weapon}: {mover} {risk}."

    return "".join(map(told, strikes))


def move_dice_text(design: Scenario) -> str:
    rolls = any(each.on == "move" and each.program.has_dice for each in design._programs.triggers)
    return "This leaves out a trigger that rolls dice as it moves." if rolls else ""


def prospects_of(approach: Approach) -> tuple[Prospect, Prospect]:
    """The attacker's and the target's."""
    odds, ids = approach.odds, (approach.attack.unit, approach.attack.target)
    own, other = (
        Prospect(
            approach.start.unit(unit_id),
            merged((healths[side], chance) for healths, chance in odds.outcomes.items()),
            {},
            odds.is_exact,
        )
        for side, unit_id in enumerate(ids)
    )
    return own, other


class Bar(NamedTuple):
    """In percent of the chart."""

    left: float
    width: float
    height: float
    is_defeat: bool


class Chart(NamedTuple):
    """A unit's health afterwards, from none at the left to full at the right."""

    prospect: Prospect
    bars: list[Bar]
    now: float  # how far along its present health is, in percent
    defeat: str
    hurt: str
    caption: str
    likeliest: str


def chart_of(prospect: Prospect) -> Chart:
    unit, health = prospect.unit, prospect.health
    per_bar = -(-unit.max_health // MOST_BARS)

    def place(amount: int) -> int:
        return -(-amount // per_bar)

    heights = merged((place(amount), chance) for amount, chance in health.items())
    width, tallest = 100 / (place(unit.max_health) + 1), max(heights.values())
    bars = [Bar(at * width, width, 100 * each / tallest, at == 0) for at, each in heights.items()]
    caption, likeliest = span_text(min(health), max(health), "\N{EN DASH}") + " left", ""
    if len(health) > 1:
        caption += f", mean {mean(health):.1f}"
        mode = max(health, key=health.__getitem__)
        likeliest = f"likeliest {mode} ({chance_of(health, mode.__eq__, prospect.is_exact)})"
    now = (place(unit.health) + 1) * width
    return Chart(
        prospect, bars, now, defeat_chance(prospect), hurt_chance(prospect), caption, likeliest
    )


class WeaponRow(NamedTuple):
    """One weapon against the enemy that is pointed at. It has no charts if it cannot reach."""

    weapon: str
    is_chosen: bool = False
    strikes: str = ""
    reply: str = ""
    charts: tuple[Chart, ...] = ()  # the target's, and the attacker's
    notes: tuple[str, ...] = ()


def weapon_row(choices: Choices, attack: Attack, is_chosen: bool) -> WeaponRow:
    catalog = choices.match.design.catalog
    name = weapon_words(attack.weapon, catalog) if attack.weapon else "attack"
    if (approach := choices.approach(attack)) is None:
        return WeaponRow(name, is_chosen)
    own, *others = sides_of(Resolution(approach.start), attack)
    reply, notes = "no strike back", [*_notes(choices, approach)]
    for side in others:
        weapon = f"{weapon_words(side.roles.weapon, catalog)}, " if side.roles.weapon else ""
        reply = f"back: {weapon}{_strikes_text(approach.start, side.roles)}"
        if side.priority > own.priority:
            notes.insert(0, "The defender strikes first.")
    charts = tuple(map(chart_of, reversed(prospects_of(approach))))
    strikes = _strikes_text(approach.start, own.roles)
    return WeaponRow(name, is_chosen, strikes, reply, charts, tuple(notes))


def _strikes_text(match: Match, roles: Roles) -> str:
    if not (counts := strike_counts(match, roles)):
        return "strikes by dice"
    least, most = min(counts), max(counts)
    return counted(most, "strike") if least == most else f"{least} to {most} strikes"


def _notes(choices: Choices, approach: Approach) -> Iterator[str]:
    if move := approach.move:
        design, strikes = choices.match.design, choices.free_strikes[move]
        yield f"First it moves to {tile_text(move.to)}, {design.board.terrain_id(move.to)}."
        if strikes:
            yield f"That draws {counted(len(strikes), 'free strike')}, left out of these odds."
        if note := move_dice_text(design):
            yield note
    if not approach.odds.is_exact:
        yield "From a sample: there are too many outcomes to count."
