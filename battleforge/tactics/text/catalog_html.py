"""A catalog as a notebook shows it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from textwrap import dedent

from battleforge.core.model.own_stats import OwnValue
from battleforge.core.supplied import supplies
from battleforge.formulas.scripts import as_text
from battleforge.formulas.tables import inner, looked_up
from battleforge.formulas.vocabulary import DEFAULT, Table
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import Bounds
from battleforge.tactics.model.programs import COMBAT_PLACES
from battleforge.tactics.text.descriptions import shown_stats, terrain_text
from battleforge.tactics.text.effect_text import ability_text, scripts_code, weapon_text

_PLAIN, _CODE = "text-align:left", ";font-family:monospace;white-space:pre-wrap"

# The rules of the battlefield that a catalog may choose in place of the usual ones.
_CHOICES = {
    "diagonal": "squares with 8 neighbours",
    "hex": "hexes with flat tops",
    "hex_rows": "hexes with pointed tops",
    "move_then_act": "one move, and then one attack or ability",
    "move_and_act": "one move and one attack or ability, in either order",
    "alternate": "the teams take turns, with one unit each",
    "initiative": "one unit at a time, by initiative",
}


@supplies(Catalog._repr_html_)
def catalog_html(catalog: Catalog) -> str:
    abilities = [
        [name, catalog.ability_label(name), ability_text(ability)]
        for name, ability in catalog.abilities.items()
    ]
    terrain = [
        [name, entry.symbol, terrain_text(catalog, entry)]
        for name, entry in catalog.terrain.items()
    ]
    return "".join(
        [
            _archetypes(catalog),
            _table(["ability", "label", "what it does"], abilities),
            _weapons(catalog),
            _table(["terrain", "symbol", "what it does"], terrain),
            _entry_costs(catalog),
            _battlefield(catalog),
            *_own_tables(catalog),
            _formulas(catalog),
        ]
    )


def _archetypes(catalog: Catalog) -> str:
    numbers, declared = shown_stats(catalog), catalog.declared("unit")
    flags = [stat for stat, default in declared.items() if isinstance(default, bool)]
    labels = {"abilities": catalog.ability_label, "weapons": catalog.weapon_label}

    def row(name: str) -> dict[str, str]:
        own, archetype = catalog.own_stats("unit", name), catalog.archetypes[name]
        cells = {stat: _bounds_text(catalog.bounds(name, stat)) for stat in numbers}
        cells |= {k: _value_text(v) for k, v in own.items() if k not in (*numbers, *flags)}
        if flags:  # a column for each would be mostly empty
            cells["true of it"] = ", ".join(stat for stat in flags if own[stat])
        lists = (key for key in labels if getattr(catalog, key))
        return cells | {key: ", ".join(map(labels[key], getattr(archetype, key))) for key in lists}

    return _keyed_table("archetype", {name: row(name) for name in catalog.archetypes})


def _weapons(catalog: Catalog) -> str:
    has_labels = not catalog.combat or any(each.label for each in catalog.weapons.values())

    def row(name: str) -> dict[str, str]:
        cells = {"label": catalog.weapon_label(name)} if has_labels else {}
        cells |= {} if catalog.combat else {"what it does": weapon_text(catalog.weapons[name])}
        return cells | {k: _value_text(v) for k, v in catalog.own_stats("weapon", name).items()}

    return _keyed_table("weapon", {name: row(name) for name in catalog.weapons})


def _entry_costs(catalog: Catalog) -> str:
    """Nothing, if all archetypes pay alike."""
    costs = {name: catalog.entry_costs(name) for name in catalog.archetypes}
    alike: dict[tuple[str, ...], list[str]] = {}
    for name, own in costs.items():
        row = tuple(str(own.get(terrain, "impassable")) for terrain in catalog.terrain)
        alike.setdefault(row, []).append(name)
    rows = [[", ".join(names), *row] for row, names in alike.items()]
    return _table(["cost to enter", *catalog.terrain], rows) if len(rows) > 1 else ""


def _battlefield(catalog: Catalog) -> str:
    rows = {
        "grid": _CHOICES.get(catalog.rules.grid),
        "a unit has": _CHOICES.get(catalog.turn.actions),
        "order of play": _CHOICES.get(catalog.turn.order),
        "a move": "may pass through friends" if catalog.movement.through_friends else None,
    }
    return _table(["battlefield", "rule"], [[key, text] for key, text in rows.items() if text])


def _own_tables(catalog: Catalog) -> Iterator[str]:
    tables = catalog.own_tables.items()
    yield _table(["constant", "value"], [[k, str(v)] for k, v in tables if isinstance(v, int)])
    for name, table in ((name, each) for name, each in tables if not isinstance(each, int)):
        rows = [*_rows(table, ())]
        keys = dict.fromkeys(key for _, row in rows for key, _ in inner(row))
        columns = sorted(keys, key=lambda key: key == DEFAULT) or [DEFAULT]
        cells = [[path, *(_cell_text(row, key) for key in columns)] for path, row in rows]
        yield _table([name, *map(str, columns)], cells)


def _rows(table: Table, path: tuple[object, ...]) -> Iterator[tuple[str, Table]]:
    """The innermost tables, and any number that stands beside tables."""
    if all(isinstance(each, int) for _, each in inner(table)):
        yield ".".join(map(str, path)), table
    else:
        for key, each in inner(table):
            yield from _rows(each, (*path, key))


def _cell_text(row: Table, key: str | int) -> str:
    """A default fills the cells that it stands for."""
    given = isinstance(row, int) or not {key, DEFAULT}.isdisjoint(dict(inner(row)))
    return str(looked_up(row, [key])) if given else ""


def _formulas(catalog: Catalog) -> str:
    def code(written: str | float) -> str:
        return dedent(as_text(written)).strip()

    combat = [[key, code(getattr(catalog.combat, key))] for key in COMBAT_PLACES if catalog.combat]
    field = [[path, code(written)] for path, written in catalog._field_formulas().items()]
    triggers = [[name, each.on, code(each.script)] for name, each in catalog.triggers.items()]
    entries = (*catalog.abilities.items(), *catalog.weapons.items())
    scripts = [[name, lines] for name, entry in entries if (lines := scripts_code(entry))]
    return (
        _table(["combat", "formula"], combat, ends_in_code=True)
        + _table(["battlefield", "formula"], field, ends_in_code=True)
        + _table(["trigger", "on", "script"], triggers, ends_in_code=True)
        + _table(["effect of", "script"], scripts, ends_in_code=True)
    )


def _value_text(value: OwnValue) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    return ", ".join(value) if isinstance(value, tuple) else str(value)


def _bounds_text(bounds: Bounds) -> str:
    if bounds.lowest == bounds.highest:
        return str(bounds.default)
    return f"{bounds.default} ({bounds.lowest} to {bounds.highest})"


def _keyed_table(noun: str, rows: Mapping[str, Mapping[str, str]]) -> str:
    header = [noun, *next(iter(rows.values()), ())]
    return _table(header, [[name, *cells.values()] for name, cells in rows.items()])


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], ends_in_code: bool = False) -> str:
    """Nothing, if it has no rows."""

    def line(tag: str, cells: Iterable[str], last_style: str = "") -> str:
        style = _PLAIN + ";vertical-align:top" * ends_in_code
        styles = [*[style] * (len(header) - 1), style + last_style]
        pairs = zip(styles, map(escape, cells), strict=True)
        inside = "".join(f'<{tag} style="{style}">{text}</{tag}>' for style, text in pairs)
        return f"<tr>{inside}</tr>"

    if not rows:
        return ""
    body = "".join(line("td", row, _CODE * ends_in_code) for row in rows)
    # The classes keep a notebook from reading a designer's $ signs as mathematics.
    return (
        '<table class="tex2jax_ignore mathjax_ignore" style="margin-left:0">'
        f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    )
