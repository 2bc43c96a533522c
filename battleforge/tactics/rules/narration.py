"""What happened, in the words of the log and of previews."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import chain, groupby, takewhile

from battleforge.core.text.words import capitalised, counted, listed
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import actions
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.events import (
    Event,
    Found,
    Held,
    Moved,
    Rolled,
    Scored,
    Step,
    Struck,
    Triggered,
)
from battleforge.tactics.rules.goal_text import Called, outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Lasting

MOST_STRIKES_LISTED = 6  # in a row; more are counted by their damage
MOST_TURNS_TOLD = 12  # in one exchange

Passage = tuple[Event | None, list[Impact]]  # a strike or a trigger, and what it did


def step_text(step: Step, after: Match, called: Called = str, gap: str = " ") -> str:
    """An entry of the log. `gap` goes before each strike, each trigger and the outcome."""
    (_, own), *passages = _passages(step.events)
    text = _action_text(step, own, after.design, called)
    for cause, sentence in _sentences(passages, step, after.design, called):
        text += (gap if isinstance(cause, Struck | Triggered) else " ") + sentence
    return (f"{text}{gap}{outcome_text(after, called)}." if after.is_over else text).strip()


def opening_text(events: Iterable[Event], called: Called = str, gap: str = " ") -> str:
    """Of the triggers that run before the first action."""
    runs = groupby(_passages(events)[1:], key=_topic)
    return gap.join(["The match begins.", *(_trigger_text([*run], called) for _, run in runs)])


def _sentences(
    passages: list[Passage], step: Step, scenario: Scenario, called: Called
) -> Iterator[tuple[Event | None, str]]:
    for _, group in groupby(_in_telling_order(passages), key=_topic):
        run = [*group]
        results = [impacts for _, impacts in run]
        match cause := run[0][0]:
            case Struck():
                yield cause, strikes_text(cause, results, scenario.catalog, called)
            case Triggered():
                yield cause, _trigger_text(run, called)
            case Moved():
                yield cause, _move_text(step, called)
            case Held():
                tally = f"{cause.team}: {cause.rounds} of {scenario.victory.rounds}"
                yield cause, f"{called(cause.unit)} holds the objective for {tally}."
            case Scored():
                needed = next(g.score for g in scenario.teams[cause.team].goals if g.score)
                gain = counted(cause.gained, "point")
                yield cause, f"Team {cause.team} gains {gain}: {cause.total} of {needed}."
            case _:
                yield cause, f"Then {impacts_text(chain(*results), called)}."


def _topic(passage: Passage) -> object:
    """Passages in a row that share it make one sentence."""
    return cause.name if isinstance(cause := passage[0], Triggered) else cause


def _in_telling_order(passages: list[Passage]) -> list[Passage]:
    """Where two sides trade too many blows to follow, each side's are told together."""
    blows = [*takewhile(lambda each: isinstance(each[0], Struck), passages)]
    if len([*groupby(blows, key=_topic)]) <= MOST_TURNS_TOLD:
        return passages
    last = blows[-1][0]
    return sorted(blows, key=lambda each: each[0] == last) + passages[len(blows) :]


def _trigger_text(run: list[Passage], called: Called) -> str:
    name = capitalised(str(_topic(run[0])).replace("_", " "))
    impacts = worth_telling(chain(*(impacts for _, impacts in run)))
    return f"{name}: {impacts_text(impacts, called) if impacts else 'nothing changes'}."


def _passages(events: Iterable[Event]) -> list[Passage]:
    """The first is what the action itself did. Poison and regeneration have no cause either."""
    passages: list[Passage] = [(None, [])]
    was_tick = False
    for event in events:
        if isinstance(event, Impact):
            if event.is_tick and not was_tick:
                passages.append((None, []))
            passages[-1][1].append(event)
            was_tick = event.is_tick
        elif not isinstance(event, Rolled | Found):
            passages.append((event, []))
    return passages


