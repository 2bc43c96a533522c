"""A run's floors and its end in words."""

from collections import Counter
from collections.abc import Iterable

from battleforge.cards.model.encounter import HERO, Encounter
from battleforge.cards.model.run import CardRun, Floor
from battleforge.cards.rules.run_match import RunMatch
from battleforge.cards.text.descriptions import TIMES, outcome_text
from battleforge.cards.text.readings import Reader
from battleforge.cards.text.sentences import lower_first
from battleforge.core.text.words import counted, listed


def group_text(group: Iterable[str], design: Encounter) -> str:
    names = Counter(Reader(design).name("enemies", enemy) for enemy in group)
    return listed(
        name if copies == 1 else f"{name} {TIMES}{copies}" for name, copies in names.items()
    )


def floor_text(design: CardRun, floor: Floor) -> str:
    """What it may hold."""
    if floor.kind == "rest":
        return f"Rest for {floor.rest}% of full health, or upgrade a card."
    if floor.kind == "remove":
        return f"Remove up to {counted(floor.remove or 0, 'card')}."
    groups = dict.fromkeys(design.pools.get(floor.fight or "", ()))
    foes = "; or ".join(group_text(group, design.encounter) for group in groups)
    return f"A fight against {foes or 'nobody'}." + " A win gives a relic." * floor.relic


def visit_text(run: RunMatch, number: int) -> str:
    """What happened on a floor, or else what it may hold."""
    floor, design = run.design.floors[number - 1], run.design.encounter
    if number > run.floor or (number == run.floor and floor.kind != "fight" and not run.is_over):
        return f"Floor {number}: {lower_first(floor_text(run.design, floor))}"
    visit, name = run.visits[number - 1], Reader(design).name
    parts = [f"health {visit.health_before} to {visit.health}"]
    if visit.group:
        parts.insert(
            0, f"{counted(visit.rounds, 'round')} against {group_text(visit.group, design)}"
        )
    if visit.relic:
        parts.append(f"gained {name('relics', visit.relic)}")
    if visit.cards:
        verb = {"fight": "took", "rest": "upgraded", "remove": "removed"}[floor.kind]
        parts.append(f"{verb} {listed(name('cards', card) for card in visit.cards)}")
    return f"Floor {number}: {'; '.join(parts)}."


def ending_text(run: RunMatch) -> str:
    floors = len(run.design.floors)
    if run.winner == HERO or run.fight is None:
        hero = run.design.encounter._rulebook.hero_name
        return f"{hero} finishes {counted(floors, 'floor')}, with {run.health} health left."
    return f"Floor {run.floor} of {floors}: {outcome_text(run.fight)}"
