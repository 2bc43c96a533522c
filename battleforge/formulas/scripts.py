"""`checked`: from the text of a formula or a script to a program, or else to its mistakes."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from battleforge.core.text.words import listed
from battleforge.formulas import advice, tree
from battleforge.formulas.checking import NUMBER, OPERATORS, Checker, is_name
from battleforge.formulas.mistakes import Mistake, MistakeError, Rule
from battleforge.formulas.syntax import MOST_PARTS, Source
from battleforge.formulas.tree import RESULT, Program, Statement
from battleforge.formulas.vocabulary import Number, Place, Vocabulary

Written = str | bool | int | float  # as a file gives it

MOST_MISTAKES = 10  # of one text
OWNERS = ("unit", "target")  # whose stats a script may set
_SETS_NOTHING = "a script's line sets something, as in `unit.health += 2`."


class Checked(NamedTuple):
    program: Program  # it does nothing, if there are mistakes
    mistakes: tuple[Mistake, ...]
    warnings: tuple[Mistake, ...] = ()


def as_text(written: Written) -> str:
    return str(written).lower() if isinstance(written, bool) else str(written)


def checked(written: Written, place: Place, words: Vocabulary) -> Checked:
    checker = _ScriptChecker(Source(as_text(written)), place, words)
    result = place.results[0] if place.results else RESULT
    try:
        if place.is_script:
            statements = checker.script()
        else:
            statements = (tree.SetName(RESULT, checker.number(checker.source.formula())),)
    except MistakeError as error:
        checker.mistakes.append(error.mistake)
    if mistakes := (*checker.mistakes, *dict.fromkeys(checker.gaps)):
        return Checked(Program((), result), mistakes)
    program = Program(statements, result, is_result_given=result in place.names)
    return Checked(program, (), tuple(checker.unused_names(program)))


class _ScriptChecker(Checker):
    def __init__(self, source: Source, place: Place, words: Vocabulary) -> None:
        super().__init__(source, place, words)
        self.mistakes: list[Mistake] = []
        self._first_set: dict[str, ast.Name] = {}

    def script(self) -> tuple[Statement, ...]:
        body = self.source.script()
        self.names |= dict.fromkeys(self.place.results, NUMBER)
        for part in (part for line in body for part in ast.walk(line)):
            for target in _targets(part):
                if isinstance(target, ast.Name) and not self._why_taken(
                    name := self.name_of(target)
                ):
                    self.names[name] = NUMBER
                    self._first_set.setdefault(name, target)
        return self._block(body)

    def unused_names(self, program: Program) -> Iterator[Mistake]:
        for name, written in self._first_set.items():
            if name not in program.names_read and name not in self.place.results:
                problem = f"`{name}` is set but never read, so it does nothing."
                if close := advice.closest(name, self.place.results):
                    problem += f" Did you mean `{close}`?"
                elif any(name in kind.stats for kind in self.words.kinds.values()):
                    problem += f" To change a stat, write `unit.{name}`."
                elif name == "damage":
                    problem += " To hurt a unit here, write `unit.health -= 3`."
                yield self.source.mistake(written, problem, "never_used").mistake

    def _why_taken(self, name: str) -> str:
        if name in self.words.tables:
            return f"`{name}` is a table, which a script cannot change. Choose another name."
        if self.words.is_reserved(name) and name not in self.place.results:
            usual = f"`{name}` already means something in formulas. Choose another name."
            return self.words.slips.get(f"{name} =", usual)
        return "" if is_name(name) else "only a name or a stat can be set. To compare, write `==`."

    def _block(self, body: Iterable[ast.stmt]) -> tuple[Statement, ...]:
        """A mistake spoils only its own line, so that one pass finds several."""
        statements, depth = [], self.depth
        for written in body:
            self.depth = depth
            try:
                if not (isinstance(written, ast.Expr) and self.name_of(written.value) == "pass"):
                    statements.append(self._statement(written))
            except MistakeError as error:
                if self.parts > MOST_PARTS or len(self.mistakes) + 1 >= MOST_MISTAKES:
                    raise
                self.mistakes.append(error.mistake)
        self.depth = depth
        return tuple(statements)

    def _statement(self, written: ast.stmt) -> Statement:
        self.count(written)
        match written:
            case ast.If():
                return self._if(written)
            case ast.Assign(targets=[ast.Tuple()]):
                problem = "a line sets one name. Give each a line of its own."
            case ast.Assign() if self._sets_name_to_word(written):
                problem = "a script's own names hold numbers. Let a number stand for each word."
            case ast.Assign(targets=[target]):
                return self._assignment(target, None, written.value)
            case ast.AugAssign(op=ast.Add() | ast.Sub() | ast.Mult() | ast.FloorDiv() | ast.Mod()):
                return self._assignment(written.target, OPERATORS[type(written.op)], written.value)
            case ast.AugAssign(op=ast.Div()):
                problem = advice.DIVISION
            case ast.Assign():
                problem = "a line sets one name. To compare, write `==`."
            case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
                problem = "`==` only compares. To set a name or a stat, write `=`."
            case ast.Expr():
                if isinstance(written.value, ast.Call):
                    self.value(written.value)  # one that does not exist is the first thing to say
                problem = _SETS_NOTHING
                if self.place.results:
                    example = f"{self.place.results[0]} = {self.source.spelling(written.value)}"
                    problem = f"a script's line sets something. Write `{example}`."
            case ast.For(iter=ast.Call()):
                problem = "there are no loops." + advice.MANY_DICE
            case ast.For():
                problem = (
                    f"there are no loops, and a script changes only {self._owners('and')}. To "
                    "read the others, try `sum(u.health for u in friends)`."
                )
            case _:
                problem = _SETS_NOTHING
        raise self.source.mistake(written, problem)

    def _sets_name_to_word(self, written: ast.Assign) -> bool:
        """For `damage = '3'` the fix is to remove the quotes, which is said elsewhere."""
        name = self.name_of(written.targets[0])
        is_own = name in self._first_set and name not in self.place.results
        return is_own and isinstance(written.value, ast.Constant)

    def _owners(self, conjunction: str) -> str:
        return listed((f"`{each}`" for each in OWNERS if each in self.place.names), conjunction)

    def _if(self, written: ast.If) -> tree.If:
        """A run of `elif` is one node, and not a deep one."""
        branches = []
        self.depth += 1
        while True:
            branches.append((self.number(written.test), self._block(written.body)))
            match written.orelse:
                case [ast.If() as following]:
                    written = following
                case _:
                    return tree.If(tuple(branches), self._block(written.orelse))

    def _assignment(
        self, target: ast.expr, operator: tree.Operator | None, written: ast.expr
    ) -> Statement:
        def value(before: tree.Node) -> tree.Node:
            node = self.number(written)
            return tree.Arithmetic(before, ((operator, node),)) if operator else node

        if name := self.name_of(target):
            if problem := self._why_taken(name):
                is_reserved = is_name(name) or self.words.is_reserved(name)
                rule: Rule = "reserved_name" if is_reserved else "bad_formula"
                raise self.source.mistake(target, problem, rule)
            return tree.SetName(name, value(tree.Name(name)))
        if not isinstance(target, ast.Attribute) or self.name_of(target.value) not in OWNERS:
            whose = self._owners("or")
            raise self.source.mistake(target, f"a script sets its own names, or stats of {whose}.")
        stat, limits = self.stat(target)
        assert isinstance(stat, tree.Stat)
        if not isinstance(limits, Number) or not limits.can_be_set:
            problem = (
                f"`{stat.key}` cannot be set. A script sets health, and stats that are numbers "
                "or true or false."
            )
            raise self.source.mistake_in_stat(target, problem)
        return tree.SetStat(self.name_of(target.value), stat.kind, stat.key, limits, value(stat))


def _targets(part: ast.AST) -> list[ast.expr]:
    if isinstance(part, ast.AugAssign):
        return [part.target]
    return part.targets if isinstance(part, ast.Assign) else []
