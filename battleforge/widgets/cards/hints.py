"""What the status line says of the table, and of whatever is pointed at."""

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.in_play import encounter_of
from battleforge.cards.picture.layout import Spot
from battleforge.cards.rules.actions import OfCard, Play, Rest, Upgrade, as_run_action
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.run_match import RunMatch
from battleforge.cards.text.descriptions import (
    KEYWORDS,
    PILE_NAMES,
    action_text,
    card_lines,
    choice_text,
    cost_text,
    is_unplayable,
    names_in,
    outcome_text,
    relic_text,
)
from battleforge.cards.text.forecasts import certain_story
from battleforge.cards.text.intents import cost_now, intent_text, lines_now
from battleforge.cards.text.readings import Reader
from battleforge.cards.text.runs import ending_text, visit_text
from battleforge.cards.text.statuses import status_help, statuses_of
from battleforge.core.text.words import listed
from battleforge.widgets.cards.playtest import Playtest

_BETWEEN_FIGHTS = {
    "reward": "Click a card to add it to the deck, or take none.",
    "rest": "Rest, or point at a card in the deck to see its upgrade and click to make it.",
    "remove": "Click a card to remove one copy from the deck, or skip.",
}


def hint(playtest: Playtest) -> str | None:
    """None if there is nothing to say but how a replay stands."""
    match, fight, view = playtest.match, playtest.fight, playtest.view
    if fight and view.is_enemy_acting:
        acting = [names_in(fight)[each.place] for each in fight.enemies if each.health]
        return f"{listed(acting)} act{'s' * (len(acting) == 1)}…"
    if fight and (action := playtest.play_at(view.pointed)):
        return playtest.why_not(action) or f"Click to play {_preview(fight, action)}"
    if view.pointed and view.pointed != view.selected and (words := _about(playtest, view.pointed)):
        return words
    if playtest.is_watching:
        return None
    if match.is_over:
        ending = outcome_text(match) if isinstance(match, Fight) else ending_text(match)
        return f"{ending} Restart, or undo to try something else."
    if fight is None:
        assert isinstance(match, RunMatch)
        return _BETWEEN_FIGHTS[match.phase]
    return _what_next(fight, view.selected)


def _what_next(fight: Fight, held: Spot | None) -> str:
    if fight.choice:
        return f"{choice_text(fight)} Click the one that you choose."
    if held is None and len(fight.legal_actions()) == 1:
        return "No card can be played. Press End turn."
    if held is None:
        return (
            "Click a card to pick it up, and then an enemy to play it. Point at anything for help."
        )
    rule = fight.design._rulebook.cards[held.key]
    if not rule.is_aimed:
        return f"Click anywhere above the hand to play {_preview(fight, Play(held.key))}"
    if sum(enemy.health > 0 for enemy in fight.enemies) > 1:
        return f"Point at an enemy to see what {rule.name} would do, and click to play it."
    return f"Click the enemy to play {_preview(fight, Play(held.key))}"


def _preview(fight: Fight, action: Play) -> str:
    target = action.target or next(enemy.place for enemy in fight.enemies if enemy.health)
    name = fight.design._rulebook.cards[action.card].name
    story = certain_story(fight, action.card, target)
    return story or f"{name}: {' '.join(lines_now(fight, action.card, target))}"


def _about(playtest: Playtest, spot: Spot) -> str:
    match, fight, design = playtest.match, playtest.fight, encounter_of(playtest.match.design)
    if spot.kind == "shown":
        return _written(design, spot.key)
    if spot.kind == "option":
        return _option(design, spot.key)
    if spot.kind == "relic" and not spot.key:
        return f"Relics: {', '.join(design.relics[key].name or key for key in match.relics)}."
    if spot.kind == "relic":
        relic = design.relics[spot.key]
        return f"{relic.name or spot.key}. {relic_text(relic, design)}"
    if isinstance(match, RunMatch) and spot.kind == "floor":
        return visit_text(match, spot.number)
    if isinstance(match, RunMatch) and spot.kind == "status":
        fight = match.fight or design.start()  # the hero has kept it since then
    if fight is None:
        return ""
    if spot.kind == "card":
        return _in_hand(fight, spot.key, playtest.why_unplayable(spot.key))
    if spot.kind == "pile":
        return _pile(fight, spot.key)
    if spot.kind == "intent":
        action, now = fight.enemies[spot.number - 1].intent, intent_text(fight, spot.number)
        written = action_text(action.effects, design) if action else now
        return f"When you end the turn: {now}" + f" (As written: {written})" * (now != written)
    return _fighter(fight, spot) if spot.kind in ("fighter", "status") else ""


def _fighter(fight: Fight, spot: Spot) -> str:
    fighter, name = (fight.hero, *fight.enemies)[spot.number], names_in(fight)[spot.number]
    held = statuses_of(fight, fighter)
    for status in held:
        if status.stat == spot.key:
            return f"{status}. {status_help(fight, spot.number, spot.key)}"
    if not fighter.health:
        return f"{name} has fallen."
    numbers = f"{fighter.health} of {fighter.full_health} health", f"{fighter.block} Block"
    return f"{name}: {', '.join([*numbers, *map(str, held)])}."


def _pile(fight: Fight, pile: str) -> str:
    top = [Reader(fight.design).name("cards", card) for card in reversed(fight.on_top)]
    note = f" On top, in order: {listed(top)}." * (pile == "draw_pile" and bool(top))
    return f"{PILE_NAMES[pile]}: click to see what is there, and again to close it.{note}"


def _heading(design: Encounter, key: str, cost: str) -> str:
    card = design.cards[key]
    return (card.name or key) + f", {cost} energy" * (cost != "?" and not is_unplayable(card))


def _explained(lines: list[str]) -> str:
    """Each keyword says what it means."""
    *effects, last = lines
    if all(words := [KEYWORDS.get(word.lower().removesuffix(".")) for word in last.split()]):
        last = " ".join(
            f"{word.rstrip('.')}: {means}." for word, means in zip(last.split(), words, strict=True)
        )
    return " ".join([*effects, last])


def _written(design: Encounter, key: str) -> str:
    card = design.cards[key]
    return f"{_heading(design, key, cost_text(card))}: {_explained(card_lines(card, design))}"


def _in_hand(fight: Fight, key: str, why_not: str | None) -> str:
    design, card = fight.design, fight.design.cards[key]
    now, written = lines_now(fight, key), card_lines(card, design)
    words = f"{_heading(design, key, cost_now(fight, key))}: "
    if card.text:
        words += f"{card.text} (Now: {_explained(now)})"
    else:
        altered = " ".join(line for line in written if line not in now)
        words += _explained(now) + f" (As written: {altered})" * bool(altered)
    return words + " It cannot be played now." * bool(why_not and not is_unplayable(card))


def _option(design: Encounter, notation: str) -> str:
    action = as_run_action(notation)
    if isinstance(action, Upgrade):
        better = _written(design, str(design.cards[action.card].upgrade))
        return f"Upgrade one {Reader(design).name('cards', action.card)} to {better}"
    if isinstance(action, OfCard):
        return f"{action.kind.capitalize()} {_written(design, action.card)}"
    return "Rest, and upgrade no card." if isinstance(action, Rest) else "Leave the deck as it is."
