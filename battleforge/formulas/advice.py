"""What to say of a name or a value that is wrong where it stands."""

import re
from collections.abc import Collection, Iterable

from battleforge.core.text.words import MOST_CHOICES, listed, nearest, with_article
from battleforge.formulas import vocabulary
from battleforge.formulas.tables import Row
from battleforge.formulas.vocabulary import DICE, FUNCTIONS, TRUTHS, Place, Type, Vocabulary

DIVISION = (
    "`/` could give a fraction. Write `a // b` to round down, or put the whole division in "
    "`floor(a / b)`, `ceil(a / b)` or `round(a / b)`."
)
MANY_DICE = " To roll many dice, write `d(count, sides)` or `successes(count, sides, need)`."
MISSING_SIGN = "a sign is missing before the bracket. Write `*` to multiply."

_FROM_SPREADSHEETS = {
    "if": "`a if test else b`",
    "and": "`a and b`",
    "or": "`a or b`",
    "not": "`not a`",
    "int": "`floor(a / b)`",
    "trunc": "`floor(a / b)`",
    "rounddown": "`floor(a / b)`",
    "quotient": "`a // b`",
    "roundup": "`ceil(a / b)`",
    "ceiling": "`ceil(a / b)`",
    "mod": "`a % b`",
    "average": "`round((a + b) / 2)`",
    "clamp": "`max(least, min(most, a))`",
    "len": "`sum(1 for u in friends)`",
    "count": "`sum(1 for u in friends)`",
    "countif": "`sum(1 for u in friends if test)`",
    **dict.fromkeys(("rand", "random"), "`chance(percent)`"),
    **dict.fromkeys(("randbetween", "randint"), "dice: `least - 1 + d(1, most - least + 1)`"),
    "roll": "dice, such as `d6` or `d(count, sides)`",
    **dict.fromkeys(("vlookup", "hlookup", "xlookup", "index"), "`table[row][column]`"),
}
_OTHER_WORDS_FOR = {
    **dict.fromkeys(("attacker", "self", "me", "caster", "striker"), "unit"),
    **dict.fromkeys(("defender", "enemy", "foe", "victim"), "target"),
    **dict.fromkeys(("hp", "life"), "health"),
    **dict.fromkeys(("max_health", "max_hp", "maxhp"), "full_health"),
    **dict.fromkeys(("dmg", "result"), "damage"),
    "allies": "friends",
    "turn": "round",
    "name": "id",
}


def closest(name: str, choices: Collection[str]) -> str | None:
    other = _OTHER_WORDS_FOR.get(name.casefold())
    return other if other in choices else nearest(name, choices)


