"""The rules that a designer writes, each on the smallest fight that shows it."""

from collections import Counter

import pytest
from scipy.stats import chisquare

import battleforge as bf
from battleforge.cards.model.limits import MAX_CARDS, MAX_PLACES
from tests.cards.support import JAW_WORM, KILN, KILN_RUN
from tests.support import played


def does(kind, value=None, **keys):
    keys = {key.rstrip("_"): each for key, each in keys.items()}
    return {"type": kind, **({} if value is None else {"value": value}), **keys}


def script(text, **keys):
    return does("script", script=text, **keys)


def on(moment, *effects, **keys):
    return {"on": moment, "effects": [*effects], **keys}


def design(cards, enemy=(), group=1, deck=None, **changes):
    """Everyone has 30 health. A card is a list of effects, or a table. `mark` is an own stat."""
    tables = {
        key: {"kind": "skill", "cost": 0} | (each if isinstance(each, dict) else {"effects": each})
        for key, each in cards.items()
    }
    start = {
        "stats": {"fighter": {"mark": 0, "hidden": False}},
        "rules": {"hand_size": 10},
        "cards": {key: {"effects": []} | each for key, each in tables.items()},
        "heroes.ironclad": {"health": 30, "energy": 3, "deck": deck or dict.fromkeys(cards, 1)},
        "enemies": {"e": {"health": 30, "pattern": "single", "actions": [{"effects": [*enemy]}]}},
        "enemy": ["e"] * group,
    }
    return JAW_WORM.tweak(start).tweak({key.replace("__", "."): v for key, v in changes.items()})


def after(made, *actions, seed=0):
    verbs = ("end", "pick")
    return played(
        made.start(seed=seed), *(a if a.startswith(verbs) else f"play {a}" for a in actions)
    )


def healths(fight):
    return [each.health for each in (fight.hero, *fight.enemies)]


def legal(fight):
    return [*map(str, fight.legal_actions())]


def noting(digit):
    """Appends a digit to the hero's mark, to show an order."""
    return script(f"unit.mark = unit.mark * 10 + {digit}", affects="self")


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        (does("hit", 3), [30, 30, 27, 30]),
        (does("hit", 3, affects="enemies", times=2), [30, 24, 24, 24]),
        (does("damage", 3, affects="self"), [27, 30, 30, 30]),
        (does("lose_hp", "target.health // 2", affects="friends"), [15, 30, 30, 30]),
        (does("hit", 3, when="target.health < 30"), [30, 30, 30, 30]),
        (does("hit", "0 - 5"), [30, 30, 30, 30]),
        (does("hit", 1, times="500"), [30, 30, 0, 30]),
        (script("target.health -= 40\ntarget.health += 7"), [30, 30, 7, 30]),
    ],
)
def test_whom_an_effect_reaches(effect, expected):
    fight = design({"a": [effect]}, group=3).start()
    aim = " 2" * ("play a 2" in legal(fight))
    assert healths(fight.apply(f"play a{aim}")) == expected


def test_a_random_enemy_is_drawn_for_each_hit_from_the_living():
    made = design({"a": [does("hit", 20, times=4, affects="random_enemy")]}, group=3)
    ends = Counter(tuple(healths(after(made, "a", seed=seed))[1:]) for seed in range(200))
    assert {tuple(sorted(end)) for end in ends} == {(0, 0, 30), (0, 10, 10)}
    assert len(ends) == 6


def test_aiming():
    cards = {"a": [does("hit", 30)], "b": [does("block", 1)], "c": [does("block", "target.health")]}
    fight = design(cards, group=2, deck={"a": 2, "b": 1, "c": 1}).start()
    assert legal(fight) == ["play a 1", "play a 2", "play b", "play c 1", "play c 2", "end"]
    for action, reason in (("a", "needs an enemy"), ("b 1", "not aimed"), ("a 3", "in place 3")):
        with pytest.raises(bf.IllegalActionError, match=reason):
            fight.apply(f"play {action}")
    fight = fight.apply("play a 1")
    assert legal(fight) == ["play a", "play b", "play c", "end"]
    assert fight.apply("play a 2") == fight.apply("play a")
    assert (fight.apply("play a").winner, fight.enemy.health) == ("hero", 0)


