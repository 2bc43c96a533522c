"""Formulas in plain words, where they have a plain reading. The rest are shown as written."""

import ast
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.rules.narration import stat_name
from battleforge.core.text.words import counted, with_article
from battleforge.formulas.mistakes import MistakeError
from battleforge.formulas.scripts import Written, as_text
from battleforge.formulas.syntax import MOST_DEPTH, Source
from battleforge.formulas.vocabulary import DICE, TRUTHS

YOU, IT = "you", "it"
PILE_WORDS = {
    "hand": "your hand",
    "draw": "your draw pile",
    "discard": "your discard pile",
    "exhaust": "your exhaust pile",
    "deck": "your deck",
}
_NAMES = {
    "energy": "your energy",
    "played": "the number of cards played this round",
    "round": "the number of the round",
    "amount": "that amount",
    "paid": "the energy paid",
}
_COMPARISONS: Mapping[type, str] = {
    ast.Eq: "",
    ast.NotEq: "not ",
    ast.Lt: "below ",
    ast.LtE: "at most ",
    ast.Gt: "above ",
    ast.GtE: "at least ",
}
_SHARES = {2: "half", 3: "a third of", 4: "a quarter of"}


class Quantity(NamedTuple):
    """The words round a noun: `5` damage `, plus 2 for each attack in your hand`."""

    before: str
    after: str = ""

    def of(self, noun: str, plural: str = "", whom: str = "") -> str:
        noun = noun if self.before == "1" else plural or noun
        return f"{self.before} {noun}{whom}{self.after}".strip()

    @property
    def alone(self) -> str:
        return f"{self.before}{self.after}".removeprefix(" equal to ")


def stat_word(stat: str) -> str:
    return stat.replace("_", " ") if stat in ("health", "full_health") else stat_name(stat)


def whose(who: str) -> str:
    return {YOU: "your", IT: "its"}.get(who, f"{who}'s")


def does(who: str, verb: str) -> str:
    """As in "you have" and "the enemy has"."""
    if who == YOU or who.startswith("all "):
        return f"{who} {verb}"
    return f"{who} " + {"have": "has", "are": "is"}.get(verb, f"{verb}s")


def on_one_line(written: Written) -> str:
    return " ".join(as_text(written).split())


@lru_cache(maxsize=1_024)
def parsed(text: str, is_script: bool = False) -> tuple[ast.AST, ...]:
    """A formula, or a script's lines. It needs no valid design, and is empty for bad syntax."""
    source = Source(text)
    try:
        parts: list[ast.AST] = [*source.script()] if is_script else [source.formula()]
    except MistakeError:
        return ()
    nodes = [node for part in parts for node in ast.walk(part)]
    if len(nodes) > 5 * MOST_DEPTH:  # too long to read well, and perhaps too deep to follow
        return ()
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = source.spelling(node)
        elif isinstance(node, ast.Attribute):
            node.attr = source.stat_name(node)
        elif isinstance(node, ast.Constant):
            node.value = source.spelling(node)[1:-1]
    return tuple(parts)


