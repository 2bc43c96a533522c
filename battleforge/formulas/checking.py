"""From Python's syntax tree of an expression to ours, with every name and type checked."""

import ast
from collections.abc import Mapping
from typing import Literal, NamedTuple

from battleforge.core.text.words import MAX_DIGITS, listed, spelt_as
from battleforge.formulas import advice, tree
from battleforge.formulas.arithmetic import held
from battleforge.formulas.mistakes import Mistake, MistakeError
from battleforge.formulas.syntax import MOST_DEPTH, MOST_PARTS, TOO_DEEP, TOO_LONG, Source
from battleforge.formulas.tables import Row, cells
from battleforge.formulas.tree import Constant, Node
from battleforge.formulas.vocabulary import (
    DEFAULT,
    DICE,
    FUNCTIONS,
    TRUTHS,
    Entry,
    Group,
    Number,
    Place,
    Type,
    Vocabulary,
    Word,
    Words,
)

OPERATORS: dict[type, tree.Operator] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
}
_COMPARISONS: dict[type, tree.Comparison] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_DIVISIONS: dict[str, tree.Operator] = {"floor": "//", "ceil": "ceil", "round": "round"}
NUMBER = Number()
ZERO, ONE = Constant(0), Constant(1)


class Typed(NamedTuple):
    node: Node
    type: Type