def test_a_card_keeps_a_target_that_has_fallen():
    made = design({"a": [does("hit", 30), does("hit", 5), does("block", 2)]}, group=2)
    fight = after(made, "a 1")
    assert (healths(fight), fight.hero.block) == ([30, 0, 30], 2)


def test_costs():
    cards = {
        "x": {"cost": "X", "effects": [does("hit", 2, times="paid")]},
        "f": {"cost": "2 - played", "effects": [does("energy", "paid + 1")]},
        "only": {"playable": "all(c == 'only' for c in hand)"},
    }
    made = design(cards)
    assert (after(made, "x").enemy.health, after(made, "x").energy) == (24, 0)
    assert after(made, "f", "x").enemy.health == 22
    assert [legal(after(made, *each)) for each in (["x"], ["f", "x"])] == [
        ["end"],
        ["play only", "end"],
    ]
    with pytest.raises(bf.IllegalActionError, match="only if all"):
        after(made, "only")


def test_combat_formulas():
    made = design(
        {"a": [does("vulnerable", 2), does("hit", 3), does("block", 4)]},
        [does("block", 4)],
        combat={"hit": "value * 3 + target.vulnerable", "block": "value + 5", "keep_block": "6"},
    )
    fight = after(made, "a")
    assert (fight.enemy.health, fight.enemy.vulnerable, fight.hero.block) == (19, 2, 9)
    fight = played(fight, "end", "end")
    assert (fight.hero.block, fight.enemy.block) == (6, 8)


def test_caps_bind_scripts_and_a_status_may_fall():
    effects = [script("unit.block = 99\ntarget.block = 99\nunit.strength = 99\ntarget.weak -= 5")]
    effects += [does("status", -3, stat="mark"), does("status", 4, stat="hidden")]
    caps = {"rules__hero_block_cap": 5, "rules__enemy_block_cap": 7, "rules__strength_cap": 2}
    fight = after(design({"a": effects}, **caps), "a")
    assert (fight.hero, fight.enemy) == ((30, 5, 2, 0, 0), (30, 7, 0, 0, 0))
    assert (fight.enemy.mark, fight.enemy.hidden) == (-3, True)


def test_health_stays_within_full():
    made = design(
        {"a": [script("unit.full_health = 20")], "b": [does("heal", 50)]}, [does("hit", 5)]
    )
    assert (after(made, "a").hero.health, after(made, "a", "end", "b").hero.health) == (20, 20)


def test_the_order_of_a_card_and_of_a_turn():
    moments = ("exhaust", "play", "turn_end", "round_end", "shuffle", "draw", "turn_start")
    triggers = {
        m: on(m, script(f"unit.strength = unit.strength * 10 % 10000 + {n}"), when="unit.is_hero")
        for n, m in enumerate(moments, 1)
    }
    made = design({"a": {"exhaust": True}, "b": []}, triggers=triggers, rules__strength_cap=9999)
    assert made.start().hero.strength == 667
    assert after(made, "a").hero.strength % 100 == 12
    assert after(made, "a", "end").hero.strength == 4567
    assert after(made.tweak({"max_rounds": 1}), "a", "end").hero.strength == 1234


def test_triggers_run_in_order_and_then_relics_for_those_who_have_them():
    triggers = {"z": on("play", noting(1)), "y": on("play", noting(2))}
    relics = {"q": on("play", noting(3)), "p": on("play", noting(4)), "o": on("play", noting(5))}
    made = design({"a": []}, triggers=triggers, relics=relics, heroes__ironclad__relics=["p", "q"])
    assert [each.mark for each in (after(made, "a").hero, after(made, "a").enemy)] == [1234, 12]
    assert made != made.tweak({"triggers": dict(reversed(triggers.items()))})