class Reader(NamedTuple):
    """It knows what to call `unit` and `target`. What has no plain reading comes back empty."""

    design: Encounter | None = None  # for the names of cards and enemies, and for constants
    unit: str = YOU
    target: str = "the enemy"
    is_x: bool = False  # whether `paid` is the X of a cost

    def name(self, table: str, key: str) -> str:
        entry = getattr(self.design, table, {}).get(key)
        return str((entry and entry.name) or key)

    def who(self, node: ast.AST) -> str:
        name = node.id if isinstance(node, ast.Name) else ""
        return {"unit": self.unit, "target": self.target, "card": "the card"}.get(name, "")

    def number(self, node: ast.AST) -> int | None:
        match node:
            case ast.Name(name) if name.isascii() and name.isdigit() and len(name) < 12:
                return int(name)
            case ast.Name(name):
                constant = self.design.own_tables.get(name) if self.design else None
                return constant if isinstance(constant, int) else TRUTHS.get(name)
            case ast.UnaryOp(ast.USub(), operand) if number := self.number(operand):
                return -number
        return None

    def amount(self, written: Written) -> Quantity:
        if isinstance(written, int):
            return Quantity(str(written))
        for node in parsed(as_text(written)):
            if found := self.quantity(node):
                return found
        return Quantity(f"({on_one_line(written)})")

    def quantity(self, node: ast.AST) -> Quantity | None:
        if short := self._short(node):
            return Quantity(short)
        if rate := self._rate(node):
            return Quantity(rate[0], f" for each {rate[1]}")
        if noun := self._noun(node):
            return Quantity("", f" equal to {noun}")
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                word = "plus" if isinstance(sign, ast.Add) else "minus"
                for base, more in ((left, right), (right, left))[: 1 + (word == "plus")]:
                    extra = " for each ".join(self._rate(more)) or self._noun(more)
                    if (short := self._short(base)) and extra:
                        return Quantity(short, f", {word} {extra}")
            case ast.IfExp(test, chosen, otherwise):
                usual, other, holds = self._short(otherwise), self._short(chosen), self.test(test)
                if usual and other and holds:
                    return Quantity(usual, f", or {other} if {holds}")
        return None

    def _short(self, node: ast.AST) -> str:
        """What can stand where a number would: `6`, `2d6+1`, `X`."""
        if (number := self.number(node)) is not None:
            return str(number)
        match node:
            case ast.Name("paid") if self.is_x:
                return "X"
            case ast.Name(name) if DICE.fullmatch(name):
                return name
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, ast.Name() as right):
                if (one := self._short(left)) and (other := self._short(right)):
                    return f"{one}{'+' if isinstance(sign, ast.Add) else '-'}{other}"
        factor, rest = self._scaled(node)
        return f"{factor}X" if rest is not node and self._short(rest) == "X" else ""

    def _scaled(self, node: ast.AST) -> tuple[int, ast.AST]:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            for one, other in ((node.left, node.right), (node.right, node.left)):
                if (factor := self.number(one)) and factor > 0:
                    return factor, other
        return 1, node

    def _rate(self, node: ast.AST) -> tuple[str, ...]:
        """How much, and for each what."""
        factor, rest = self._scaled(node)
        match rest:
            case ast.Name("played"):
                return str(factor), "card played this round"
            case ast.Call(ast.Name("sum")) if all(found := self._over(rest)[1:]):
                return str(factor), " ".join(found).removesuffix(" alive")
        return ()

    def _over(self, call: ast.Call) -> tuple[str, str, str]:
        """The function, what it looks for, and where."""
        match call:
            case ast.Call(
                ast.Name(function),
                [
                    ast.GeneratorExp(value, [ast.comprehension(ast.Name(each), group, tests)])
                    | ast.ListComp(value, [ast.comprehension(ast.Name(each), group, tests)])
                ],
            ) if isinstance(group, ast.Name):
                tests = [test for test in (value, *tests) if self.number(test) != 1]
                if pile := PILE_WORDS.get(group.id.removesuffix("_pile")):
                    # A bare stat may be a number to add up, and `all` skips what its `if` does.
                    is_count = function != "sum" or not isinstance(value, ast.Attribute)
                    if len(tests) <= 1 and is_count and (function != "all" or tests == [value]):
                        kind = self._cards(tests[0], each) if tests else "card"
                        return function, kind, f"in {pile}"
                elif group.id in ("friends", "enemies") and not tests:
                    foe = "enemy" if self.unit == YOU else "foe"
                    ally = f"fighter on {whose(self.unit)} side"
                    return function, foe if group.id == "enemies" else ally, "alive"
        return "", "", ""

    def card_kind(self, where: Written) -> str:
        """What to call a card for which a formula holds."""
        return "".join(self._cards(node, "card") for node in parsed(as_text(where)))

    def _cards(self, test: ast.AST, each: str) -> str:
        match test:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [ast.Constant(str(word))]):
                known = {each: "id", f"{each}.id": "id", f"{each}.kind": "kind"}
                if key := known.get(ast.unparse(left)):
                    word = self.name("cards", word) if key == "id" else word
                    return word if isinstance(sign, ast.Eq) else f"non-{word} card"
            case ast.Compare(ast.Constant(str(word)), [ast.In()], [ast.Attribute(ast.Name(name))]):
                return f"{word} card" * (name == each)
            case ast.Attribute(ast.Name(name), stat):
                return f"card with {stat_word(stat)}" * (name == each)
        return ""

    def _noun(self, node: ast.AST) -> str:
        match node:
            case ast.Name("paid") if self.is_x:
                return "X"
            case ast.Name(name):
                return _NAMES.get(name, "")
            case ast.Attribute(owner, stat) if self.who(owner) and stat != "is_hero":
                return f"{whose(self.who(owner))} {stat_word(stat)}"
            case ast.BinOp(
                ast.Attribute(one, "full_health"), ast.Sub(), ast.Attribute(other, "health")
            ) if self.who(one) == self.who(other) != "":
                return f"{whose(self.who(one))} missing health"
            case ast.BinOp(top, ast.FloorDiv(), bottom) if noun := self._noun(top):
                share = _SHARES.get(self.number(bottom) or 0)
                return f"{share} {noun}" if share else ""
        factor, rest = self._scaled(node)
        if rest is not node and (noun := self._noun(rest)):
            return f"{'twice' if factor == 2 else f'{factor} times'} {noun}"
        return ""

    def condition(self, written: Written) -> str:
        plain = "".join(map(self.test, parsed(as_text(written))))
        return plain or f"({on_one_line(written)})"

    def test(self, node: ast.AST, holds: bool = True) -> str:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.test(operand, not holds)
            case ast.Attribute(owner, "is_hero") if who := self.who(owner):
                return f"{does(who, 'are')} {'the hero' if holds else 'an enemy'}"
            case ast.Attribute(owner, stat) if who := self.who(owner):
                return f"{does(who, 'have')} {'no ' * (not holds)}{stat_word(stat)}"
            case ast.Name("amount" | "energy" | "paid" | "played"):
                return f"{self._noun(node)} is {'above ' * holds}0"
            case ast.Call(ast.Name("any")) if all(found := self._over(node)[1:]):
                kind = with_article(found[0]) if holds else f"no {found[0]}"
                return f"there is {kind} {found[1]}"
            case _ if not holds:
                return ""
            case ast.Call(ast.Name("all")) if all(found := self._over(node)[1:]):
                return f"every card {found[1]} is {with_article(found[0])}"
            case ast.Call(ast.Name("chance"), [percent]) if self.number(percent) is not None:
                return f"a {self.number(percent)}% chance comes up"
            case ast.BoolOp(joint, tests) if not any(isinstance(t, ast.BoolOp) for t in tests):
                parts = [*map(self.test, tests)]
                return (" and " if isinstance(joint, ast.And) else " or ").join(parts) * all(parts)
            case ast.Compare() if kind := self._cards(node, "card"):
                return f"the card is {with_article(kind)}"
            case ast.Compare(left, [sign], [right]) if type(sign) in _COMPARISONS:
                return self._comparison(left, sign, right)
        return ""

    def _comparison(self, left: ast.AST, sign: ast.cmpop, right: ast.AST) -> str:
        number = self.number(right)
        match left, sign:
            case ast.Name("round"), ast.Eq() if number is not None:
                return f"it is round {number}"
            case ast.Name("played"), ast.Eq() if number is not None:
                return f"you have already played exactly {counted(number, 'card')} this round"
            case ast.Attribute(), ast.Gt() | ast.Eq() if number == 0:
                return self.test(left, isinstance(sign, ast.Gt))
        one, other = self._noun(left), self._short(right) or self._noun(right)
        return f"{one} is {_COMPARISONS[type(sign)]}{other}" if one and other else ""
