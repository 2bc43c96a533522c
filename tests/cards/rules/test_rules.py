from collections import Counter
from random import Random
from typing import get_args

import pytest
from hypothesis import given, settings
from scipy.stats import chisquare

import battleforge as bf
from battleforge.cards.model.effects import EffectType, keys_of
from tests.cards.support import card, encounter, small_encounters
from tests.support import edit, played


def after(design, *cards):
    return played(design.start(), *(each if each == "end" else f"play {each}" for each in cards))


@pytest.mark.parametrize(
    ("hit", "enemy", "before", "damage"),
    [
        ("hit 1", "", "strength 1, vulnerable 1", 4),
        ("hit 2", "weak 1", "vulnerable 1", 2),
        ("hit 2", "weak 1", "", 1),
        ("hit 0", "weak 1", "", 0),
        ("hit 3", "block 2", "", 1),
        ("hit 1 3", "block 2", "strength 1", 4),
        ("lose_hp 3", "block 2, weak 1", "strength 2, vulnerable 1", 3),
    ],
)
def test_what_a_hit_does(hit, enemy, before, damage):
    fight = after(encounter({"hit": hit, "before": before}, enemy), "end", "before", "hit")
    assert fight.enemy.health == 30 - damage


@pytest.mark.parametrize(
    ("tokens", "enemy", "damage", "vulnerable", "weak"),
    [
        ("per_hit", "", 4 + 4 + 2, 0, 0),
        ("per_attack", "", 4 + 4 + 4, 1, 0),
        ("per_hit", "weak 2", 2 + 2 + 1, 0, 2),
        ("per_attack", "weak 2", 2 + 2 + 2, 1, 1),
        ("per_hit", "block 20", 0, 0, 0),
        ("per_attack", "block 20, weak 1", 0, 1, 0),
    ],
)
def test_how_tokens_wear_off(tokens, enemy, damage, vulnerable, weak):
    design = encounter({"a": "vulnerable 2, hit 2 3"}, enemy, rules__tokens=tokens)
    fight = after(design, "end", "a")
    assert (30 - fight.enemy.health, fight.enemy.vulnerable, fight.hero.weak) == (
        damage,
        vulnerable,
        weak,
    )


def test_tokens_wear_per_attack_unless_the_file_says_otherwise(jaw_worm):
    assert jaw_worm.tweak({"rules.tokens": None}).rules.tokens == "per_attack"


def test_each_cap_holds_for_both_sides():
    everything = "block 99, strength 99, vulnerable 99, weak 99"
    design = encounter({"a": everything}, everything, rules__enemy_block_cap=7, rules__weak_cap=2)
    assert after(design, "a").hero.block == 20
    fight = after(design, "a", "end")
    assert (fight.hero, fight.enemy) == ((30, 0, 8, 3, 2), (30, 7, 8, 3, 2))


def test_block_lasts_until_its_owners_next_turn():
    design = encounter({"guard": "block 3"}, "hit 2, block 2")
    fight = after(design, "guard", "end")
    assert (fight.hero.health, fight.hero.block, fight.enemy.block) == (30, 0, 2)
    fight = fight.apply("end")
    assert (fight.hero.health, fight.enemy.block) == (28, 2)


def test_where_a_played_card_goes():
    cards = {"a": "", "b": card("", exhaust=True), "c": card("strength 1", kind="power")}
    fight = after(encounter(cards), "a", "b", "c")
    assert (fight.discard_pile, fight.exhaust_pile, fight.powers) == (("a",), ("b",), ("c",))
    fight = played(fight, "end", "end")
    assert (fight.hand, fight.hero.strength) == (("a",), 1)


def test_a_draw_reshuffles_and_stops_when_both_piles_are_empty():
    fight = after(encounter({"a": "", "peek": "draw 5"}), "a", "peek")
    assert (fight.hand, fight.draw_pile, fight.discard_pile) == (("a",), (), ("peek",))
    assert "draws 1 card" in fight.log[-1]


def test_cards_drawn_on_the_enemys_turn_stay():
    assert len(after(encounter({"a": ""}, "draw 2", 9, rules__hand_size=3), "end").hand) == 5


