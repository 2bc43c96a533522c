from random import Random

import pytest

from battleforge.formulas.evaluation import run
from battleforge.formulas.scripts import checked
from battleforge.formulas.vocabulary import Place
from tests.formulas.scene import FORMULA, NAMES, SCRIPT, WORDS, scene, value


def pointed_at(mistake):
    line, pointer = mistake.excerpt().split("\n")
    return line[pointer.index("^") : len(pointer)]


# Each with what is pointed at, and a part of the fix.
FORMULAS = [
    ("unit.helth", "helth", "Did you mean `health`?"),
    ("unit.hp", "hp", "Did you mean `health`?"),
    ("unit.courage", "courage", "Declare it under [stats.unit]"),
    ("attacker.skill", "attacker", "Did you mean `unit`?"),
    ("skill + 1", "skill", "`unit.skill` or `target.skill`"),
    ("weapon.might", "weapon", "not on offer here"),
    ("unit.gait == 'fot'", "'fot'", "Did you mean 'foot'?"),
    ("unit.gait == foot", "foot", "needs quotes: 'foot'"),
    ("'bog' in unit.tags", "'bog'", "Did you mean 'big'?"),
    ("unit.gait + 1", "unit.gait", "a number is needed here"),
    ("unit.tags == 'big'", "'big'", "'word' in unit.tags"),
    ("unit.skill / 2", "unit.skill / 2", "`a // b`"),
    ("floor(1 + unit.skill / 2)", "floor(1 + unit.skill / 2)", "floor((a + b) / 2)"),
    ("unit.skill * 1.5", "1.5", "x * 3 // 2"),
    ("unit.skill * 25%", "25%", "x * 25 // 100"),
    ("=unit.skill", "=", "leave out the `=`"),
    ("IF(unit.flies, 1, 2)", "IF", "`a if test else b`"),
    ("if(unit.flies; 1; 2)", "if", "`a if test else b`"),
    ("MAX(1, 2)", "MAX", "max(a, b)"),
    ("max(1; 2)", ";", "commas"),
    ("ROUNDUP(3 / 2)", "ROUNDUP", "ceil(a / b)"),
    ("unit.skill <> 2", "<>", "`!=`"),
    ("unit.skill = 2", "=", "`==`"),
    ("unit.skill ^ 2", "^", "no powers"),
    ("unit.flies && target.flies", "&&", "`and`"),
    ("unit.flies AND target.flies", "AND", "small letters"),
    ("unit.gait == \u2018foot\u2019", "\u2018", "plain quotes"),
    ("unit.gait == 'foot", "'", "never closed"),
    ("max(1, 2", "(", "Add a `)`"),
    ("2(unit.skill)", "2", "Write `*`"),
    ("1 if unit.flies", "if", "`a if test else b`"),
    ("pace(unit.gait)", "pace", "square brackets"),
    ("chart[unit.gait]", "chart[unit.gait]", "Say which cell"),
    ("pace['wing']", "'wing'", "or use 'foot'."),
    ("day['foot']", "'foot'", "a number from 0"),
    ("sum(d6 for u in friends)", "d6", "no dice are rolled inside"),
    ("sum(any(1 for v in friends) for u in friends)", "(1 for v in friends)", "inside another"),
    ("__import__('os')", "__import__", "no function"),
    ("unit.__class__", "__class__", "has no"),
    (1.5, "1.5", "whole"),
    ("chance(0.35)", "0.35", "Write 35."),
    ("chance(12.5)", "12.5", "`d1000 <= 125`"),
    ("random.randint(1, 3)", "random.randint", "`least - 1 + d(1, most - least + 1)`"),
    ("math.ceil(unit.skill / 2)", "math.ceil", "Write `ceil(a / b)`"),
    ("unit.skill(2)", "unit.skill", "Write `*`"),
    ("max(u.skill for u in friends)", "max(u.skill for u in friends)", "only sum, any and all"),
    ("sum(d6 for i in range(3))", "range(3)", "`d(count, sides)`"),
    ("unit.skill d6", "d6", "`d(count, sides)`"),
    ("4d6kh3", "4d6kh3", "`max(d20, d20)`"),
    ("d6!", "!", "roll += d6"),
]
SCRIPTS = [
    ("damage == 3", "damage == 3", "write `=`"),
    ("d6 + 1", "d6 + 1", "`damage = d6 + 1`"),
    ("if unit.flies = 1: damage = 1", "=", "`==`"),
    ("if unit.flies then damage = 1", "then", "leave out `then`"),
    ("if 1: damage = 1\nelse if 2: damage = 2", "else if", "`elif`"),
    ("if unit.flies:\ndamage = 1", "d", "indented further"),
    ("damage /= 2", "damage /= 2", "`a // b`"),
    ("unit.gait = 'horse'", "gait", "cannot be set"),
    ("unit.full_health = 3", "full_health", "cannot be set"),
    ("while true: damage += 1", "while", "no loops"),
    ("return 3", "return", "`damage = 3`"),
    ("max(1, d6)", "max(1, d6)", "`damage = max(1, d6)`"),
    ("print(damage)", "print", "no function `print`"),
    ("for i in range(3): damage += d6", "for i in range(3): damage += d6", "`d(count, sides)`"),
    ("for u in friends: u.skill = 1", "for u in friends: u.skill = 1", "only `unit` and `target`"),
    ("a, b = d6, d6", "a, b = d6, d6", "a line of its own"),
    ("face = 'flag'", "face = 'flag'", "Let a number stand for each word"),
    ("damage = '3'", "'3'", "Remove the quotes"),
]


