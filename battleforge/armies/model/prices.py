"""A catalog's prices as one flat list. A list's cost is each price times how often it is paid."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from battleforge.armies.model.catalog import ArmyCatalog, Unit, name_of
from battleforge.armies.model.selections import Selection
from battleforge.core.model.fields import KeyPath, dotted
from battleforge.core.text.words import counted


class Price(NamedTuple):
    path: KeyPath
    points: int
    unit: str
    unit_name: str
    item: str  # what it buys, within the unit
    option: str | None = None

    @property
    def key(self) -> str:
        """Its tweak path."""
        return dotted(self.path)

    @property
    def is_base(self) -> bool:
        return self.path[2] == "points"

    def times_paid(self, unit: Unit, selection: Selection) -> int:
        """By a selection of its own unit."""
        if self.option is None:
            return 1 if self.is_base else unit.extra_models(selection.models)
        each = unit.options[self.option].times_paid(selection.models)
        return each * selection.options.get(self.option, 0)


def prices(catalog: ArmyCatalog) -> Iterator[Price]:
    for key, unit in catalog.units.items():
        start, name, (fewest, most) = ("units", key), name_of(key, unit), unit.models
        first = "" if most == 1 else counted(fewest, "model")
        yield Price((*start, "points"), unit.points, key, name, first)
        if most > fewest:
            path = (*start, "points_per_model")
            yield Price(path, unit.points_per_model, key, name, "extra model")
        for group_key, group in unit.groups.items():
            for option_key, option in group.options.items():
                item = name_of(option_key, option) + " (per model)" * option.per_model
                if option.equips is not None and option.equips < most and not option.per_model:
                    item += f" (for {counted(option.equips, 'model')})"
                where = (*start, "groups", group_key, "options", option_key, "points")
                yield Price(where, option.points, key, name, item, option_key)


def labels(entries: list[Price]) -> list[str]:
    """`Rangers: Bows (per model)`. Where two would read alike, each has its path instead."""
    plain = [f"{each.unit_name}: {each.item}" if each.item else each.unit_name for each in entries]
    uses = Counter(plain)
    return [text if uses[text] == 1 else e.key for text, e in zip(plain, entries, strict=True)]