def test_round_one_keeps_what_the_start_gave_and_health_gained_at_the_end_counts():
    triggers = {
        "start": on("fight_start", does("block", 4), does("energy", 1), when="unit.is_hero"),
        "end": on("fight_end", does("heal", 3)),
    }
    made = design({"a": [does("hit", 30)]}, [does("lose_hp", 9)], triggers=triggers)
    assert [(each.hero.block, each.energy) for each in (after(made), after(made, "end"))] == [
        (4, 4),
        (0, 3),
    ]
    assert (after(made, "end", "a").winner, after(made, "end", "a").hero.health) == ("hero", 24)


def test_harm_and_afflictions_can_be_lowered_and_not_raised():
    cards = {"a": [does("hit", 9), does("weak", 3), does("status", 2, stat="mark", affects="self")]}
    for text, health, weak in (("amount = min(amount, 1)", 29, 1), ("amount *= 5", 21, 3)):
        triggers = {moment: on(moment, script(text)) for moment in ("harm", "afflict")}
        fight = after(design(cards, triggers=triggers), "a")
        assert (fight.enemy.health, fight.enemy.weak, fight.hero.mark) == (health, weak, 2)


def test_a_hit_trigger_knows_who_hit_and_how_much_was_lost():
    back = on("hit", does("damage", "amount + 1"), when="not unit.is_hero")
    made = design(
        {"a": [does("hit", 3, times=2), does("damage", 1)]},
        [does("block", 4)],
        triggers={"t": back},
    )
    assert healths(after(made, "end", "a")) == [26, 27]


def test_a_trigger_does_not_set_itself_off_for_the_same_fighter():
    made = design({"a": [does("block", 2)]}, triggers={"t": on("block", does("block", "amount"))})
    assert after(made, "a").hero.block == 4


def test_the_fallen_stop_and_only_run_defeat():
    triggers = {
        "barbs": on("hit", does("damage", 30), when="unit.is_hero"),
        "burst": on("defeat", does("lose_hp", 4), does("heal", 9), script("unit.health = 9")),
    }
    made = design({"a": []}, [does("hit", 1, times=5)], group=2, triggers=triggers)
    fight = after(made, "end")
    assert (healths(fight), fight.winner) == ([24, 0, 0], "hero")


def test_the_hero_loses_if_both_fall_together():
    assert (
        after(design({"a": [script("unit.health = 0\ntarget.health = 0")]}), "a").winner == "enemy"
    )


def test_a_loop_of_triggers_ends_undecided_however_deep_it_goes():
    triggers = {f"t{n}": on("block", does("block", 1)) for n in range(1_001)}
    fight = after(
        design({"a": [does("block", 1)]}, triggers=triggers, rules__hero_block_cap=9_999), "a"
    )
    assert (fight.winner, fight.reason, fight.hero.block) == (None, "trigger_limit", 1_001)
    assert "1,000 triggers" in fight.log[-1]


def test_a_deck_stops_growing():
    made = design({"a": [does("add_card", 600, card=["a", "b"], to="discard")], "b": []})
    fight = after(made, "a", "end", "a")
    assert len(fight.hand + fight.draw_pile + fight.discard_pile) == MAX_CARDS


def test_innate_retained_and_fleeting_cards():
    cards = {"a": [], "first": {"innate": True, "retain": True}, "gone": {"fleeting": True}}
    made = design(cards, deck={"a": 30, "first": 1}, rules__hand_size=1)
    assert (made.start().hand, after(made, "end").hand) == (("first",), ("a", "first"))
    fight = after(design(cards, triggers={"t": on("exhaust", does("block", 1))}), "end")
    assert (fight.exhaust_pile, fight.hand) == (("gone",), ("a", "first"))


def test_a_full_hand():
    cards = {"a": [does("draw", 5), does("add_card", 2, card="b", to="hand")], "b": []}
    fight = after(design(cards, deck={"a": 9}, rules__hand_size=2, rules__hand_limit=3), "a")
    assert (fight.hand, fight.discard_pile) == (("a",) * 3, ("a", "b", "b"))


