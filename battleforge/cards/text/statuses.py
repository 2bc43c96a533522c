"""What a fighter's statuses are, and a line of help for each from the rules that read it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.rules.fighters import Attack
from battleforge.cards.rules.match import Fight, Fighter
from battleforge.cards.rules.narration import stat_name
from battleforge.cards.rules.table import HERO_PLACE, Act, Table
from battleforge.cards.text.descriptions import trigger_text
from battleforge.cards.text.readings import IT, YOU, Reader, does, on_one_line, whose
from battleforge.cards.text.sentences import sentence
from battleforge.core.text.words import listed

TOKENS = ("strength", "vulnerable", "weak")
EXAMPLE = 10  # the size of the hit, or the block, that shows what a status does
_WEAR = {
    ("per_attack", "vulnerable"): "One wears off with each attack taken.",
    ("per_hit", "vulnerable"): "One wears off with each hit taken.",
    ("per_attack", "weak"): "One wears off with each attack made.",
}


class Status(NamedTuple):
    stat: str
    amount: str  # empty for one that is just true

    def __str__(self) -> str:
        return f"{stat_name(self.stat)} {self.amount}".strip()


def statuses(design: Encounter, stats: Mapping[str, Any]) -> list[Status]:
    """Those of a fighter's stats that are not at their defaults."""
    defaults = dict.fromkeys(TOKENS, 0) | dict(design._declared("fighter"))
    return [
        Status(stat, _amount(type(default)(value)))
        for stat, default in defaults.items()
        if (value := stats.get(stat, default)) != default
    ]


def statuses_of(fight: Fight, fighter: Fighter) -> list[Status]:
    return statuses(fight.design, fight._fighters[fighter.place])


def _amount(value: object) -> str:
    if isinstance(value, bool):
        return "" if value else "off"
    return ", ".join(value) or "none" if isinstance(value, tuple) else str(value)


def status_help(fight: Fight, place: int, stat: str) -> str:
    design, who = fight.design, IT if place else YOU
    paths = [
        path.split(".")
        for path, program in design._programs.by_path.items()
        if ("fighter", stat) in program.stats_read or ("unit", stat) in program.stats_set
    ]
    readers = dict.fromkeys((table, key) for table, key, *_ in paths)
    lines = [*_in_combat(fight, place, stat, who)]
    if not lines:  # it may count only together with something else
        keys = (key for table, key in readers if table == "combat")
        keys = (key for key in keys if key != "block" or not place)  # only cards go by it
        lines = [f"combat.{k} reads it: {on_one_line(getattr(design.combat, k))}." for k in keys]
    if design.combat.hit is None:
        lines += filter(None, [_WEAR.get((design.rules.tokens, stat))])
    for table, key in readers:
        if table == "triggers" or (table == "relics" and key in fight.relics and not place):
            lines.append(trigger_text(getattr(design, table)[key], design, who, stat))
    users = [Reader(design).name(*each) for each in readers if each[0] in ("cards", "enemies")]
    if users:
        lines.append(f"It matters to {listed(users)}.")
    return " ".join(lines) or "No rule reads it."


def _in_combat(fight: Fight, place: int, stat: str, who: str) -> Iterator[str]:
    """Each question is put to the rules with this status alone, and then with none."""
    other = Table(fight).usual_act(place).target
    book, value = fight.design._rulebook, fight._fighters[place][stat]

    def hit(unit: int, target: int) -> Callable[[Table], int]:
        return lambda table: Attack(table, unit).damage(EXAMPLE, Act(unit, target))

    def block(table: Table) -> int:
        return table.count(book.block or 0, Act(place, other), value=EXAMPLE)

    def kept(table: Table) -> int:
        table.fighters[place]["block"] = EXAMPLE
        return table.count(book.keep_block or 0, Act(place, other), EXAMPLE)

    questions = {
        f"{whose(who)} hit of {EXAMPLE} deals {{}}": hit(place, other),
        f"a hit of {EXAMPLE} on {who} deals {{}}": hit(other, place),
        f"a card's {EXAMPLE} Block gives {{}}": block if place == HERO_PLACE else lambda _: 0,
        f"of {EXAMPLE} Block, {does(who, 'keep')} {{}} for the next round": kept,
    }
    for words, ask in questions.items():
        answer = ask(_plain_table(fight, place, {stat: value}))
        if answer != ask(_plain_table(fight, place, {})):
            yield sentence(words.format(answer))


def _plain_table(fight: Fight, place: int, stats: dict[str, object]) -> Table:
    table = Table(fight)
    for fighter in table.fighters:
        fighter.update(dict.fromkeys(TOKENS, 0), **fight.design._declared("fighter"))
    table.fighters[place].update(stats)
    return table