@pytest.mark.parametrize(
    ("place", "text", "spot", "fix"),
    [*((FORMULA, *each) for each in FORMULAS), *((SCRIPT, *each) for each in SCRIPTS)],
    ids=[str(each[0]) for each in FORMULAS + SCRIPTS],
)
def test_a_mistake_is_pointed_at_with_its_fix(place, text, spot, fix):
    (mistake,) = checked(text, place, WORDS).mistakes
    assert (mistake.rule, pointed_at(mistake)) == ("bad_formula", spot)
    assert fix in mistake.problem


def test_a_message_gives_the_key_line_and_column_of_each_mistake():
    first, second = checked("x = 'é' == 1\n\ndamage = x + unit.skil", SCRIPT, WORDS).mistakes
    assert (first.line, first.column) == (1, 12)
    assert second.at("combat.strike").message.split("\n") == [
        "combat.strike, line 3, column 19: a unit has no `skil`. Did you mean `skill`?",
        "      damage = x + unit.skil",
        "                        ^^^^",
    ]


def test_a_long_line_is_cut_around_the_place():
    (mistake,) = checked("1 + " * 99 + "oops" + " + 1" * 99, FORMULA, WORDS).mistakes
    assert pointed_at(mistake) == "oops"
    assert len(mistake.excerpt()) < 200


def test_dice_need_a_place_that_rolls():
    (mistake,) = checked("1 + chance(5)", Place(NAMES), WORDS).mistakes
    assert (pointed_at(mistake), mistake.problem[:7]) == ("chance(5)", "no dice")


@pytest.mark.parametrize("name", ["unit", "weapon", "bonus", "d6", "max", "true"])
def test_a_script_cannot_take_a_name_that_means_something(name):
    assert [each.rule for each in checked(f"{name} = 1", SCRIPT, WORDS).mistakes] == [
        "reserved_name"
    ]


def test_a_table_names_each_word_that_it_lacks():
    (mistake,) = checked("gappy[unit.gait]", FORMULA, WORDS).mistakes
    assert mistake.rule == "missing_table_entry"
    assert "tables.gappy has nothing for 'horse'" in mistake.problem


def test_a_name_that_is_never_read_is_a_warning():
    found = checked("dmg = 3", SCRIPT, WORDS)
    assert found.mistakes == ()
    assert "Did you mean `damage`?" in found.warnings[0].problem


def test_long_and_flat_is_not_deep():
    assert value(" + ".join("1" * 900)) == 900
    cases = "".join(f"elif unit.skill == {n}: damage = {n}\n" for n in range(200, 0, -1))
    assert value(f"if false: pass\n{cases}", SCRIPT) == 2


@pytest.mark.parametrize(
    "text",
    [
        " + ".join("1" * 1_100),
        " + ".join("1" * 40_000),
        "(" * 41 + "1" + ")" * 41,
        "-" * 50 + "1",
        "-" * 90_000 + "1",
        "not " * 9_000 + "1",
        "1 if 1 else " * 5_000 + "1",
        "1" * 300_000,
    ],
    ids=lambda text: f"{text[:6]}, {len(text)} long",
)
def test_too_much_is_refused_with_its_limit(text):
    (mistake,) = checked(text, FORMULA, WORDS).mistakes
    assert "2,000 parts" in mistake.problem or "40 deep" in mistake.problem


def test_any_text_is_either_explained_or_runs():
    pieces = [*"()[]{}.,:;=+-*/%<>!'\"#\\\n\t\0é騎\u0301\u2028", "\n  ", "==", "//", "+=", "1", "0"]
    pieces += ["unit", "target", "friends", "damage", "u", "health", "gait", "tags", "day", "chart"]
    pieces += [
        "if",
        "elif",
        "else",
        "for",
        "in",
        "not",
        "and",
        "sum",
        "d",
        "2d6",
        "floor",
        "'foot'",
    ]
    right = [
        "damage = sum ( u . health for u in friends if u . gait in [ 'foot' ] )",
        "if not 'big' in unit . tags : damage = floor ( 2d6 / day [ 1 ] ) \nelse : damage += 1",
        "target . health -= chart [ unit . gait ] . horse if d ( 1 , 2 ) == 1 else - 1",
    ]
    rng, refused = Random(0), 0
    for number in range(4_000):
        words = rng.choice(right).split(" ")[2 * (number % 2) :]
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(words))
            words[at : at + rng.randint(0, 2)] = rng.sample(pieces, rng.randint(0, 2))
        text = rng.choice([" ", " ", ""]).join(words)
        found = checked(text, (SCRIPT, FORMULA)[number % 2], WORDS)
        for mistake in found.mistakes:
            assert mistake.line_text == text.split("\n")[mistake.line - 1]
            assert 1 <= mistake.column <= len(mistake.line_text) + 1
            assert "^" in mistake.at("key").message
        assert isinstance(run(found.program, scene()), int)
        refused += bool(found.mistakes)
    assert 2_000 < refused < 3_950