def test_choosing(folder):
    stow = [does("move_card", 2, from_="hand", to="draw", where="card != 'd'"), does("draw", 1)]
    made = design({"a": stow, "b": [], "c": [], "d": []}, deck={"a": 1, "b": 2, "c": 1, "d": 1})
    fight = after(made, "a")
    assert (legal(fight), fight.played, fight.discard_pile) == (["pick b", "pick c"], 0, ())
    for refused in ("end", "play b", "pick d"):
        with pytest.raises(bf.IllegalActionError, match="waits for you to pick b or c"):
            fight.apply(refused)
    chosen = played(fight, "pick b", "pick c")
    assert (chosen.hand, chosen.on_top, chosen.played) == (("b", "c", "d"), ("b",), 1)
    assert fight.apply("pick c").choice is None  # only one kind is left
    assert bf.load(bf.save(fight, "choosing.json")) == fight


def test_each_copy_is_upgraded_once_and_only_moves_set_off_discard():
    cards = {"a": {"upgrade": "b"}, "b": {"upgrade": "c"}, "c": []}
    cards["up"] = [does("upgrade_card", from_="hand", pick="all")]
    cards["drop"] = [does("move_card", 9, from_="hand", to="discard", pick="random")]
    made = design(cards, triggers={"t": on("discard", does("strength", 1))})
    assert after(made, "up").hand == ("b", "c", "c", "drop")
    assert [after(made, each).hero.strength for each in ("drop", "end")] == [4, 0]


def test_the_top_of_an_empty_draw_pile_is_nothing():
    made = design({"a": [], "mill": [does("move_card", 3, from_="draw", to="exhaust", pick="top")]})
    assert after(made, "a", "mill").exhaust_pile == ()


def test_summons_take_the_next_place_and_first_act_next_round():
    made = design({"a": [does("hit", 30)]}, [does("lose_hp", 1), does("summon", enemy="e")])
    assert healths(after(made, "end")) == [29, 30, 30]
    assert healths(after(made, "end", "a 1", "end")) == [28, 0, 30, 30]
    assert len(after(made, *["end"] * 4).enemies) == 5


def test_a_fight_has_a_last_place():
    again = on("defeat", does("summon", enemy="e"))
    made = design(
        {"a": [does("hit", 30, times=100, affects="random_enemy")]}, group=2, triggers={"t": again}
    )
    assert (len(after(made, "a").enemies), after(made, "a").winner) == (MAX_PLACES, "hero")


def test_weights_read_the_last_action_and_its_streak():
    actions = [
        {"id": "x", "weight": "last != 'x' or streak < 2", "effects": []},
        {"id": "y", "weight": "round < 7 and last == 'x' and streak == 2", "effects": []},
    ]
    made = design({"a": []}, enemies__e__pattern="weighted", enemies__e__actions=actions)
    intents = [after(made, *["end"] * rounds).intent for rounds in range(10)]
    assert "".join(each.id if each else "-" for each in intents) == "xxyxxyxx--"


def test_each_copy_rolls_its_own_health_and_intent_fairly():
    fights = [KILN.start(seed=seed) for seed in range(600)]
    rolled = Counter((fight.enemies[0].health, fight.enemies[2].health) for fight in fights)
    assert (len(rolled), min(rolled), max(rolled)) == (25, (9, 9), (13, 13))
    intents = Counter(tuple(fight.enemies[at].intent.id for at in (0, 2)) for fight in fights)
    found = [intents[one, other] for one in ("nip", "spit") for other in ("nip", "spit")]
    assert chisquare(found, [600 * share / 16 for share in (9, 3, 3, 1)]).pvalue > 0.01


SWING, MITE = "cards.swing.effects.0", "enemies.mite"