class Checker:
    """For the expressions of one text. A mistake is raised, but for a table that lacks a word."""

    def __init__(self, source: Source, place: Place, words: Vocabulary) -> None:
        self.source, self.place, self.words = source, place, words
        self.names: dict[str, Type] = dict(place.names)
        self.gaps: list[Mistake] = []
        self.parts = self.depth = 0
        self.is_in_loop = False

    def count(self, written: ast.expr | ast.stmt) -> None:
        self.parts += 1
        if self.parts > MOST_PARTS or self.depth > MOST_DEPTH:
            raise self.source.mistake(written, TOO_LONG if self.parts > MOST_PARTS else TOO_DEEP)

    def number(self, written: ast.expr) -> Node:
        node, kind = self.value(written)
        if not isinstance(kind, Number):
            problem = advice.not_a_number(self.source.spelling(written), kind, self.words)
            raise self.source.mistake(written, problem)
        return node

    def value(self, written: ast.expr) -> Typed:
        self.count(written)
        self.depth += 1
        found = self._value(written)
        self.depth -= 1
        return found

    def name_of(self, written: ast.expr) -> str:
        """As it is declared, if it is. It is empty for all but a name."""
        name = self.source.spelling(written) if isinstance(written, ast.Name) else ""
        return spelt_as(name, [*self.names, *self.words.tables])

    def _value(self, written: ast.expr) -> Typed:
        match written:
            case ast.Name() | ast.Attribute() | ast.Subscript() if self._is_lookup(written):
                return Typed(self._lookup(written), NUMBER)
            case ast.Name():
                return self._name(written)
            case ast.Constant(str()):
                return self._quoted(written)
            case ast.Attribute():
                return self.stat(written)
            case ast.BinOp():
                return Typed(self._arithmetic(written), NUMBER)
            case ast.UnaryOp(op=ast.Not()):
                return Typed(_negated(self.number(written.operand)), NUMBER)
            case ast.UnaryOp(op=sign):
                operator: tree.Operator = "-" if isinstance(sign, ast.USub) else "+"
                step = operator, self.number(written.operand)
                return Typed(tree.Arithmetic(ZERO, (step,)), NUMBER)
            case ast.BoolOp():
                operands = tuple(map(self.number, written.values))
                return Typed(tree.Logic(isinstance(written.op, ast.And), operands), NUMBER)
            case ast.Compare():
                return Typed(self._compare(written), NUMBER)
            case ast.IfExp():
                return self._choice(written)
            case ast.Call():
                return Typed(self._call(written), NUMBER)
            case ast.Subscript():
                self.value(written.value)
                problem = "only a table takes [ ]. For a stat, use a dot, as in `unit.health`."
            case ast.GeneratorExp() | ast.ListComp():
                problem = f"a `for` goes inside sum, any or all, as in `{FUNCTIONS['sum']}`."
            case ast.List():
                problem = (
                    "a list goes after `in`, or in `overlap`. To index one, put it in [tables]."
                )
            case ast.Tuple():
                problem = "there are commas here, but one value is needed. Try `max(a, b)` or `+`."
            case _:
                problem = "this is Python that formulas lack."
        raise self.source.mistake(written, problem)

    def _name(self, written: ast.Name) -> Typed:
        name = self.name_of(written)
        if name.isascii() and name.isdigit():
            return Typed(_whole(name), NUMBER)
        if name in TRUTHS:
            return Typed(Constant(TRUTHS[name]), NUMBER)
        if dice := DICE.fullmatch(name):
            roll = self._roll(written, "total", _whole(dice[1] or "1"), _whole(dice[2]))
            return Typed(roll, NUMBER)
        if name == "distance" and name in self.names:
            return Typed(tree.OnBoard("distance", tree.Name("unit"), tree.Name("target")), NUMBER)
        if name in self.names:
            return Typed(tree.Name(name), self.names[name])
        problem = advice.unknown_name(name, self.names, self.place, self.words)
        raise self.source.mistake(written, problem)

    def _quoted(self, written: ast.Constant) -> Typed:
        text = self.source.spelling(written)
        if written.end_lineno != written.lineno or text[-1] != text[0] or text.count(text[0]) > 2:
            raise self.source.mistake(written, "a sign or a comma is missing after this word.")
        known = () if text.isascii() else self.words.words() | self.words.ids()
        word = spelt_as(text[1:-1], known)
        return Typed(Constant(word), Word(frozenset([word]), frozenset([word])))

    def stat(self, written: ast.Attribute) -> Typed:
        (owner, entry), whose = self.value(written.value), self.source.spelling(written.value)
        if not isinstance(entry, Entry):
            problem = f"`{whose}` is {advice.noun(entry)}, which has no stats. Remove the dot."
            raise self.source.mistake(written, problem)
        stats = self.words.kinds[entry.kind].stats
        key = spelt_as(self.source.stat_name(written), stats)
        if key not in stats:
            problem = advice.unknown_stat(whose, entry.kind, key, self.words)
            raise self.source.mistake_in_stat(written, problem)
        return Typed(tree.Stat(owner, entry.kind, key), stats[key])

    def _arithmetic(self, written: ast.expr) -> Node:
        """A long sum is one node, and not a deep one."""
        steps: list[tuple[tree.Operator, ast.expr]] = []
        while isinstance(written, ast.BinOp):
            if type(written.op) not in OPERATORS:
                is_division = isinstance(written.op, ast.Div)
                problem = advice.DIVISION if is_division else "write `<` or `>` once, to compare."
                raise self.source.mistake(written, problem)
            if steps:
                self.count(written)
            steps.append((OPERATORS[type(written.op)], written.right))
            written = written.left
        first = self.number(written)
        return tree.Arithmetic(first, tuple((op, self.number(each)) for op, each in steps[::-1]))

    def _choice(self, written: ast.IfExp) -> Typed:
        one, test, other = self.value(written.body), self.number(written.test), written.orelse
        two = self.value(other)
        if one.type != two.type:
            one, two = self._as_word(one), self._as_word(two)
        match one.type, two.type:
            case Number(), Number():
                kind: Type = NUMBER
            case Word() as a, Word() as b:
                known = None if a.known is None or b.known is None else a.known | b.known
                kind = Word(known, a.possible | b.possible)
            case Words() as a, Words() as b:
                kind = Words(a.known | b.known)
            case Entry() as a, Entry() as b if a == b:
                kind = a
            case _:
                nouns = f"{advice.noun(two.type)}, and the other is {advice.noun(one.type)}"
                raise self.source.mistake(other, f"this half is {nouns}. Make both numbers.")
        return Typed(tree.Choice(test, one.node, two.node), kind)

    def _as_word(self, value: Typed, of_any_entry: bool = False) -> Typed:
        if isinstance(value.type, Entry):
            kind = self.words.kinds[value.type.kind]
            if kind.is_word or of_any_entry:
                return Typed(tree.Stat(value.node, value.type.kind, "id"), kind.stats["id"])
        return value

    def _compare(self, written: ast.Compare) -> Node:
        operands = [written.left, *written.comparators]
        if any(type(op) not in _COMPARISONS for op in written.ops):
            if len(operands) > 2:
                raise self.source.mistake(written, "`in` does not chain. Join two tests by `and`.")
            test = self._membership(*operands)
            return test if isinstance(written.ops[0], ast.In) else _negated(test)
        signs = [_COMPARISONS[type(op)] for op in written.ops]
        if {*signs} <= {"==", "!="}:
            first, *others = self._alike(operands)
        else:
            first, *others = map(self.number, operands)
        return tree.Compare(first, tuple(zip(signs, others, strict=True)))

    def _alike(self, operands: list[ast.expr]) -> list[Node]:
        """Numbers or words that can be equal. Two entries are equal if their ids are."""
        values = [self.value(each) for each in operands]
        are_entries = len({each.type for each in values}) == 1
        values = [self._as_word(each, are_entries) for each in values]
        first, whose = values[0], self.source.spelling(operands[0])
        for written, value in zip(operands[1:], values[1:], strict=True):
            spelling = self.source.spelling(written)
            if isinstance(first.type, Word) and isinstance(value.type, Word):
                self._check_word(written, value, whose, first)
                self._check_word(operands[0], first, spelling, value)
            elif not isinstance(first.type, Number) or not isinstance(value.type, Number):
                raise self.source.mistake(
                    written, advice.unlike(whose, first.type, spelling, value.type)
                )
        return [each.node for each in values]

    def _check_word(self, written: ast.expr, word: Typed, whose: str, other: Typed) -> None:
        assert isinstance(other.type, Word | Words)
        known = None if isinstance(other.node, Constant) else other.type.known
        if isinstance(word.node, Constant) and known is not None and word.node.value not in known:
            problem = advice.unknown_word(str(word.node.value), f"`{whose}`", known)
            raise self.source.mistake(written, problem)

    def _membership(self, item: ast.expr, among: ast.expr) -> Node:
        if isinstance(among, ast.List | ast.Tuple):
            first, *options = self._alike([item, *among.elts])
            return tree.OneOf(first, tuple(options))
        table = self.words.tables.get(self.name_of(among))
        if isinstance(table, tuple):
            numbers = sorted({held(number) for _, number in cells(table)})
            return tree.OneOf(self.number(item), tuple(map(Constant, numbers)))
        word, words = self._as_word(self.value(item)), self._words(among)
        if not isinstance(word.type, Word):
            problem = f"this is {advice.noun(word.type)}, but the list holds words. Use quotes."
            if isinstance(word.type, Words):
                problem = "this is a list too. For the words in both, write `overlap(a, b)`."
            raise self.source.mistake(item, problem)
        self._check_word(item, word, self.source.spelling(among), words)
        return tree.Has(word.node, words.node)

    def _words(self, written: ast.expr) -> Typed:
        if isinstance(written, ast.List | ast.Tuple):
            words = []
            for each in written.elts:
                node, kind = self.value(each)
                if not isinstance(node, Constant) or not isinstance(kind, Word):
                    raise self.source.mistake(each, "this list takes only words in quotes.")
                words.append(str(node.value))
            return Typed(Constant(tuple(words)), Words(frozenset(words)))
        found = self.value(written)
        if not isinstance(found.type, Words):
            what = f"`{self.source.spelling(written)}` is {advice.noun(found.type)}"
            problem = f"{what}, but a list of words is needed here. To compare two, write `==`."
            if isinstance(found.type, Group):
                example = f"any(u.id == 'word' for u in {self.source.spelling(written)})"
                problem = f"{what}. To look for one in it, write `{example}`."
            raise self.source.mistake(written, problem)
        return found

    def _is_lookup(self, written: ast.expr) -> bool:
        while isinstance(written, ast.Subscript | ast.Attribute):
            written = written.value
        name = self.name_of(written)
        return name in self.words.tables and name not in self.names and name not in TRUTHS

    def _lookup(self, whole: ast.expr) -> Node:
        steps, written = [], whole
        while isinstance(written, ast.Subscript | ast.Attribute):
            steps.append(written)
            written = written.value
        name = self.name_of(written)
        rows, keys = [Row(name, self.words.tables[name], True)], []
        for step in reversed(steps):
            key, rows = self._key(step, rows)
            keys.append(key)
        if deeper := next((row for row in rows if not isinstance(row.table, int)), None):
            example = "[0]" if isinstance(deeper.table, tuple) else "['word']"
            problem = (
                f"`{deeper.path}` is a table, and not a number. "
                f"Say which cell, as in `{self.source.spelling(whole)}{example}`."
            )
            raise self.source.mistake(whole, problem)
        table = self.words.tables[name]
        return Constant(held(table)) if isinstance(table, int) else tree.Lookup(table, tuple(keys))

    def _key(self, step: ast.Subscript | ast.Attribute, rows: list[Row]) -> tuple[Node, list[Row]]:
        if isinstance(step, ast.Attribute):
            written: ast.expr = step
            key = Typed(Constant(self.source.stat_name(step)), Word(None, frozenset()))
        elif isinstance(written := step.slice, ast.Tuple):
            raise self.source.mistake(written, "give each key its own [ ], as in `table[a][b]`.")
        else:
            key = self._as_word(self.value(written))
        tables = [row for row in rows if not isinstance(row.table, int)]
        if rows and not tables:
            problem = f"`{rows[0].path}` is a number already. Remove this key."
            raise self.source.mistake(written, problem)
        for row in tables:
            wanted = Number if isinstance(row.table, tuple) else Word
            if not isinstance(key.type, wanted):
                raise self.source.mistake(written, advice.wrong_key(row, key.type))
        if not isinstance(key.type, Word):
            return key.node, [each for row in rows for each in row.next_rows(None, False)]
        node, words = key.node, key.type.possible
        if isinstance(node, Constant):
            heads = {head for row in tables if isinstance(row.table, Mapping) for head in row.table}
            word = spelt_as(str(node.value), heads)
            if word not in heads and word not in self.words.words():
                problem = advice.unknown_word(word, f"a key of `{rows[0].path}`", heads - {DEFAULT})
                raise self.source.mistake(written, problem)
            node, words = Constant(word), frozenset([word])
        for row in tables:
            if lacking := row.lacks(words):
                self._note_gap(written, row, lacking)
        is_fixed = isinstance(node, Constant)
        return node, [each for row in rows for each in row.next_rows(words, is_fixed)]

    def _note_gap(self, written: ast.expr, row: Row, lacking: list[str]) -> None:
        names = ", ".join(f"'{word}'" if word else "'' (for none)" for word in lacking)
        problem = (
            f"tables.{row.path} has nothing for {names}. "
            f"Add {'it' if len(lacking) == 1 else 'them'}, or a `default`."
        )
        self.gaps.append(self.source.mistake(written, problem, "missing_table_entry").mistake)

    def _call(self, call: ast.Call) -> Node:
        name, given = self.name_of(call.func), call.args
        if isinstance(call.func, ast.Attribute):
            raise self._dotted_call(call.func)
        if slip := self.words.slips.get(name if name in FUNCTIONS else f"{name}()"):
            raise self.source.mistake(call.func, slip)
        if name not in FUNCTIONS:
            problem = advice.unknown_function(name)
            if given and isinstance(self.names.get(group := self.name_of(given[0])), Group):
                problem = problem.replace(" in friends", f" in {group}")
            if name in self.words.tables and not isinstance(self.words.tables[name], int):
                problem = f"a table takes square brackets, as in `{name}[key]`."
            elif not name or name[0].isdigit() or name in self.names or name in self.words.tables:
                problem = advice.MISSING_SIGN
            raise self.source.mistake(call.func, problem)
        match name, [] if call.keywords else given:
            case (("min" | "max") as operator, [first, *others]) if others:
                steps = ((operator, self.number(each)) for each in others)
                return tree.Arithmetic(self.number(first), tuple(steps))
            case "min" | "max", [ast.GeneratorExp() | ast.ListComp()]:
                problem = (
                    f"`{name}` takes no `for`: only sum, any and all do. Test for a number "
                    f"instead, as in `{FUNCTIONS['any']}`."
                )
                raise self.source.mistake(call, problem)
            case "abs", [operand]:
                return tree.Absolute(self.number(operand))
            case "floor" | "ceil" | "round", [ast.BinOp(top, ast.Div(), bottom)]:
                return tree.Arithmetic(self.number(top), ((_DIVISIONS[name], self.number(bottom)),))
            case "floor" | "ceil" | "round", _:
                problem = f"`{name}` takes one whole division, as in `{name}((a + b) / 2)`."
                raise self.source.mistake(call, problem)
            case "d", [dice, sides]:
                return self._roll(call, "total", self.number(dice), self.number(sides))
            case "chance", [percent]:
                return self._roll(call, "at_most", ONE, Constant(100), self.number(percent))
            case "successes", [_, _, _]:
                return self._roll(call, "at_least", *map(self.number, given))
            case "overlap", [one, other]:
                return self._overlap(one, other)
            case (("distance" | "sees") as question, [one, other]):
                return tree.OnBoard(question, self._piece(one), self._piece(other))
            case (("sum" | "any" | "all") as over, [ast.GeneratorExp() | ast.ListComp() as loop]):
                return self._over(over, loop)
        problem = f"`{name}` is written `{FUNCTIONS[name]}`."
        raise self.source.mistake(call, problem + " To add numbers, write `+`." * (name == "sum"))

    def _dotted_call(self, written: ast.Attribute) -> MistakeError:
        """`unit.skill(2)` lacks a sign, but `math.floor(a / b)` is a habit from Python."""
        name = self.source.stat_name(written)
        is_stat = any(name in each.stats for each in self.words.kinds.values())
        if is_stat or self._is_lookup(written):
            return self.source.mistake(written, advice.MISSING_SIGN)
        if name in FUNCTIONS:
            problem = f"a function has no dot before it. Write `{FUNCTIONS[name]}`."
            return self.source.mistake(written, problem)
        problem = self.words.slips.get(f"{name}()") or advice.unknown_function(name)
        return self.source.mistake(written, problem)

    def _roll(
        self,
        written: ast.expr,
        counts: Literal["total", "at_least", "at_most"],
        dice: Node,
        sides: Node,
        limit: Node = ZERO,
    ) -> Node:
        if self.is_in_loop or not self.place.has_dice:
            where = "inside sum, any or all" if self.is_in_loop else "for this key"
            raise self.source.mistake(written, f"no dice are rolled {where}. Use a fixed number.")
        return tree.Roll(counts, dice, sides, limit)

    def _overlap(self, one: ast.expr, other: ast.expr) -> Node:
        first, second = self._words(one), self._words(other)
        for written, facing, words in ((one, other, second), (other, one, first)):
            for each in written.elts if isinstance(written, ast.List | ast.Tuple) else ():
                self._check_word(each, self._value(each), self.source.spelling(facing), words)
        return tree.Overlap(first.node, second.node)

    def _piece(self, written: ast.expr) -> Node:
        node, kind = self.value(written)
        if not isinstance(kind, Entry) or not self.words.kinds[kind.kind].is_on_board:
            problem = f"this is {advice.noun(kind)}, but a unit on the board is needed here."
            raise self.source.mistake(written, problem)
        return node

    def _over(
        self, function: Literal["sum", "any", "all"], written: ast.GeneratorExp | ast.ListComp
    ) -> Node:
        loop, *others = written.generators
        if others or self.is_in_loop:
            raise self.source.mistake(written, "one `for` cannot go inside another.")
        variable, name = self.name_of(loop.target), self.name_of(loop.iter)
        if not isinstance(group := self.names.get(name), Group):
            groups = (f"`{key}`" for key, each in self.names.items() if isinstance(each, Group))
            problem = f"a `for` goes over {listed(groups, 'or')}."
            problem += advice.MANY_DICE * (isinstance(loop.iter, ast.Call) and self.place.has_dice)
            raise self.source.mistake(loop.iter, problem)
        if not variable or not is_name(variable):
            raise self.source.mistake(loop.target, "a `for` takes one name here, such as `u`.")
        if (
            variable in self.names
            or variable in self.words.tables
            or self.words.is_reserved(variable)
        ):
            problem = f"`{variable}` already means something. Call it `u`, say."
            raise self.source.mistake(loop.target, problem, "reserved_name")
        self.names[variable], self.is_in_loop = Entry(group.kind), True
        try:
            value, tests = self.number(written.elt), tuple(map(self.number, loop.ifs))
        finally:
            del self.names[variable]
            self.is_in_loop = False
        return tree.Over(function, variable, name, tree.Logic(True, tests) if tests else ONE, value)


def is_name(text: str) -> bool:
    return not text[0].isdigit()


def _whole(digits: str) -> Constant:
    return Constant(held(int(digits.lstrip("0")[:MAX_DIGITS] or 0)))


def _negated(test: Node) -> Node:
    return tree.Compare(test, (("==", ZERO),))
