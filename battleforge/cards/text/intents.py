"""Cards in the hand and enemies' intents in words, with the numbers that they would have now."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from battleforge.cards.model.effects import Effect
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.play import cost_of
from battleforge.cards.text.descriptions import (
    TIMES,
    around_effects,
    card_reader,
    cost_text,
    enemy_reader,
)
from battleforge.cards.text.forecasts import Forecast, card_forecasts, intent_forecasts, loss
from battleforge.cards.text.readings import Reader
from battleforge.cards.text.sentences import Figures, effect_text

TO = "\N{EN DASH}"


def lines_now(fight: Fight, card: str, target: int | None = None) -> list[str]:
    """From its effects, even if the designer gave a text. With no `target`, against any enemy."""
    written = fight.design.cards[card]
    reader = card_reader(written, fight.design)
    by_target = [card_forecasts(fight, card, place) for place in _targets(fight, card, target)]
    lines = [
        _effect_now(effect, reader, [each for forecasts in found for each in forecasts])
        for effect, *found in zip(written.effects, *by_target, strict=True)
    ]
    return around_effects(written, reader, lines)


def cost_now(fight: Fight, card: str, target: int | None = None) -> str:
    if (written := cost_text(fight.design.cards[card])) != "?":
        return written
    costs = {cost_of(fight, card, place) for place in _targets(fight, card, target)}
    return str(min(costs)) + "+" * (len(costs) > 1)


def _targets(fight: Fight, card: str, target: int | None) -> list[int]:
    living = [enemy.place for enemy in fight.enemies if enemy.health]
    if not fight.design._rulebook.cards[card].is_aimed:
        return living[:1]
    return [target] if target in living else living


def _intended(fight: Fight, place: int) -> list[tuple[Effect, Sequence[Forecast]]]:
    """Without the effects whose `when` would not hold."""
    action, forecasts = fight.enemies[place - 1].intent, intent_forecasts(fight).get(place, ())
    pairs = zip(action.effects if action else (), forecasts, strict=False)
    return [(effect, found) for effect, found in pairs if found[0].chance]


def intent_text(fight: Fight, place: int = 1) -> str:
    """What an enemy would do if the turn ended now."""
    if not fight._plans[place].turns:
        return "It first acts next round."
    reader = enemy_reader(fight.design)
    told = (_effect_now(effect, reader, found) for effect, found in _intended(fight, place))
    return " ".join(told) or "Do nothing."


def intent_damage(fight: Fight, place: int) -> str:
    """In a few signs, before block. It is empty if the enemy does not attack."""
    return "+".join(
        (now.value or "?") + f"{TIMES}{now.times}" * (now.times not in ("", "1"))
        for effect, found in _intended(fight, place)
        if effect.type in ("hit", "damage") and "friend" not in str(effect.reaches)
        if effect.reaches != "self"
        for now in _figures(effect, found)
    ).replace("about ", "~")


def loss_text(fight: Fight) -> tuple[str, bool]:
    """What ending the turn would cost, if there is anything to say, and whether that is bad."""
    mean, is_certain, fatal = loss(fight)
    if fatal:
        return f"You {'would' if is_certain else 'could'} be defeated", True
    if mean > 0 and not is_certain:
        return f"You would lose ~{max(1, round(mean))} health", True
    if mean > 0:
        return f"You would lose {mean:.0f} health", True
    if not is_certain or not any(intent_damage(fight, at) for at in intent_forecasts(fight)):
        return "", False
    return "Your block stops it" if fight.hero.block else "You would lose no health", False


def _effect_now(effect: Effect, reader: Reader, found: Sequence[Forecast]) -> str:
    return " ".join(effect_text(effect, reader, now) for now in _figures(effect, found))


def _figures(effect: Effect, found: Sequence[Forecast]) -> Iterator[Figures]:
    """Hits that differ in turn are told one by one, and those that differ by enemy as a span."""
    first, is_mean = found[0], any(each.is_mean for each in found)
    chance = first.chance if len({each.chance for each in found}) == 1 else None
    counts, amounts = [each.times for each in found], [n for each in found for n in each.amounts]
    are_times_rolled = any(each.is_times_mean for each in found)
    is_in_turn = len({*found}) == 1 and (len(found) == 1 or "random" not in str(effect.reaches))
    if not amounts:
        yield Figures(chance=chance)
    elif is_in_turn and first.times > 1 and not are_times_rolled:
        for amount, run in groupby(first.amounts):
            yield Figures(_span([amount], is_mean), str(len([*run])), chance)
    else:
        yield Figures(_span(amounts, is_mean), _span(counts, are_times_rolled), chance)


def _span(numbers: Sequence[float], is_mean: bool) -> str:
    if is_mean:
        return f"about {fmean(numbers):.1f}".removesuffix(".0")
    low, high = round(min(numbers)), round(max(numbers))
    return str(low) if low == high else f"{low}{TO}{high}"
