"""Today's numbers are those that the rules then use, and tell nothing of the luck to come."""

from collections import defaultdict
from random import Random

import pytest

from battleforge.cards.rules import effects
from battleforge.cards.rules.actions import End, Play
from battleforge.cards.text import forecasts
from battleforge.cards.text.intents import intent_damage, intent_text, lines_now, loss_text
from tests.cards.generated import any_encounter
from tests.cards.support import card, encounter


def hit(value, **keys):
    return {"type": "hit", "value": value, **keys}


def against(*intended, **changes):
    return encounter({"a": "block 2"}, [{"effects": intended}], **changes).start()


def test_dice_give_their_exact_mean_after_the_formula_for_a_hit():
    fight = against(hit("d6", times=3), combat__hit="value * value")
    assert intent_text(fight) == "Deal about 15.2 damage 3 times."  # 91 / 6, and not 3.5 squared
    assert intent_damage(fight, 1) == "~15.2\N{MULTIPLICATION SIGN}3"
    assert loss_text(fight) == ("You could be defeated", True)


def test_the_loss_counts_block_against_each_face_of_a_die():
    fight = against(hit("d6")).apply("play a")
    assert forecasts.loss(fight).mean == pytest.approx(10 / 6)
    assert loss_text(fight) == ("You would lose ~2 health", True)
    assert loss_text(against(hit(2)).apply("play a")) == ("Your block stops it", False)


def test_an_effect_after_a_roll_has_the_mean_of_what_that_leaves():
    fight = against({"type": "strength", "value": "d4"}, hit(1), hit(9, when="round > 1"))
    assert intent_text(fight) == "Gain about 2.5 Strength. Deal about 3.5 damage."


def test_an_intent_counts_what_the_enemies_before_it_do():
    fight = against(hit(3), {"type": "vulnerable", "value": 1})
    fight = fight.design.tweak({"enemy": ["jaw_worm"] * 2}).start()
    assert [intent_damage(fight, place) for place in (1, 2)] == ["3", "6"]
    assert loss_text(fight) == ("You would lose 9 health", True)


def test_a_card_has_a_span_until_an_enemy_is_pointed_at():
    cards = {"a": "vulnerable 1", "b": "hit 3", "x": card("", "X") | {"effects": [hit("2 * paid")]}}
    fight = encounter(cards).tweak({"enemy": ["jaw_worm"] * 2}).start().apply("play a 2")
    spans = [lines_now(fight, "b", target) for target in (None, 1, 2)]
    assert spans == [["Deal 3\N{EN DASH}6 damage."], ["Deal 3 damage."], ["Deal 6 damage."]]
    assert lines_now(fight, "x", 1) == ["Deal 6 damage."]


def test_too_many_dice_to_count_are_left_as_written():
    assert intent_text(against(hit("100d1000"))) == "Deal 100d1000 damage."


def hits_of(fight, action, monkeypatch):
    """The damage of each hit, by who made it, its effect and who took it."""
    hits, affect, hurt, now = defaultdict(list), effects.affect, effects._hurt, []

    def noting_rule(table, rule, act, place, attack):
        now[:] = [(act.unit, rule, place)]
        return affect(table, rule, act, place, attack)

    def noting_damage(table, place, damage, act, kind):
        hits[now[0]].append(damage)
        return hurt(table, place, damage, act, kind)

    with monkeypatch.context() as patch:
        patch.setattr(effects, "affect", noting_rule)
        patch.setattr(effects, "_hurt", noting_damage)
        return fight.apply(action), hits


def check_hits(found, rules, unit, target, hits):
    for rule, (forecast, *others) in zip(rules, found, strict=True):
        is_fixed = not (others or forecast.is_mean) and rule.effect.reaches == "target"
        if is_fixed and (dealt := hits.get((unit, rule, target))):
            shared = min(len(dealt), len(forecast.amounts))
            assert dealt[:shared] == [*forecast.amounts[:shared]]
            yield rule


def check_a_fight(seed, monkeypatch):
    fight, rng = any_encounter(seed).start(seed=seed), Random(seed)
    book = fight.design._rulebook
    while not fight.is_over and len(fight.history) < 8:
        action = rng.choice(fight.legal_actions())
        after, hits = hits_of(fight, action, monkeypatch)
        if isinstance(action, Play):
            target = action.target or next(each.place for each in fight.enemies if each.health)
            found = forecasts.card_forecasts(fight, action.card, target)
            assert found == forecasts.card_forecasts(fight._reseeded(1), action.card, target)
            yield from check_hits(found, book.cards[action.card].effects, 0, target, hits)
            assert after.log[-1].startswith(
                forecasts.certain_story(fight, action.card, target) or ""
            )
        elif action == End():
            assert (loss := forecasts.loss(fight)) == forecasts.loss(fight._reseeded(1))
            assert not loss.is_certain or loss.mean == fight.hero.health - after.hero.health
            for place, found in forecasts.intent_forecasts(fight).items():
                rules = book.enemies[fight.enemies[place - 1].id].actions[
                    fight._plans[place].action
                ]
                yield from check_hits(found, rules, place, 0, hits)
        fight = after


def test_in_any_fight_what_is_foretold_comes_true(monkeypatch):
    checked = [rule for seed in range(14) for rule in check_a_fight(seed, monkeypatch)]
    assert len(checked) > 5