def test_copies_are_one_action_and_energy_is_paid_and_refilled():
    fight = encounter({"a": card("", 2), "b": card("", 1)}, copies=2).start()
    assert list(map(str, fight.legal_actions())) == ["play a", "play b", "end"]
    fight = fight.apply("play a")
    assert (fight.energy, list(map(str, fight.legal_actions()))) == (1, ["play b", "end"])
    assert fight.apply("end").energy == 3


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("play dear", "costs 4 energy, but only 3"),
        ("play free", "not in the hand"),
        ("play deer", "Did you mean 'dear'"),
        ("play", "Write it like 'play strike'"),
        (None, "is not an action"),
    ],
)
def test_refusals(action, reason):
    fight = after(encounter({"dear": card("", 4), "free": ""}), "free")
    with pytest.raises(bf.IllegalActionError, match=reason):
        fight.apply(action)


def test_at_most_a_hundred_cards_are_played_in_a_round():
    fight = after(encounter({"a": "draw 1"}, copies=2, rules__hand_size=1), *"a" * 100)
    assert (fight.hand, list(map(str, fight.legal_actions()))) == (("a",), ["end"])
    with pytest.raises(bf.IllegalActionError, match="At most 100"):
        fight.apply("play a")
    assert played(fight, "end", "play a").played == 1


def test_a_fight_ends_the_moment_that_a_side_falls():
    design = encounter({"a": "hit 40, block 5"}, "lose_hp 30, strength 1")
    won, lost = after(design, "a"), after(design, "end")
    assert (won.winner, won.reason, won.enemy.health, won.hero.block) == ("hero", "defeated", 0, 0)
    assert (lost.winner, lost.reason, lost.round, lost.enemy.strength) == (
        "enemy",
        "defeated",
        1,
        0,
    )
    with pytest.raises(bf.IllegalActionError, match="over"):
        won.apply("end")


def test_it_is_undecided_once_the_enemy_has_acted_in_the_last_round():
    fight = after(encounter({"a": ""}, "hit 1", max_rounds=2), "end", "end")
    assert (fight.winner, fight.reason, fight.round, fight.hero.health) == (
        None,
        "round_limit",
        2,
        28,
    )
    assert fight.legal_actions() == []


@pytest.mark.parametrize(("loop_to", "order"), [(None, "abccccc"), (0, "abcabca"), (1, "abcbcbc")])
def test_a_track(loop_to, order):
    actions = [{"intent": word, "effects": []} for word in "abc"]
    design = encounter({"a": ""}, actions, foe__pattern="track", foe__loop_to=loop_to)
    assert "".join(after(design, *["end"] * n).intent.intent for n in range(7)) == order


def test_the_die_and_the_shuffle_are_fair(jaw_worm):
    fights = [jaw_worm.start(seed=seed) for seed in range(3_000)]
    assert all(fight.roll in fight.intent.rolls for fight in fights)
    luck = Counter((fight.roll, "bash" in fight.hand) for fight in fights)
    assert len(luck) == 12
    assert chisquare(list(luck.values())).pvalue > 0.01


@settings(max_examples=30)
@given(small_encounters())
def test_no_card_is_made_or_lost(design):
    rng, fight = Random(0), design.start(seed=5)
    while not fight.is_over:
        fight = fight.apply(rng.choice(fight.legal_actions()))
        piles = fight.hand + fight.draw_pile + fight.discard_pile + fight.exhaust_pile
        assert Counter(piles + fight.powers) == dict(design.heroes["ironclad"].deck)
        assert min(*fight.hero, *fight.enemy, fight.energy) >= 0


WORM = "enemies.jaw_worm"


