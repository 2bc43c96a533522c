"""A `[combat]` to start from, for a table whose game has rules of its own."""

from collections.abc import Iterator
from textwrap import wrap

from battleforge.core.model.file_model import Data
from battleforge.core.text.words import listed
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.own_rules import Combat

_STRIKE = "damage = 1"


def ready_for_combat(base: Catalog) -> Catalog:
    """Without the units and weapons that were made for other rules."""
    data = base.to_data()
    data |= {"archetypes": {}, "weapons": {}, "combat": {"strike": _STRIKE}}
    data["rules"]["skirmish"] = False
    return Catalog.from_data(data, base.id)


def with_first_strike(data: Data) -> Data:
    """Its comments list what the table gave. Only the abilities that a unit has are kept."""
    stats = data.get("stats", {})
    others = [key for key in Combat.model_fields if key not in ("strike", "notes")]
    sentences = [
        "Write one strike here, as in: if chance(75): damage = 2d6",
        f"unit and target have {', '.join([*STATS, *stats.get('unit', ())])}.",
        *[f"weapon has {', '.join(stats.get('weapon', ()))}."] * bool(stats.get("weapon")),
        f"[combat] also takes the keys {listed(others)}.",
    ]
    comments = [f"# {line}\n" for sentence in sentences for line in wrap(sentence, 90)]
    used = {name for each in data["archetypes"].values() for name in each.get("abilities", ())}
    abilities = {name: each for name, each in data["abilities"].items() if name in used}
    return data | {"abilities": abilities, "combat": {"strike": f"{''.join(comments)}{_STRIKE}\n"}}


def combat_notes(base: Catalog) -> Iterator[str]:
    if left_out := [*base.archetypes, *base.weapons]:
        yield f"Left out {base.id}'s {listed(left_out)}, which were made for other rules."
    yield (
        "Next, write your rules under [combat]. Until you do, a unit reaches only its neighbours, "
        "and every strike deals 1."
    )
