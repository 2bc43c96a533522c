import pytest

import battleforge as bf
from battleforge.cards.model.entries import Card, Trigger
from battleforge.cards.text.descriptions import (
    action_text,
    card_lines,
    cost_text,
    relic_text,
    trigger_text,
)
from battleforge.cards.text.statuses import status_help, statuses_of
from tests.support import FIXTURES

KILN = bf.load(FIXTURES / "kiln.toml").tweak({"cards.cinder.name": "Cinder", "tables.bonus": 4})


def made(*effects, **keys):
    return Card.model_validate({"kind": "skill", "cost": 1, "effects": effects, **keys})


def text(card):
    return " ".join(card_lines(card, KILN))


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("sweep", "Deal 4 damage to all enemies X times."),
        ("sparks", "Deal 2 damage to a random enemy 4 times."),
        ("ram", "Deal damage equal to your Block."),
        ("drill", "Deal 5 damage, plus 2 for each swing card in your deck."),
        ("frenzy", "Play only if every card in your hand is an attack. Deal 12 damage."),
        ("overheat", "Deal 14 damage. Add 1 Cinder to your draw pile."),
        ("stoke", "Exhaust 1 card from your hand. Draw 2 cards."),
        ("bellows", "Gain 2 energy. Retain. Exhaust."),
        ("temper", "Gain 4 Block. Upgrade all cards in your hand."),
        ("furnace", "Gain 5 Embers. Innate."),
        ("cinder", "Unplayable. Fleeting."),
    ],
)
def test_the_cards_of_the_kiln(key, words):
    assert text(KILN.cards[key]) == words


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("2d6 + 1", "2d6+1 damage"),
        ("bonus", "4 damage"),
        ("paid", "damage equal to the energy paid"),
        ("2 * target.scorch", "damage equal to twice the enemy's Scorch"),
        ("(unit.full_health - unit.health) // 2", "damage equal to half your missing health"),
        ("played * 3", "3 damage for each card played this round"),
        ("sum(1 for u in enemies)", "1 damage for each enemy"),
        (
            "9 - sum(c.id == 'cinder' for c in hand)",
            "9 damage, minus 1 for each Cinder in your hand",
        ),
        ("unit.block + 3", "3 damage, plus your Block"),
        ("12 if target.weak else 6", "6 damage, or 12 if the enemy has Weak"),
        # These would be misread as the ones above.
        ("unit.block - 3", "(unit.block - 3) damage"),
        ("sum(c.rank for c in hand)", "(sum(c.rank for c in hand)) damage"),
        ("sum(2 for c in hand)", "(sum(2 for c in hand)) damage"),
        ("3 +", "(3 +) damage"),
    ],
)
def test_a_formula_is_in_plain_words_or_else_as_written(value, words):
    assert text(made({"type": "hit", "value": value})) == f"Deal {words}."


PICK = {"type": "move_card", "from": "discard", "to": "hand"}


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ({"type": "lose_hp", "value": 3, "affects": "self"}, "Lose 3 health."),
        ({"type": "strength", "value": -2, "affects": "enemies"}, "All enemies lose 2 Strength."),
        ({"type": "damage", "value": 2, "affects": "self"}, "Take 2 plain damage."),
        ({"type": "heal", "value": 2, "when": "chance(30)"}, "30% chance: heal 2 health."),
        (
            {"type": "draw", "value": 1, "when": "not unit.block and round >= 2"},
            "If you have no Block and the number of the round is at least 2, draw 1 card.",
        ),
        (
            {"type": "hit", "value": 2, "times": "sum(c.kind == 'skill' for c in hand)"},
            "Deal 2 damage, once for each skill in your hand.",
        ),
        ({"type": "summon", "enemy": "mite"}, "Summon mite."),
        (
            {"type": "add_card", "card": ["cinder", "ram"], "to": "hand"},
            "Add 1 Cinder or ram, at random, to your hand.",
        ),
        (
            PICK | {"pick": "random", "value": 2, "where": "card.kind == 'attack'"},
            "Put 2 random attacks from your discard pile into your hand.",
        ),
        (PICK | {"to": "draw"}, "Put 1 card from your discard pile on top of your draw pile."),
        (
            PICK | {"from": "draw", "to": "discard", "pick": "top"},
            "Discard 1 card from the top of your draw pile.",
        ),
        (
            {"type": "script", "script": "target.scorch *= 2", "affects": "enemies"},
            "For all enemies, double that enemy's Scorch.",
        ),
        ({"type": "script", "script": "x = d6\nunit.block = x"}, "Run (x = d6; unit.block = x)."),
    ],
)
def test_each_kind_of_effect(effect, words):
    assert text(made(effect)) == words


def test_a_cost_that_is_a_formula_is_told_and_a_designers_text_replaces_all():
    card = made(cost="3 - played", exhaust=True)
    assert cost_text(card) == "?"
    assert card_lines(card)[0] == "Costs 3 energy, minus 1 for each card played this round."
    assert card_lines(made(exhaust=True, text="Poof")) == ["Poof"]


def test_target_is_whoever_an_enemys_effect_reaches():
    block = {"type": "block", "value": "target.strength"}
    assert action_text(made(block, block | {"affects": "friends"}).effects) == (
        "Gain Block equal to your Strength. All enemies gain Block equal to that enemy's Strength."
    )


def test_triggers_and_relics():
    assert relic_text(KILN.relics["flask"]) == "When you win a fight: heal 5 health."
    assert trigger_text(KILN.triggers["cinders"], KILN) == (
        "At the end of your turn: take 2 plain damage for each Cinder in your hand."
    )
    ward = {"on": "harm", "effects": [{"type": "script", "script": "amount = min(amount, 1)"}]}
    assert trigger_text(Trigger.model_validate(ward)) == (
        "When it is about to lose health: lower that to at most 1."
    )
    assert relic_text(Trigger.model_validate(ward | {"text": "Safe"})) == "Safe"


@pytest.mark.parametrize(
    ("place", "stat", "words"),
    [
        (0, "brittle", "A card's 10 Block gives 7. At the end of your turn: lose 1 Brittle."),
        (2, "brittle", "At the end of its turn: lose 1 Brittle."),
        (2, "barbs", "When it is hit: deal plain damage to the attacker equal to its Barbs."),
        (2, "mood", "No rule reads it."),
    ],
)
def test_a_status_has_help_from_the_rules_that_read_it(place, stat, words):
    own = {"heroes.stoker.brittle": 1, "enemies.slag.brittle": 1, "enemies.slag.barbs": 2}
    fight = KILN.tweak({"stats.fighter.mood": "calm"}).tweak(own | {"enemies.slag.mood": "grim"})
    fight = fight.start()
    assert [*map(str, statuses_of(fight, fight.enemies[1]))] == [
        "Brittle 1",
        "Barbs 2",
        "Mood grim",
    ]
    assert status_help(fight, place, stat) == words