@pytest.mark.parametrize(
    ("path", "value", "rule"),
    [
        ("enemy", ["mite"] * 6, "out_of_range"),
        ("enemy", ["mite", "might"], "unknown_reference"),
        ("heroes.stoker.relics", ["flask", "flask"], "duplicate_entry"),
        ("rules.lasting", ["scorched"], "unknown_reference"),
        ("stats.fighter.block", 0, "reserved_name"),
        ("tables.hand", 3, "reserved_name"),
        ("cards.swing.upgrade", "swung", "unknown_reference"),
        ("cards.swing.cost", "d6", "bad_formula"),
        (f"{SWING}.value", "unit.scorh", "bad_formula"),
        (f"{SWING}.value", "amount", "bad_formula"),
        (f"{SWING}.stat", "scorch", "effect_mismatch"),
        (SWING, does("status", 1), "effect_mismatch"),
        (SWING, does("status", 1, stat="block"), "unknown_reference"),
        (SWING, does("draw", 1, affects="self"), "effect_mismatch"),
        (SWING, does("draw", 1, times=2), "out_of_range"),
        (SWING, does("move_card", from_="hand", to="draw", pick="top"), "effect_mismatch"),
        (SWING, script("unit.is_hero = 0"), "bad_formula"),
        ("triggers.barbs.effects.0", script("amount = 0"), "reserved_name"),
        ("triggers.barbs.effects.0", does("upgrade_card", from_="hand"), "effect_mismatch"),
        (f"{MITE}.health", [13, 9], "inverted_bounds"),
        (f"{MITE}.actions.1.weight", "last != 'spat'", "bad_formula"),
        (f"{MITE}.actions.1.weight", None, "pattern_mismatch"),
    ],
)
def test_validation(path, value, rule):
    assert {problem.rule for problem in KILN.tweak({path: value}).validate()} == {rule}


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        ("triggers.plating", None, "stats.fighter.plating"),
        ("relics.flask.on", "defeat", "relics.flask.on"),
        ("triggers.barbs.when", "unit.barbs and card.kind == 'attack'", "triggers.barbs.when"),
        ("triggers.mend.effects.0.script", "vulnerable -= 1", "triggers.mend.effects.0.script"),
        ("triggers.gift", on("fight_start", does("energy", 1)), "triggers.gift"),
        ("cards.temper.effects.1.value", 2, "cards.temper.effects.1.value"),
        ("cards.stoke.effects.0.to", "hand", "cards.stoke.effects.0.to"),
        ("rules.hand_limit", 4, "rules.hand_limit"),
    ],
)
def test_what_can_never_work_as_meant_is_a_warning(path, value, place):
    made = KILN.tweak({path: value})
    assert (made.validate(), [each.values["path"] for each in made.warnings()]) == ([], [place])


@pytest.mark.parametrize(
    ("path", "value", "advice"),
    [
        (f"{SWING}.times", "X", "write `paid`"),
        (f"{SWING}.value", "len(hand)", "for u in hand"),
        (f"{SWING}.value", "'swing' in hand", "any(u.id == 'word' for u in hand)"),
        (f"{SWING}.value", "unit.energy", "just `energy`"),
        (f"{SWING}.value", "sum(c.cost for c in hand)", "Write `paid`"),
        (f"{SWING}.value", "distance(unit, target)", "no board"),
        (f"{SWING}.value", "nonsense", "`round`"),
        (SWING, script("energy += 1"), "the type energy"),
        (SWING, script("energy(1)"), "Add an effect of that type"),
        (SWING, script("draw(2)"), "Add an effect of that type"),
        (SWING, does("hit", 1, target="enemies"), "write `affects`"),
        (f"{SWING}.type", "scorch", "'status', 'script', 'summon', 'add_card', 'move_card' or 'up"),
        (MITE, {"health": 3, "pattern": "single", "actions": [], "block": 2}, "on fight_start"),
        ("rules.lasting", ["strength"], "only health lasts"),
        ("pools.boss", ["foreman"], '[["foreman"]]'),
        ("floors.3.rest", 0.3, "Write 30"),
    ],
)
def test_a_natural_mistake_is_told_its_fix(path, value, advice):
    try:
        (problem,) = KILN_RUN.tweak({path: value}).validate()
    except bf.FileFormatError as error:
        problem = error
    assert advice in str(problem)