def _action_text(step: Step, impacts: list[Impact], scenario: Scenario, called: Called) -> str:
    action, catalog = step.action, scenario.catalog
    if isinstance(action, actions.End):
        return f"{called(step.turn_of) if step.turn_of else f'Team {step.team}'} ends its turn."
    impacts = worth_telling(impacts, scenario._programs.working_stats)
    unit, told = called(action.unit), impacts_text(impacts, called)
    match action:
        case actions.Move() | actions.Run() | actions.Charge():
            is_struck = step.all_of(Struck)
            return f"{unit} sets out for {tile_text(action.to)}." if is_struck else ""
        case actions.Attack() if catalog.combat:
            return _exchange_text(step, action, catalog, called)
        case actions.Attack():
            return f"{unit} attacks: {told}."
        case actions.Use():
            if not impacts and any(
                each.script for each in catalog.abilities[action.ability].all_effects
            ):
                told = "nothing changes"
            label = catalog.ability_label(action.ability)
            return f"{unit} uses {label} on {tile_text(action.at)}: {told}."
        case actions.Shoot():
            label, (die,) = catalog.weapon_label(action.weapon), step.all_of(Rolled)
            shot = f"shoots {label} at {called(action.target)}"
            shot += f", needs {die.needed} and rolls {die.roll}"
            return f"{unit} {shot}: {told if die.hits else 'a miss'}."
        case actions.Face():
            return f"{unit} turns to face {action.facing}."
        case actions.Hide():
            return f"{unit} hides."
        case actions.Reveal():
            return f"{unit} comes out of hiding."


def _move_text(step: Step, called: Called) -> str:
    action = step.action
    assert isinstance(action, actions.Move | actions.Run | actions.Charge)
    whom = f" {called(action.target)}" if isinstance(action, actions.Charge) else ""
    way = f"from {tile_text(step.all_of(Moved)[0].start)} to {tile_text(action.to)}"
    found = "".join(f" It finds {called(each.unit)} hiding." for each in step.all_of(Found))
    return f"{called(action.unit)} {action.kind}s{whom} {way}.{found}"


def weapon_words(weapon: str, catalog: Catalog) -> str:
    return catalog.weapons[weapon].label or weapon.replace("_", " ")


def with_weapon(weapon: str | None, catalog: Catalog) -> str:
    return f" with {weapon_words(weapon, catalog)}" if weapon else ""


def _exchange_text(step: Step, attack: actions.Attack, catalog: Catalog, called: Called) -> str:
    text = f"{called(attack.unit)} attacks {called(attack.target)}"
    text += with_weapon(attack.weapon, catalog)
    reply = next((each for each in step.all_of(Struck) if each.unit == attack.target), None)
    if reply and reply.weapon:
        text += f", and meets its {weapon_words(reply.weapon, catalog)}"
    return f"{text}."


def strikes_text(
    strike: Struck,
    results: list[list[Impact]],
    catalog: Catalog,
    called: Called,
    names_target: bool = False,
) -> str:
    """Of one unit's strikes in a row: their damage, and then whatever else they did."""
    by_strike = [[each for each in own if each.effect == "deal_damage"] for own in results]
    hits = [*chain(*by_strike)]
    amounts = [sum(each.amount + each.absorbed for each in own) for own in by_strike]
    text = called(strike.unit)
    if strike.is_free:
        text += f" makes a free strike{with_weapon(strike.weapon, catalog)} and"
    elif len(results) > 1:
        text += f" strikes {len(results)} times and"
    text += f" deals {_amounts_text(amounts)}"
    if names_target:
        text += f" to {called(strike.target)}"
    if absorbed := sum(each.absorbed for each in hits):
        text += f", {absorbed} of it to a shield"
    if hits and hits[-1].defeats:
        text += f", which defeats {'it' if names_target else called(strike.target)}"
    elif hits:
        text += f" ({hits[-1].unit.health - hits[-1].amount} left)"
    others = _summed(
        each for each in worth_telling(chain(*results)) if each.effect != "deal_damage"
    )
    return f"{text}; {impacts_text(others, called)}." if others else f"{text}."


