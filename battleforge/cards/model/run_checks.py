"""The violations and warnings of a run."""

from battleforge.cards.model.limits import MAX_FLOORS, MAX_NUMBER, MAX_REMOVALS
from battleforge.cards.model.run import FLOOR_KINDS, CardRun, Floor
from battleforge.cards.model.validation import group_violations, relic_violations
from battleforge.core.model.checks import Violations, fault_at, known, within
from battleforge.core.model.targets import target_violations, target_warnings
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed


@supplies(CardRun._find_violations)
def run_violations(run: CardRun) -> Violations:
    encounter = run.encounter
    yield from encounter.validate()
    yield from target_violations(run.targets, run.metrics)
    if not 1 <= len(run.floors) <= MAX_FLOORS:
        problem = f"has {counted(len(run.floors), 'floor')}. Give it from 1 to {MAX_FLOORS}."
        yield fault_at("out_of_range", "floors", problem, value=len(run.floors))
    for position, floor in enumerate(run.floors):
        yield from _floor(f"floors.{position}", floor, run)
    for name, pool in run.pools.items():
        if not pool:
            problem = 'is empty. Give it a group of enemies, as in [["rat", "rat"]].'
            yield fault_at("out_of_range", f"pools.{name}", problem)
        for position, group in enumerate(pool):
            yield from group_violations(f"pools.{name}.{position}", group, encounter)
    for card, weight in run.rewards.items():
        yield from known("rewards", card, encounter.cards, "card")
        yield from within(f"rewards.{card}", weight, 0, MAX_NUMBER)
    yield from relic_violations("relics", run.relics, encounter)


def _floor(path: str, floor: Floor, run: CardRun) -> Violations:
    if len(floor.kinds) != 1:
        found = listed(floor.kinds) or "nothing to do"
        problem = f"has {found}. Give it just one of {listed(FLOOR_KINDS, 'or')}."
        yield fault_at("floor_mismatch", path, problem)
    elif floor.relic and floor.kind != "fight":
        problem = "is set, but only a fight gives a relic. Remove it."
        yield fault_at("floor_mismatch", f"{path}.relic", problem)
    yield from known(f"{path}.fight", floor.fight, run.pools, "pool")
    yield from within(f"{path}.rest", floor.rest, 0, 100)
    yield from within(f"{path}.remove", floor.remove, 1, MAX_REMOVALS)


@supplies(CardRun._find_warnings)
def run_warnings(run: CardRun) -> Violations:
    encounter, fights = run.encounter, sum(floor.kind == "fight" for floor in run.floors)
    # A run takes neither the encounter's targets nor its starting deck as it stays.
    yield from (
        each
        for each in encounter.warnings()
        if each.rule not in ("impossible_target", "cannot_win")
    )
    last = len(run.floors), f"the run has {counted(len(run.floors), 'floor')}"
    yield from target_warnings(run.targets, run.team_ids, fights * encounter.max_rounds, floor=last)
    for name in run.pools:
        if all(floor.fight != name for floor in run.floors):
            yield fault_at("never_used", f"pools.{name}", "is on no floor. Add one, or remove it.")
    giving = [position for position, floor in enumerate(run.floors[:-1]) if floor.relic]
    hero = encounter.heroes.get(encounter.hero)
    new = {*run.relics} - {*(hero.relics if hero else ())}
    if new and not giving:
        problem = "are never given. Set `relic = true` on a fight before the last floor."
        yield fault_at("never_used", "relics", problem)
    for position in giving[len(new) :]:
        problem = "gives nothing, since the hero has every relic by then. Add one to `relics`."
        yield fault_at("no_effect", f"floors.{position}.relic", problem)
    if run._offered and all(floor.kind != "fight" for floor in run.floors[:-1]):
        problem = "are never offered. Put a fight before the last floor."
        yield fault_at("never_used", "rewards", problem)
