"""What a view says of a click is what the click does."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.cards.picture import layout
from battleforge.cards.picture.fight import fight_picture
from battleforge.core.drawing import shapes
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.grid.grids import SQUARE
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.events import Rolled
from battleforge.tactics.rules.narration import impacts_text
from battleforge.tactics.text.names import called
from battleforge.widgets.tactics.board import hints, orders
from battleforge.widgets.tactics.board.highlights import HIT, playtest_picture
from battleforge.widgets.tactics.board.playtest import Playtest
from tests.cards.support import TYPES, card, encounter
from tests.strategies import scenarios
from tests.support import ability, arena, effect, scouts_with, skirmish, unit
from tests.widgets.cards.test_card_view import Player
from tests.widgets.designer import words
from tests.widgets.hands import Hands


def archer(*enemies, weapons=("bow", "sword"), rows=("............",) * 6, **changes):
    """A board with r1 selected. It stands at 0,0, faces east and has speed 5."""
    red = [unit("r1", "scout", 0, 0, weapons=[*weapons], facing="E")]
    blue = [unit(f"b{number}", "scout", *at) for number, at in enumerate(enemies, 1)]
    hands = Hands(bf.play(skirmish(red, blue, rows, **changes), first="red", seed=1))
    hands.click((0, 0))
    return hands


def badges(hands):
    return [each.text for each in hands.drawn(shapes.Text) if "%" in each.text]


def test_an_archer_charges_an_enemy_that_it_cannot_shoot():
    hands = archer((0, 4))
    hands.hover((0, 4))
    assert "Charge Blue Scout, to 0,3, and attack: Blue Scout takes" in hands.status
    hands.click((0, 4))
    assert hands.history == ["charge r1 b1 0,3", "attack r1 b1"]
    hands.press("Undo")
    assert hands.history == []


def test_an_archer_that_could_do_either_shoots_and_is_told_how_to_charge():
    hands = archer((3, 0))
    hands.hover((3, 0))
    assert "Or first press Charge." in hands.status
    hands.press("Charge")
    assert badges(hands) == []
    hands.click((3, 0))
    assert hands.history == ["charge r1 b1 2,0"]
    hands.press("Undo")
    hands.click((0, 0), (3, 0))
    assert hands.history == ["shoot r1 bow b1"]


def test_a_charge_is_preferred_to_a_shot_that_cannot_hit():
    hands = archer((5, 0), weapons__bow__to_hit=6)
    assert badges(hands) == []
    hands.click((5, 0))
    assert hands.history == ["charge r1 b1 4,0", "attack r1 b1"]


@pytest.mark.parametrize(
    ("button", "strength", "badge", "weapon"),
    [(None, 4, "50%", "crossbow"), ("Shoot bow", 4, "67%", "bow"), (None, 7, "67%", "bow")],
)
def test_the_badge_is_of_the_weapon_that_the_click_uses(button, strength, badge, weapon):
    """At strength 7 the bow defeats b1, and so more damage would be worth nothing."""
    changes = {"weapons__bow__strength": strength, "weapons__crossbow__strength": 20}
    hands = archer((3, 0), weapons=("bow", "crossbow"), **changes)
    hands.press(*filter(None, [button]))
    assert badges(hands) == [badge]
    hands.click((3, 0))
    assert hands.history == [f"shoot r1 {weapon} b1"]


def test_an_enemy_one_move_away_is_reached_and_attacked_from_the_better_ground():
    hill = {"terrain__hill": {"symbol": "h", "move_cost": 1, "defense": 2}}
    red, blue = [unit("r1", "striker", 0, 0)], [unit("b1", "scout", 2, 2)]
    for rows, tile in ((["...", "..h", "..."], "2,1"), (["...", "...", ".h."], "1,2")):
        hands = Hands(bf.play(arena(red, blue, rows, **hill), first="red"))
        hands.click((0, 0))
        hands.hover((2, 2))
        assert f"Move to {tile}, and attack: Scout takes 4 damage" in hands.status
        hands.click((2, 2))
        assert hands.history == [f"move r1 {tile}", "attack r1 b1"]


def test_a_refusal_names_what_stands_in_the_way():
    hands = archer((11, 5))
    hands.click((11, 5))
    assert "No shot: Blue Scout is out of range" in hands.status
    assert "No attack: Blue Scout is out of range: the way to it costs 15" in hands.status
    hands = archer((0, 5), weapons=())
    hands.click((0, 1), (0, 5))
    assert (
        "Red Scout has one action left, and needs two to reach Blue Scout and attack."
        in hands.status
    )
    hands = archer((1, 0), (9, 0), weapons=())
    hands.click((9, 0))
    assert "Only a charge would reach Blue Scout 2, and Red Scout is engaged with" in hands.status
    hands = archer((2, 0), weapons=(), rows=[".#..", "...."], archetypes__scout__speed=0)
    assert "cannot move" in hands.status


def test_a_long_area_preview_is_summed_up_and_listed_whole():
    storm = scouts_with(storm=ability(effect("pierce", 6, affects="all"), radius=2))
    hands = archer(*((x, y) for x in (1, 2) for y in (1, 2, 3)), units__b1__health=7, **storm)
    hands.press("storm")
    hands.hover((1, 1))
    assert "storm reaches 5 enemies and 1 friend; it defeats 4 enemies and 1 friend" in hands.status
    assert {each.text for each in hands.drawn(shapes.Text) if "KO" in each.text} == {"KO"}
    listed = words(hands.board)
    assert "Red Scout takes 6 piercing damage and is defeated." in listed
    assert "Blue Scout 1 takes 6 piercing damage (1 left)." in listed
    alike = ", ".join(f"Blue Scout {number}" for number in (2, 3, 4, 5))
    assert f"{alike} : each takes 6 piercing damage and is defeated." in listed
    hands.click((1, 1))
    assert "bf-hidden" not in hands.board._log._dom_classes


def can_be_hit(match, fighter, enemy):
    """By a shot or an attack now, or by an attack after any one action."""
    own = [each for each in match.legal_actions() if getattr(each, "unit", None) == fighter.id]
    if any(each.kind in ("attack", "shoot") and each.target == enemy.id for each in own):
        return True
    ways = (
        a
        for a in own
        if a.kind in ("move", "run", "charge") and SQUARE.distance(a.to, enemy.at) == 1
    )
    attack = f"attack {fighter.id} {enemy.id}"
    return any(attack in map(str, match.apply(way).legal_actions()) for way in ways)


def check_a_click(playtest, tile):
    """The words and marks before a click, against what it did."""
    before, layout = playtest.match, Layout.of(playtest.match.design.board)
    fighter, order, other = playtest.selected, playtest.order, before.unit_at(tile)
    playtest.hover = None
    drawn = playtest_picture(playtest).shapes
    marks = [s for s in drawn if isinstance(s, shapes.Rect) and s.style.stroke == HIT]
    is_marked = tile in {layout.tile_at(mark.x, mark.y) for mark in marks}
    chances = [s for s in drawn if isinstance(s, shapes.Text) and s.text.endswith("%")]
    badge = [each.text for each in chances if layout.tile_at(each.x, each.y + 2) == tile]
    playtest.hover = tile
    hint, refusal = hints.hint(playtest), None
    said = " ".join(
        [hint.text, *(f"{who} {each.words}" for each in hint.outcomes for who in each.units)]
    )
    try:
        playtest.click(tile)
    except bf.IllegalActionError as error:
        refusal = str(error)
    after, done = playtest.match, len(before.history)
    played = [(step.action, step) for step in after._steps[done:]]
    if refusal is not None:
        assert (said, played) == (refusal, [])
    if order is None and other and other.team != fighter.team:
        assert is_marked == bool(played)
        assert any(a.kind in ("attack", "shoot") for a, _ in played) == can_be_hit(
            before, fighter, other
        )
    assert bool(badge) == any(action.kind == "shoot" for action, _ in played)
    for action, step in played:
        if action.kind in ("move", "run", "charge"):
            assert said.lower().startswith(action.kind)
            assert f"to {tile_text(action.to)}," in said
        elif action.kind == "face":
            assert said.startswith(f"Face {action.facing}.")
        elif all(die.hits for die in step.all_of(Rolled)):
            impacts = step.all_of(Impact)
            for unit_id in {each.unit.id for each in impacts} or [None]:
                own = (each for each in impacts if each.unit.id == unit_id)
                assert impacts_text(own, called(before.design).get) in said
        if action.kind == "shoot":
            needed = step.all_of(Rolled)[0].needed
            assert badge == [f"{min(6, max(0, 7 - needed)) / 6:.0%}"]
            assert said.startswith(f"{badge[0]} to hit: {action.weapon} needs {needed}")


@settings(max_examples=40)
@given(scenarios(sides=(3, 7), team_sizes=(2, 4)), st.integers(0, 999))
def test_any_click_on_any_board_does_what_its_preview_said(scenario, seed):
    rng = Random(seed)
    playtest = Playtest(scenario.start(seed=seed), {}, rng, keeps_first=True)
    for _ in range(25):
        if (match := playtest.match).is_over:
            break
        living = [each for each in match.units if each.is_alive]
        ready = [each for each in living if each.team == match.active_team and each.actions_left]
        if not ready or rng.random() < 0.1:
            playtest.end_turn()
            continue
        playtest.deselect()
        playtest.click((fighter := rng.choice(ready)).at)
        offered = orders.orders_for(match, fighter)
        usable = [each for each in offered if not orders.why_not(match, fighter, each)]
        if usable and rng.random() < 0.4:
            playtest.give(rng.choice(usable))
        if playtest.match is match:
            enemies = [each.at for each in match.enemies_of(fighter)]
            check_a_click(
                playtest, rng.choice(enemies if rng.random() < 0.7 else [*scenario.board])
            )


def intent_of(fight):
    texts = (each for each in fight_picture(fight).shapes if isinstance(each, shapes.Text))
    return " ".join(t.text for t in texts if t.size == 13 and layout.INTENT.holds(t.x, t.y))


@pytest.mark.parametrize(
    ("enemy", "changes", "actions", "intent"),
    [
        ("hit 5, strength 3", {}, ["end"], "Deal 8 damage. Gain 3 Strength."),
        ("strength 3, hit 1 2", {}, [], "Gain 3 Strength. Deal 4 damage 2 times."),
        ("hit 5", {}, ["play a"], "Deal 4 damage."),
        ("hit 5, vulnerable 1", {}, ["end"], "Deal 10 damage. Apply 1 Vulnerable."),
        (
            "vulnerable 1, hit 2 3",
            {"rules__tokens": "per_hit"},
            [],
            "Apply 1 Vulnerable. Deal 4 damage. Deal 2 damage 2 times.",
        ),
        ("block 9", {"rules__enemy_block_cap": 4}, ["end"], "Gain 4 Block."),
        ("hit 40 2, draw 3", {}, [], "Deal 40 damage 2 times. You draw 1 card."),
    ],
)
def test_an_intent_counts_strength_tokens_and_limits(enemy, changes, actions, intent):
    fight = encounter({"a": "weak 1"}, enemy, **changes).start()
    for action in actions:
        fight = fight.apply(action)
    me = Player(bf.play(fight))
    me.pointer("mouse_move", *layout.INTENT.centre)
    assert intent_of(fight) == intent
    assert me.status.startswith(f"When you end the turn: {intent}")


def test_a_card_in_the_hand_counts_them_too_and_says_what_is_written():
    me = Player(bf.play(encounter({"a": card("hit 6"), "b": card("strength 2")}), seed=1))
    me.pick(1)
    me.click(layout.ENEMY)
    me.pointer("mouse_move", *layout.card_areas(1)[0].centre)
    assert "Deal 8 damage." in me.texts
    assert "Deal 8 damage. (As written: Deal 6 damage.)" in me.status


def total(pattern, text):
    return sum(int(found[1]) * int(found[2] or 1) for found in re.finditer(pattern, text))


@pytest.mark.parametrize("seed", range(30))
def test_any_intent_is_what_the_enemy_then_does(seed):
    rng = Random(seed)

    def some_effects():
        kinds = rng.choices(["hit", "hit", *TYPES], k=rng.randint(1, 4))
        times = {"hit": rng.randint(1, 3)}
        return ",".join(f"{kind} {rng.randint(0, 4)} {times.get(kind, 1)}" for kind in kinds)

    caps = ("enemy_block", "strength", "vulnerable", "weak")
    changes = {f"rules__{each}_cap": rng.choice([2, 5, 999]) for each in caps}
    changes |= {"hero__health": 9_000, "foe__health": 9_000}
    changes["rules__tokens"] = rng.choice(["per_hit", "per_attack"])
    cards = {key: card(some_effects(), 1) for key in "abc"}
    me = Player(bf.play(encounter(cards, some_effects(), **changes), seed=seed))
    for _ in range(4):
        me.pick(rng.randrange(3))
        me.click(layout.ENEMY)
        me.pointer("mouse_move", *layout.INTENT.centre)
        said, before = me.status.split("(")[0], me.editor.match
        me.press("End turn")
        after = me.editor.match
        harm = total(r"Deal (\d+) damage(?: (\d+) times)?", said)
        harm = max(0, harm - before.hero.block) + total(r"You lose (\d+)()", said)
        assert before.hero.health - after.hero.health == harm
        assert after.enemy.block == total(r"Gain (\d+)() Block", said)
        assert after.enemy.strength - before.enemy.strength == total(r"(\d+)() Strength", said)
        assert after.hero.weak - before.hero.weak == total(r"(\d+)() Weak", said)
