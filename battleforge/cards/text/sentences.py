"""One effect as sentences."""

import ast
import re
from collections.abc import Iterable
from typing import NamedTuple

from battleforge.cards.model.effects import Effect, as_ids
from battleforge.cards.text.readings import (
    PILE_WORDS,
    YOU,
    Quantity,
    Reader,
    does,
    on_one_line,
    parsed,
    stat_word,
    whose,
)
from battleforge.core.text.words import capitalised, listed
from battleforge.formulas.scripts import as_text


class Figures(NamedTuple):
    """What stands in for an effect's formulas. Whatever is empty is told as it is written."""

    value: str = ""
    times: str = ""
    chance: float | None = None  # that its `when` holds


_AS_WRITTEN = Figures()


def sentence(words: str) -> str:
    return f"{capitalised(words)}."


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def effect_text(effect: Effect, reader: Reader, now: Figures = _AS_WRITTEN, about: str = "") -> str:
    """If it is `about` a stat, the lines of a script that do not name it are left out."""
    who = _reached(effect, reader)
    each = reader if effect.reaches in (None, "self") else reader._replace(target=_one_of(who))
    amount = Quantity(now.value) if now.value else each.amount(effect.amount)
    if effect.type == "script":
        words = _script(effect, each, who, about)
    else:
        words = (_on_fighters if effect.reaches else _once)(effect, reader, amount)
    if effect.reaches:
        words += _times(Quantity(now.times) if now.times else each.amount(effect.times), amount)
    if effect.when is None or now.chance == 1:
        return sentence(words)
    if found := re.fullmatch(r"chance\( ?([0-9]+) ?\)", on_one_line(effect.when)):
        return f"{found[1]}% chance: {words}."
    return f"If {reader.condition(effect.when)}, {words}."


def _times(times: Quantity, amount: Quantity) -> str:
    if times == Quantity("1"):
        return ""
    if not times.before or times.after.startswith(","):
        return f", as many times as {times.alone}"
    words = ("once" if times.before == "1" else f"{times.before} times") + times.after
    return f", {words}" if amount.after or times.after else f" {words}"


def _reached(effect: Effect, reader: Reader) -> str:
    is_hero = reader.unit == YOU
    if (is_hero and "friend" in str(effect.reaches)) or effect.reaches == "self":
        return reader.unit  # the hero fights alone
    if effect.reaches == "target" or (reader.target == YOU and "enem" in str(effect.reaches)):
        return reader.target
    if is_hero or reader.target == YOU:  # the player's enemies are an enemy's friends
        return "a random enemy" if "random" in str(effect.reaches) else "all enemies"
    return {
        "enemies": "all foes",
        "random_enemy": "a random foe",
        "friends": "all on its side",
    }.get(str(effect.reaches), "a random one of its side")


def _one_of(who: str) -> str:
    """What `target` is called in the formulas of an effect that reaches `who`."""
    if not who.startswith(("all ", "a random ")):
        return who
    return "that enemy" if "enem" in who else "that fighter"


def _on_fighters(effect: Effect, reader: Reader, amount: Quantity) -> str:
    who = _reached(effect, reader)
    is_self, noun = who == reader.unit, stat_word(effect.stat or effect.type)
    whom = "" if who == reader.target and effect.affects is None else f" to {who}"
    whom = "" if who == reader.target == YOU else whom
    if effect.type in ("hit", "damage"):
        damage = "damage" if effect.type == "hit" else "plain damage"
        return f"take {amount.of(damage)}" if is_self else f"deal {amount.of(damage, whom=whom)}"
    if effect.type == "lose_hp":
        return _change(reader, who, "lose", amount.of("health"))
    if effect.type == "heal":
        return _change(reader, who, "heal", amount.of("health"))
    if re.fullmatch(r"-[0-9]+", amount.before) and not amount.after:
        return _change(reader, who, "lose", f"{amount.before[1:]} {noun}")
    if is_self or effect.type in ("block", "strength"):
        return _change(reader, who, "gain", amount.of(noun))
    return f"apply {amount.of(noun, whom=whom)}"


def _change(reader: Reader, who: str, verb: str, what: str) -> str:
    return f"{verb if who == reader.unit else does(who, verb)} {what}"