def unknown_name(name: str, known: Iterable[str], place: Place, words: Vocabulary) -> str:
    if name in words.slips:
        return words.slips[name]
    choices = [*known, *words.tables, *TRUTHS]
    owners = [
        f"`{owner}.{name}`"
        for owner, entry in place.names.items()
        if isinstance(entry, vocabulary.Entry)
        if name in words.kinds[entry.kind].stats
    ]
    if owners:
        return f"say whose `{name}` this is: {listed(owners, 'or')}."
    if name in words.names:
        offered = listed((f"`{each}`" for each in place.names), most=len(place.names))
        return f"`{name}` is not on offer here. This place has {offered}."
    if name in FUNCTIONS:
        return f"`{name}` is a function. Write {FUNCTIONS[name]}."
    if name in words.words():
        return f"`{name}` is a word, so it needs quotes: '{name}'."
    if re.fullmatch(rf"{DICE.pattern}[kK][hlHL]?[0-9]*", name):
        return "a roll keeps all its dice. Roll each on its own, as in `max(d20, d20)`."
    if name[0].isdigit():
        return f"`{name}` is not a number, dice or a name. Write `2 * a` to multiply, or `2d6`."
    if close := closest(name, choices[: -len(TRUTHS) // 2]):
        return f"there is no `{name}`. Did you mean `{close}`?"
    offered = listed((f"`{each}`" for each in (*place.names, *words.tables)), most=MOST_CHOICES)
    return f"there is no `{name}`. Add it to [tables], or use {offered.replace(' and ', ' or ')}."


def unknown_function(name: str) -> str:
    if way := _FROM_SPREADSHEETS.get(name.casefold()):
        return f"there is no function `{name}`. Write {way}."
    if close := nearest(name, FUNCTIONS):
        return f"there is no function `{name}`. Did you mean `{FUNCTIONS[close]}`?"
    return f"there is no function `{name}`. The functions are {', '.join(FUNCTIONS)}."


def unknown_stat(owner: str, kind: str, name: str, words: Vocabulary) -> str:
    if slip := words.slips.get(f"{kind}.{name}"):
        return slip
    stats = words.kinds[kind].stats
    for key, each in stats.items():
        if isinstance(each, vocabulary.Entry) and name in words.kinds[each.kind].stats:
            return f"{with_article(kind)} has no `{name}`. Did you mean `{owner}.{key}.{name}`?"
    if close := closest(name, stats):
        return f"{with_article(kind)} has no `{name}`. Did you mean `{close}`?"
    advice = f"Declare it under [stats.{kind}], or use {listed(stats, 'or')}."
    return f"{with_article(kind)} has no `{name}`. {advice}"


def unknown_word(word: str, whose: str, known: Collection[str]) -> str:
    if close := nearest(word, known):
        return f"no entry has '{word}' as {whose}. Did you mean '{close}'?"
    others = listed((f"'{each}'" for each in sorted(known) if each), "or")
    advice = f"Give it to one, or use {others}." if others else "Give it to one."
    return f"no entry has '{word}' as {whose}. {advice}"


def noun(kind: Type) -> str:
    match kind:
        case vocabulary.Number():
            return "a number"
        case vocabulary.Word():
            return "a word"
        case vocabulary.Words():
            return "a list of words"
        case vocabulary.Entry():
            return "a unit" if kind.kind == "unit" else with_article(kind.kind)
        case vocabulary.Group():
            return "a group"


def not_a_number(written: str, kind: Type, words: Vocabulary) -> str:
    match kind:
        case vocabulary.Entry():
            stats = words.kinds[kind.kind].stats
            numbers = (key for key, each in stats.items() if isinstance(each, vocabulary.Number))
            advice = f"Name one of its stats, as in `{written}.{next(numbers, 'id')}`."
        case vocabulary.Words():
            advice = f"Test it, as in `'{min(kind.known, default='word')}' in {written}`."
        case vocabulary.Word() if written[0] in "'\"":
            advice = "Remove the quotes, or compare it with a stat that is a word."
        case vocabulary.Word() if any(map(DICE.match, kind.possible)):
            advice = "A stat holds no dice. Give it as two numbers, and write `d(count, sides)`."
        case vocabulary.Word():
            example = min(kind.possible, default="word")
            advice = f"Test it, as in `{written} == '{example}'`, or look it up in a table."
        case _:
            advice = f"Count it, as in `sum(1 for u in {written})`."
    return f"`{written}` is {noun(kind)}, but a number is needed here. {advice}"


def unlike(one: str, its_type: Type, other: str, other_type: Type) -> str:
    problem = f"`{one}` is {noun(its_type)}, and `{other}` is {noun(other_type)}."
    if isinstance(its_type, vocabulary.Words):
        return f"{problem} Write `'word' in {one}`, or `overlap(a, b)`."
    if isinstance(its_type, vocabulary.Entry):
        return f"{problem} Compare one of its stats, such as `{one}.id`."
    return f"{problem} Compare a word with a word in quotes, and a number with a number."


def wrong_key(row: Row, found: Type) -> str:
    if isinstance(row.table, tuple):
        return f"`{row.path}` is a list, so its key is a number from 0, not {noun(found)}."
    advice_for = {
        vocabulary.Number: "To look up by number, write the table as a list.",
        vocabulary.Words: "Use a stat that is one word.",
    }
    fix = advice_for.get(type(found), "Name one of its stats that is a word.")
    return f"the keys of `{row.path}` are words, and this is {noun(found)}. {fix}"