def _amounts_text(amounts: list[int]) -> str:
    if not any(amounts):
        return "no damage"
    if len(amounts) <= MOST_STRIKES_LISTED:
        return listed(amounts)
    counts = sorted(Counter(filter(None, amounts)).items(), reverse=True)
    if max(amounts) == sum(amounts):
        hits = "one hit"
    elif len(counts) > MOST_STRIKES_LISTED:
        hits = f"{sum(n for _, n in counts)} hits of {counts[-1][0]} to {counts[0][0]}"
    else:
        hits = listed(f"{counted(n, 'hit')} of {amount}" for amount, n in counts)
    return f"{sum(amounts)}, in {hits}"


def _summed(impacts: Iterable[Impact]) -> list[Impact]:
    """For each unit, the health that scripts gave, and that which they took."""
    totals: dict[object, Impact] = {}
    for each in impacts:
        earlier = totals.get(key := (each.unit.id, each.effect, each.stat))
        if earlier:
            before = each.unit._with(health=each.unit.health + earlier.amount)
            totals[key] = each._replace(unit=before, amount=earlier.amount + each.amount)
        else:
            totals[key] = each
    return [*totals.values()]


def worth_telling(results: Iterable[Impact], hidden: Container[str] = ()) -> list[Impact]:
    """Each stat that scripts set is there once, as it ends, if it changed and its unit lives."""
    impacts = [*results]
    fallen = {each.unit.id for each in impacts if each.defeats}
    told: dict[object, Impact] = {}
    for position, each in enumerate(impacts):
        if not each.stat:
            told[position] = each
        elif each.unit.id not in fallen and each.stat not in hidden:
            first = told.get(key := (each.unit.id, each.stat), each)
            told[key] = first._replace(amount=each.amount)
    return [each for each in told.values() if not each.stat or each.amount != _was(each, each.stat)]


def _was(impact: Impact, stat: str) -> object:
    unit = impact.unit
    built_in = {"attack": unit.attack + unit.bonus, "defense": unit.defense, "speed": unit.speed}
    return {**built_in, **unit.stats}[stat]


def impacts_text(results: Iterable[Impact], called: Called = str) -> str:
    by_unit: dict[str, list[str]] = {}
    for each in worth_telling(results):
        by_unit.setdefault(each.unit.id, []).append(_impact_text(each))
    told = (f"{called(unit)} {listed(own)}" for unit, own in by_unit.items())
    return "; ".join(told) or "it reaches nobody"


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


def _impact_text(impact: Impact) -> str:
    amount, duration = impact.amount, for_turns(impact.turns)
    match impact.effect:
        case _ if impact.is_damage:
            return _damage_text(impact)
        case _ if impact.is_healing:
            return f"regains {amount} health"
        case "push" | "pull" if impact.to is not None:
            moved = f"is {impact.effect}ed to {tile_text(impact.to)}"
            return "does not budge" if impact.to == impact.unit.at else moved
        case "script" if impact.stat:
            name = impact.stat.replace("_", " ")
            if isinstance(impact.unit.stats.get(impact.stat), bool):
                return f"gains '{name}'" if amount else f"loses '{name}'"
            return f"now has {name} {amount}"
        case "apply_buff":
            return f"gets +{amount} attack"
        case "shield":
            return f"gets a shield of {amount}{duration}"
        case "poison":
            return f"will take {amount} poison damage a turn{duration}"
        case "regenerate":
            return f"will regain {amount} health a turn{duration}"
        case "change_attack" | "change_defense" | "change_speed":
            return f"gets {amount:+} {impact.effect.removeprefix('change_')}{duration}"
    raise NotImplementedError(f"The log has no words for the effect {impact.effect}.")


def _damage_text(impact: Impact) -> str:
    if impact.absorbed and not impact.amount:
        return (
            f"loses {impact.absorbed} of its shield ({impact.unit.shield - impact.absorbed} left)"
        )
    shield = f"loses its shield of {impact.absorbed}, " if impact.absorbed else ""
    kind = {"pierce": "piercing ", "poison": "poison "}.get(impact.effect, "")
    rest = "and is defeated" if impact.defeats else f"({impact.unit.health - impact.amount} left)"
    return f"{shield}takes {impact.amount} {kind}damage {rest}"