@pytest.mark.parametrize(
    ("path", "value", "rule"),
    [
        ("hero", "nobody", "unknown_reference"),
        ("enemy", "nobody", "unknown_reference"),
        ("cards.bash", None, "unknown_reference"),
        ("heroes.ironclad.deck", {"bash": 0}, "empty_deck"),
        ("heroes.ironclad.deck.bash", -1, "out_of_range"),
        ("heroes.ironclad.deck.bash", 199, "out_of_range"),
        ("heroes.ironclad.health", 0, "out_of_range"),
        ("heroes.ironclad.energy", -1, "out_of_range"),
        ("cards.bash.cost", -1, "out_of_range"),
        ("cards.bash.effects.0.value", -1, "out_of_range"),
        ("cards.bash.effects.0.times", 0, "out_of_range"),
        ("cards.bash.effects.1", {"type": "draw", "value": 1, "times": 2}, "out_of_range"),
        ("rules.weak_cap", -1, "out_of_range"),
        ("rules.hand_size", 0, "out_of_range"),
        ("max_rounds", 0, "out_of_range"),
        (f"{WORM}.health", 0, "out_of_range"),
        (f"{WORM}.actions.0.effects.0.value", -1, "out_of_range"),
        (f"{WORM}.actions", [], "pattern_mismatch"),
        (f"{WORM}.actions.0.rolls", [1], "pattern_mismatch"),
        (f"{WORM}.actions.0.rolls", [1, 2, 3], "pattern_mismatch"),
        (f"{WORM}.actions.0.rolls", [1, 2, 7], "pattern_mismatch"),
        (f"{WORM}.actions.3", {"effects": []}, "pattern_mismatch"),
        (f"{WORM}.pattern", "single", "pattern_mismatch"),
        (f"{WORM}.pattern", "track", "pattern_mismatch"),
        (f"{WORM}.loop_to", 0, "pattern_mismatch"),
    ],
)
def test_validation(jaw_worm, path, value, rule):
    draft = jaw_worm.tweak({path: value})
    assert {problem.rule for problem in draft.validate()} == {rule}
    assert draft._picture().shapes


def test_a_track_loops_to_one_of_its_own_positions():
    (problem,) = encounter({"a": ""}, foe__pattern="track", foe__loop_to=1).validate()
    assert "from 0 to 0" in problem.message


def test_an_unknown_effect_is_refused_on_loading(folder):
    edit(folder / "jaw-worm.toml", '"vulnerable"', '"vulnerabel"')
    with pytest.raises(bf.FileFormatError, match=r"cards.bash.effects.1.type.*'vulnerable'"):
        bf.load("jaw-worm.toml")


def test_any_card_can_be_tweaked_into_a_deck(jaw_worm):
    changes = {"cards.jab": card("hit 1"), "heroes.ironclad.deck.jab": 2}
    assert jaw_worm.tweak(changes).heroes["ironclad"].deck["jab"] == 2
    with pytest.raises(bf.FileFormatError, match=r"heroes\.ironclad\.deck\.bash"):
        jaw_worm.tweak({"heroes.ironclad.deck.bsah": 2})
    with pytest.raises(bf.FileFormatError, match=r"Did you mean 'cards\.bash\.cost'"):
        jaw_worm.tweak({"bash.cost": 2})


def test_the_bundled_encounters_use_every_rule_and_are_no_foregone_wins():
    designs = [bf.load(name) for name in ("jaw-worm", "sand-wraith", "bog-golem")]
    decks = [design.cards[key] for design in designs[1:] for key in design.heroes[design.hero].deck]
    assert len({effect.type for each in decks for effect in each.effects}) == 7
    assert {design.rules.tokens for design in designs[1:]} == {"per_hit", "per_attack"}
    assert {design.enemies[design.enemy].pattern for design in designs} == {
        "single",
        "die",
        "track",
    }
    for design in designs[1:]:
        assert 0.2 < bf.simulate(design, 200).summary()["value"]["win_share.hero"] < 0.8


def test_positions_in_one_tweak_all_count_from_before_it():
    design = encounter({"a": card(", ".join(f"hit {n}" for n in range(12)))}, "hit 1")
    changes = {f"cards.a.effects.{n}": None for n in (0, 2, 10)} | {"cards.a.effects.1.value": 50}
    values = [effect.value for effect in design.tweak(changes).cards["a"].effects]
    assert values == [50, *range(3, 10), 11]


def test_a_key_outside_its_table_is_sent_there(folder):
    path = bf.save(bf.load("jaw-worm"), "mine.toml")
    path.write_text("hand_size = 3\n" + path.read_text())
    with pytest.raises(bf.FileFormatError, match=r"hand_size: this key belongs under \[rules\]"):
        bf.load(path)


@pytest.mark.parametrize("kind", get_args(EffectType))
def test_every_effect_type_is_played_and_drawn(kind):
    keys = {"value": 1, "stat": "mark", "script": "unit.mark = 1", "enemy": "jaw_worm", "card": "a"}
    keys |= {"from": "hand", "to": "discard", "pick": "all"}
    effects = [{"type": kind} | {key: keys[key] for key in keys_of(kind) if key in keys}]
    cards, stats = {"a": card("", effects=effects)}, {"fighter": {"mark": 0}}
    fight = encounter(cards, [{"effects": effects}], stats=stats).start()
    assert fight._picture().shapes
    assert played(fight, "play a", "end").round == 2
