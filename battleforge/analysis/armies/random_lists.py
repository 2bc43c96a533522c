"""Valid lists drawn at random, which fit the maps that they are to fight on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from battleforge.armies.model.catalog import ArmyCatalog, DetachmentType, Group, name_of
from battleforge.armies.model.lists import ArmyList
from battleforge.armies.model.selections import Selection
from battleforge.armies.rules.costing import unit_points
from battleforge.armies.rules.deployment import Force, zone_size
from battleforge.armies.wording import CANNOT_FIGHT
from battleforge.core.errors import UsageError
from battleforge.core.model.file_model import Data
from battleforge.core.text.words import counted, listed
from battleforge.tactics.model.scenario import Scenario

# If every list cost the same, the fights could not show what a point is worth.
LEAST_SPENT = 0.7
MOST_FAILURES = 2_000  # in a row
MOST_REPEATS = 8
MOST_MISSES = 12  # purchases in a row that do not fit, after which a list is finished


@dataclass
class _Detachment:
    type: str
    kind: DetachmentType
    units: list[Selection] = field(default_factory=list)
    filled: Counter[str] = field(default_factory=Counter)


class ListSampler:
    """It buys what a list must have, and then whatever fits a budget. The validator judges it."""

    def __init__(
        self, catalog: ArmyCatalog, maps: Sequence[Scenario], points_limit: int, seed: int
    ) -> None:
        self._catalog, self._rng = catalog, Random(seed)
        self._blank = catalog.new_list("A random list", points_limit)
        team_size = catalog.tactics_catalog.rules.team_size[1]
        tiles, self._tightest = min(
            (zone_size(each, team), f"the zone of team {team} in {each.id}")
            for each in maps
            for team in each.teams
        )
        self._most_models = min(tiles, team_size)
        if team_size <= tiles:
            self._tightest = "a team"
        self._seen: set[object] = set()

    def draw(self) -> Force:
        """One that it has not drawn before, unless the catalog seems to have no more."""
        for _ in range(MOST_REPEATS):
            force = self._valid()
            purchases = Counter(
                (unit.unit, unit.models, frozenset(unit.options.items()))
                for unit in force.selections
            )
            if (key := frozenset(purchases.items())) not in self._seen:
                break
        self._seen.add(key)
        return force

    def restrictions(self, forces: Sequence[Force]) -> Iterator[str]:
        """What kept these lists from buying things, other than the points."""
        catalog = self._catalog
        is_zone = self._most_models < catalog.tactics_catalog.rules.team_size[1]
        if is_zone and any(force.models == self._most_models for force in forces):
            yield (
                f"No list had more than {counted(self._most_models, 'model')}, which is all that "
                f"{self._tightest} holds. To price larger armies, leave that map out."
            )
        units = catalog.units.items()
        if barred := [name_of(k, unit) for k, unit in units if not unit.slot_in(catalog.slots)]:
            yield f"No detachment has a slot for {listed(barred, 'or')}. Add one, to get a price."

    def _valid(self) -> Force:
        failures: Counter[str] = Counter()
        examples: dict[str, str] = {}
        for _ in range(MOST_FAILURES):
            army = self._attempt()
            if (fault := self._fault(army)) is None:
                return Force(army, self._catalog)
            failures[fault[0]] += 1
            examples[fault[0]] = fault[1]
        ((usual, _),) = failures.most_common(1)
        raise UsageError(
            f"fair_points found no list for {self._catalog.edition} in {MOST_FAILURES:,} tries at "
            f"{counted(self._blank.points_limit, 'point')}. The usual trouble: {examples[usual]} "
            "Try another points_limit, or other maps."
        )

    def _attempt(self) -> ArmyList:
        rng, catalog = self._rng, self._catalog
        budget = rng.uniform(LEAST_SPENT, 1) * self._blank.points_limit
        detachments = self._detachments()
        # The chance of taking the least of each thing: a tight limit may leave room for no extras.
        min_chance = rng.choice((0, 0, rng.random()))
        for each in detachments:
            for slot, (least, _) in each.kind.slots.items():
                fitting = [
                    k for k, u in catalog.units.items() if u.slot_in(each.kind.slots) == slot
                ]
                for _ in range(least if fitting else 0):
                    each.units.append(self._selection(rng.choice(fitting), min_chance))
                    each.filled[slot] += 1
        bought = [unit for each in detachments for unit in each.units]
        budget -= sum(unit_points(unit, catalog) for unit in bought)
        spare_models, misses = self._most_models - sum(unit.models for unit in bought), 0
        while misses < MOST_MISSES and (offers := self._offers(detachments)):
            holder, slot, key = rng.choice(offers)
            unit = self._selection(key, min_chance)
            if (points := unit_points(unit, catalog)) > budget or unit.models > spare_models:
                misses += 1
                continue
            holder.units.append(unit)
            holder.filled[slot] += 1
            budget, spare_models, misses = budget - points, spare_models - unit.models, 0
        for each in detachments:  # the order says who stands where
            rng.shuffle(each.units)
        return self._blank._with(
            detachments=[{"type": d.type, "units": d.units} for d in detachments]
        )

    def _detachments(self) -> list[_Detachment]:
        least, most = self._catalog.detachments
        # Each needs a model, more or less, so that a great many would never fit.
        wanted = self._rng.randint(max(least, 1), max(least, 1, min(most, self._most_models)))
        chosen: list[_Detachment] = []
        for _ in range(wanted):
            taken = Counter(each.type for each in chosen)
            types = self._catalog.detachment_types.items()
            if free := [(k, kind) for k, kind in types if kind.max is None or taken[k] < kind.max]:
                chosen.append(_Detachment(*self._rng.choice(free)))
        return chosen

    def _offers(self, detachments: list[_Detachment]) -> list[tuple[_Detachment, str, str]]:
        """Each unit that has a free slot, and that no count forbids."""
        return [
            (each, slot, key)
            for each in detachments
            for full in [self._used_up(each, detachments)]
            for key, unit in self._catalog.units.items()
            if (slot := unit.slot_in(each.kind.slots)) and key not in full
            if each.filled[slot] < each.kind.slots[slot][1]
        ]

    def _used_up(self, holder: _Detachment, detachments: list[_Detachment]) -> set[str]:
        full: set[str] = set()
        for rule in self._catalog.constraints:
            if rule.kind == "count" and rule.max is not None:
                units = self._catalog.units.items()
                keys = {
                    k for k, unit in units if k == rule.unit or rule.category in unit.categories
                }
                scope = detachments if rule.scope == "army" else [holder]
                if sum(unit.unit in keys for each in scope for unit in each.units) >= rule.max:
                    full |= keys
        return full

    def _selection(self, key: str, min_chance: float) -> Selection:
        unit = self._catalog.units[key]
        least, most = unit.models
        models = self._between(least, max(least, min(most, self._most_models)), min_chance)
        options: Data = {}
        for group in unit.groups.values():
            options |= self._options(group, min_chance)
        return Selection.model_validate({"unit": key, "models": models, "options": options})

    def _options(self, group: Group, min_chance: float) -> Counter[str]:
        offered = [key for key, option in group.options.items() for _ in range(option.max)]
        least, most = group.choose or (0, len(offered))
        count = self._between(least, min(most, len(offered)), min_chance)
        return Counter(self._rng.sample(offered, count))

    def _between(self, least: int, most: int, min_chance: float) -> int:
        return least if self._rng.random() < min_chance else self._rng.randint(least, most)

    def _fault(self, army: ArmyList) -> tuple[str, str] | None:
        """The kind of trouble that a list has, if any, and a sentence on it."""
        models = army._models
        for broken in army.validate():
            return broken.rule, broken.message
        has = f"{army.name} has {counted(models, 'model')}"
        if models > self._most_models:
            return "crowded", f"{has}, but {self._tightest} holds {self._most_models}."
        if (total := army.cost().total) < LEAST_SPENT * army.points_limit:
            return "cheap", (
                f"{has} and costs only {total:,}, which is under {LEAST_SPENT:.0%} of the limit. "
                f"There is room for {self._most_models} in {self._tightest}."
            )
        for warning in army.warnings():
            if warning.rule in CANNOT_FIGHT:
                return warning.rule, warning.message
        return None