def _once(effect: Effect, reader: Reader, amount: Quantity) -> str:
    if effect.type == "draw":
        return _change(reader, YOU, "draw", amount.of("card", "cards"))
    if effect.type == "energy":
        return _change(reader, YOU, "gain", amount.of("energy"))
    if effect.type == "summon":
        return f"summon {reader.name('enemies', effect.enemy or '?')}"
    if effect.type == "add_card":
        names = [*dict.fromkeys(reader.name("cards", card) for card in as_ids(effect.card))]
        cards = listed(names, "or") + ", at random," * (len(names) > 1) or "?"
        cards = cards if amount.before else f"copies of {cards}"
        return f"add {amount.of(cards, whom=f' to {_pile(effect.to)}')}"
    return _picking(effect, reader, amount)


def _pile(pile: str | None) -> str:
    return PILE_WORDS.get(pile or "", "?")


def _picking(effect: Effect, reader: Reader, amount: Quantity) -> str:
    kind = "card" if effect.where is None else reader.card_kind(effect.where)
    source = f" {'from' if effect.type == 'move_card' else 'in'} {_pile(effect.source)}"
    if effect.where is not None and not kind:
        kind, source = "card", f"{source} for which {reader.condition(effect.where)}"
    head, joint, tail = kind.partition(" with ")
    kinds = f"{head}{'es' if head.endswith(('s', 'sh', 'ch', 'x')) else 's'}{joint}{tail}"
    if effect.picking == "all":
        cards = f"all {kinds}{source}"
    elif effect.picking == "top":
        cards = amount.of(kind, kinds, source.replace("your", "the top of your", 1))
        cards = cards.replace(" in the top", " at the top")
    else:
        word = "random " * (effect.picking == "random")
        cards = amount.of(word + kind, word + kinds, source)
    if effect.type == "upgrade_card":
        return f"upgrade {cards}"
    if effect.to in ("discard", "exhaust"):
        return f"{effect.to} {cards}"
    return f"put {cards} {'on top of' if effect.to == 'draw' else 'into'} {_pile(effect.to)}"


def _script(effect: Effect, reader: Reader, who: str, about: str) -> str:
    text = as_text(effect.script or "")
    lines = parsed(text, is_script=True)
    lines = tuple(line for line in lines if _names(line, about)) or lines
    written = "; ".join(filter(None, map(on_one_line, text.splitlines())))
    return f"for {who}, " * (who != _one_of(who)) + (_lines(lines, reader) or f"run ({written})")


def _names(line: ast.AST, stat: str) -> bool:
    return any(isinstance(node, ast.Attribute) and node.attr == stat for node in ast.walk(line))


def _lines(lines: Iterable[ast.AST], reader: Reader) -> str:
    """Empty, unless every line has a plain reading."""
    parts = [_line(line, reader) for line in lines]
    is_branching = any(part.startswith("if ") for part in parts)
    return ("; " if is_branching else ", then ").join(parts) * all(parts)


def _line(line: ast.AST, reader: Reader) -> str:
    match line:
        case ast.If(test, [_] as body, []):
            holds, words = reader.test(test), _lines(body, reader)
            return f"if {holds}, {words}" if holds and words else ""
        case ast.AugAssign(ast.Attribute(owner, stat) as own, sign, value) if reader.who(owner):
            who, noun = reader.who(owner), stat_word(stat)
            if isinstance(sign, ast.Mult):
                return f"double {whose(who)} {noun}" * (reader.number(value) == 2)
            is_wear = ast.unparse(value) == f"{ast.unparse(own)} > 0"
            amount = Quantity("1") if is_wear and isinstance(sign, ast.Sub) else None
            verb = {ast.Add: "gain", ast.Sub: "lose"}.get(type(sign))
            if verb and (amount := amount or reader.quantity(value)):
                return _change(reader, who, verb, amount.of(noun))
        case ast.Assign([ast.Attribute(owner, stat)], value) if who := reader.who(owner):
            if (number := reader.number(value)) == 0:
                return _change(reader, who, "lose", f"all {stat_word(stat)}")
            return f"set {whose(who)} {stat_word(stat)} to {number}" * (number is not None)
        case ast.AugAssign(ast.Name("amount"), ast.Sub(), value):
            if amount := reader.quantity(value):
                return f"lower that by {amount.alone}"
        case ast.Assign(
            [ast.Name("amount")], ast.Call(ast.Name("min"), [ast.Name("amount"), most])
        ):
            return f"lower that to at most {reader.number(most)}" * bool(reader.number(most))
        case ast.Assign([ast.Name("amount")], value):
            return "prevent that" * (reader.number(value) == 0)
    return ""
