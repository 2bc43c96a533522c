"""A designer's own combat on the board: odds, weapons, free strikes, scripts and the log."""

import re
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from html import unescape
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.core.drawing import shapes
from battleforge.formulas.odds import Work
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.rules.actions import Attack
from battleforge.tactics.rules.events import Struck
from battleforge.tactics.rules.turns import why_cannot_act
from battleforge.widgets.play_session import Playthrough
from battleforge.widgets.tactics.board import highlights, hints, orders, panels
from battleforge.widgets.tactics.board.clicks import first_steps
from battleforge.widgets.tactics.board.playtest import Playtest
from battleforge.widgets.timeline import Timeline
from benchmarks.examples import EXAMPLES
from tests.own_rules import own_scenarios
from tests.support import MARKUP, own_battle, own_clash
from tests.widgets.designer import words
from tests.widgets.hands import Hands


def board(name, changes=None, seed=1, **tiles):
    """With the first of these units selected."""
    hands = Hands(bf.play(own_clash(name, changes, **tiles), first="north", seed=seed))
    hands.click(next(iter(tiles.values())))
    return hands


def ranger(changes=None, seed=1):
    return board("marches", changes, seed, n1=(4, 4), s5=(3, 4), s4=(4, 6))


def panel(hands, tile):
    hands.hover(tile)
    return words(hands.board._forecast)


def marked(hands):
    """The tiles of the enemies that are marked, and whether each is filled."""
    layout = Layout.of(hands.board.match.design.board)
    marks = (each for each in hands.drawn(shapes.Rect) if each.style.stroke == highlights.HIT)
    return {
        layout.tile_at(m.x, m.y): bool(m.style.fill) for m in marks if m.width == layout.size - 4
    }


def texts(hands):
    return [each.text for each in hands.drawn(shapes.Text)]


def test_pointing_at_an_enemy_shows_each_weapon_with_the_rules_odds():
    hands = ranger({"units.s5.starting_health": 14, "units.n1.starting_health": 20})
    shown, odds = panel(hands, (3, 4)), hands.board.match.odds("attack n1 s5 longbow")
    assert "1 knife , 2 strikes back: knife, 2 strikes 0% to kill" in shown
    assert f"2 longbow , 4 strikes back: dart, 3 strikes {odds.kill:.0%} to kill" in shown
    assert f"left, mean {14 - odds.dealt:.1f} 97% to hurt 0% to die" in shown
    assert "with longbow: 97% to hurt, 48% to kill, 0% to die. Press 1 for knife." in hands.status
    target, _ = hints.hint(hands.board._session).weapons[1].charts
    by_health = [sum(p for (_, h), p in odds.outcomes.items() if h == at) for at in (0, 4, 9, 14)]
    bars = sorted(target.bars)
    assert [round(bar.left / bar.width) for bar in bars] == [0, 4, 9, 14]
    assert [bar.height for bar in bars] == pytest.approx([100 * p / odds.kill for p in by_health])


@pytest.mark.parametrize(
    ("strike", "said"),
    [
        ("damage = 99 * (d1000 == 1)", "<1% to kill"),
        ("damage = 99 * (d1000 > 1)", ">99% to kill"),
        ("damage = 99 * (d1000 > 0)", "100% to kill"),
        ("damage = d6", ": 0% to kill"),
        ("damage = (100d1000 * 100d1000) % 7", "<1% to kill, <1% to die, in a sample"),
    ],
)
def test_only_what_is_certain_is_said_to_be(strike, said, monkeypatch):
    monkeypatch.setattr("battleforge.tactics.odds.counting.SAMPLING_WORK", 0)
    hands = ranger({"combat.strike": strike, "combat.strikes": 1})
    shown = panel(hands, (3, 4))
    assert said in hands.status
    assert ("From a sample" in shown) == ("sample" in said)


def test_strikes_by_dice_and_a_first_strike_are_told():
    assert "cannon , 2 to 7 strikes" in panel(board("squads", n3=(4, 3), s1=(4, 5)), (4, 5))
    shown = panel(board("marches", n3=(4, 4), s2=(4, 5)), (4, 5))
    assert "back: pike, 3 strikes" in shown
    assert "The defender strikes first." in shown


def test_a_weapon_is_picked_by_key_or_button_and_kept_through_a_move():
    hands = ranger()
    for _ in range(2):
        hands.board._on_key("1")
    hands.board._on_key("9")
    hands.click((3, 4))
    hands.press("Undo")
    hands.click((4, 4))
    hands.press("1 · knife")
    hands.click((4, 5), (4, 6))
    assert hands.history == ["move n1 4,5", "attack n1 s4 knife"]
    hands.press("Undo")
    hands.click((4, 5))
    hands.board._on_key("1")
    hands.board._on_key("Escape")
    hands.click((4, 6))
    assert hands.history == ["move n1 4,5", "attack n1 s4 longbow"]


def test_a_picked_weapon_stays_with_its_unit():
    hands = ranger()
    hands.press("2 · longbow")
    hands.click((3, 0))
    assert hands.board._session.order is None
    assert "Click a dot to move North Pikeman" in hands.status


def test_a_weapon_that_cannot_reach_is_shown_and_refused():
    hands = board("oath", {"units.n4.speed": 7}, n4=(4, 2), s2=(4, 5))
    hands.click((4, 3))
    assert "1 spear cannot reach" in panel(hands, (4, 5))
    hands.press("1 · spear")
    assert marked(hands) == {}
    assert "2 javelin , 1 strike no strike back" in panel(hands, (4, 5))
    hands.click((4, 5))
    assert "South Duellist is out of range for spear: it is 2 tiles away" in hands.status
    assert "With one action left, North Lancer cannot move first." in hands.status


def test_the_click_moves_to_a_tile_from_which_nothing_comes_back():
    hands = board("oath", n5=(4, 1), s2=(4, 5))
    assert marked(hands)[4, 5] is False
    assert "no strike back" in panel(hands, (4, 5))
    hands.click((4, 5))
    assert hands.history == ["move n5 4,3", "attack n5 s2 spark"]


def test_the_click_moves_to_the_ground_that_the_formulas_favour():
    hands = board("marches", n2=(2, 2), s2=(4, 3))
    hands.click((4, 3))
    assert hands.history[0] == "move n2 4,2"  # a forest, though 3,3 is nearer


def test_a_gun_that_cannot_fire_after_moving_marks_only_what_is_in_range():
    hands = board("armour", n4=(4, 2), s1=(4, 5), s2=(4, 6))
    assert marked(hands) == {(4, 5): True}
    hands.click((4, 6))
    assert "No move brings it into range." in hands.status


def test_a_move_that_draws_a_free_strike_says_so():
    hands = board("delve", n1=(5, 5), s5=(6, 5))
    layout = Layout.of(hands.board.match.design.board)
    warned = {layout.tile_at(t.x, t.y) for t in hands.drawn(shapes.Text) if t.text == "!"}
    match = hands.board.match
    moves = [each for each in match.legal_actions() if each.kind == "move" and each.unit == "n1"]
    assert warned == {move.to for move in moves if match.apply(move)._steps[0].all_of(Struck)}
    assert 0 < len(warned) < len(moves)
    hands.hover((7, 4))
    assert "Free strike by South Hound with bite: North Hunter loses 0 to 17 health" in hands.status


def test_an_attack_is_called_off_if_its_unit_falls_on_the_way():
    hands = board("delve", {"combat.strike": "damage = 99"}, n2=(5, 5), s5=(6, 5), s1=(3, 5))
    assert "That draws 1 free strike" in panel(hands, (3, 5))
    assert "is defeated (100%)" in hands.status
    hands.click((3, 5))
    assert hands.history == ["move n2 4,5"]
    assert "The attack is off. North Champion is defeated." in hands.status


def test_the_odds_count_a_move_trigger_unless_it_rolls():
    def shown(script):
        trigger = {"triggers.charge": {"on": "move", "script": script}}
        return panel(board("oath", trigger, n3=(4, 2), s1=(4, 5)), (4, 5))

    assert shown("unit.power += 50") != shown("unit.power += 0")
    assert shown("unit.power += d50").startswith(shown("unit.power += 0"))
    assert "leaves out a trigger that rolls dice" in shown("unit.power += d50")


def test_a_script_ability_shows_its_odds_on_each_unit():
    hands = board("delve", n4=(4, 3), n1=(5, 5), s5=(4, 6))
    hands.press("flame_burst")
    shown = panel(hands, (4, 5))
    assert "North Hunter loses 1 to 18 health (7.5 on average)." in shown
    # It has 12 health and fails its save half the time, and 3d6 is 12 or more in 81 of 216 ways.
    assert re.search(
        r"South Hound loses 1 to 12 health \S+ on average\) and is defeated \(19%", shown
    )
    assert "-7.5" in texts(hands)


def test_a_changed_stat_shows_on_the_token_and_the_card():
    script = "target.poisoned = true\ntarget.regenerates -= 2\ntarget.speed -= 1"
    hands = ranger({"combat.strike": script, "combat.strikes": 1, "combat.counter": False})
    assert not {"Re4", "M-1"} & set(texts(hands))
    hands.click((4, 6))
    assert {"Re4", "M-1"} <= set(texts(hands))
    assert texts(hands).count("Po") == 2  # once in the legend
    card = words(hands.board._card)
    assert "44/44 health 3 was 4 speed -1 alignment 4 was 6 regenerates" in card
    assert card.endswith("armour hide poisoned")
    assert words(hands.board._notes) == "fist: Power 8, strikes 2, type impact."


def test_the_log_tells_the_first_turns_triggers_afresh_at_a_restart():
    hands = ranger({"triggers.recover.script": "unit.alignment = d1000"})
    told = words(hands.board._log)
    assert told.startswith("The match begins. • Recover: North Ranger now has alignment")
    hands.press("Restart")
    alignment = hands.board.match.unit("n1").stats["alignment"]
    assert f"North Ranger now has alignment {alignment};" in words(hands.board._log) != told


def test_a_designers_text_stays_text():
    names = {"weapons.longbow.label": MARKUP, "units.s5.movement": MARKUP, "units.s5.id": MARKUP}
    hands = ranger(names | {"tables.exposure.default": {"default": 50}})
    hands.hover((3, 4))
    shown = [hands.board._forecast.value, hands.board._card.value, hands.board._status.value]
    hands.click((3, 4))
    for html in (*shown, hands.board._log.value):
        assert "<img" not in html
        assert MARKUP in unescape(html)


def view_of(playtest, tile):
    playtest.hover = tile
    hint = hints.hint(playtest)
    html = panels.forecast_html(playtest.match, hint), panels.unit_html(playtest)
    return hint, html, highlights.playtest_picture(playtest)


def check_a_click(playtest, rng):
    """A twin has other dice to come, and must look the same. It returns what the click played."""
    match, twin = playtest.match, copy(playtest)
    twin._playthroughs = Timeline([Playthrough(Timeline([replace(match, seed=9)]), twin.setup)])
    enemy = rng.choice(match.enemies_of(playtest.selected))
    for tile in (rng.choice([*match.design.board]), enemy.at):
        assert view_of(playtest, tile) == view_of(twin, tile)
    hint, is_marked = (
        hints.hint(playtest),
        enemy.id in first_steps(playtest.choices, playtest.order),
    )
    with suppress(bf.IllegalActionError):
        playtest.click(enemy.at)
    played = playtest.match.history[len(match.history) :]
    if match.design.catalog.combat:
        assert is_marked == any(action.kind != "use" for action in played)
    if played and isinstance(attack := played[-1], Attack) and hint.weapons:
        (row,) = (row for row in hint.weapons if row.is_chosen)
        assert row.weapon == (attack.weapon or "attack").replace("_", " ")
        if not re.search("left out|leaves out", " ".join(row.notes)):
            odds = (match.apply(played[0]) if len(played) > 1 else match).odds(attack)
            assert row.charts[0].prospect.health.get(0, 0) == pytest.approx(odds.kill)
            assert row.charts[1].prospect.health.get(0, 0) == pytest.approx(odds.death)
    return played


def check_clicks(scenario, seed, count):
    rng, played = Random(seed), []
    playtest = Playtest(scenario.start(seed=seed), {}, rng, keeps_first=True)
    for _ in range(count):
        if (match := playtest.match).is_over:
            break
        ready = [each for each in match.units if not why_cannot_act(match, each)]
        if not ready or rng.random() < 0.1:
            playtest.end_turn()
            continue
        playtest.deselect()
        playtest.click((fighter := rng.choice(ready)).at)
        offered = (o for o in orders.orders_for(match, fighter) if o.needs_tile)
        usable = [each for each in offered if not orders.why_not(match, fighter, each)]
        if usable and rng.random() < 0.4:
            playtest.give(rng.choice(usable))
        played += check_a_click(playtest, rng)
    assert len(panels.log_lines(playtest.match, 1_000)) >= len(playtest.match.history)
    return played


@pytest.mark.parametrize("name", EXAMPLES)
def test_previews_see_no_dice_and_a_click_plays_what_they_showed(name):
    tiles = [(x, 3) for x in range(4, 7)], [(x, 6) for x in (0, 1, 4)]
    near = {
        f"{t}{n}": at for t, own in zip("ns", tiles, strict=True) for n, at in enumerate(own, 3)
    }
    near["n4"] = (3, 1)
    assert any(isinstance(each, Attack) for each in check_clicks(own_clash(name, **near), 2, 14))


@settings(max_examples=8)
@given(own_scenarios(sides=(3, 5), team_sizes=(1, 3)), st.integers(0, 999))
def test_the_same_holds_under_any_rules(scenario, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("battleforge.tactics.odds.counting.SAMPLING_WORK", 0)
        patch.setattr("battleforge.tactics.odds.attacks.Work", partial(Work, 10_000))
        patch.setattr("battleforge.tactics.odds.foresight.SAMPLES", 4)
        check_clicks(scenario, seed, 6)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_match_is_played_against_a_bot_undone_saved_and_replayed(name, folder):
    hands = Hands(bf.play(own_battle(name), "greedy", first="north", seed=1))
    for _ in range(9):
        if "deals" not in hands.board._log.value:
            hands.press("End turn")
    match = hands.board.match
    assert any(step.all_of(Struck) for step in match._steps)
    hands.press("Undo", "End turn", "Save")
    again = bf.play(bf.load(f"{name}-battle-match.json"), {})
    assert again.match == match
    assert again._log.value == hands.board._log.value
    replay = Hands(bf.play(bf.simulate(match.design, 1, seed=1).replay(0)))
    replay.press("Next")
    assert re.search("North|South|Team", replay.status)
    assert not re.search(r"\b[ns][1-5]\b", words(hands.board._log) + replay.status)


@pytest.mark.parametrize(
    ("strike", "told"), [("damage = chance(65)", "65% to hurt"), ("damage = d2", "")]
)
def test_the_chance_to_hurt_is_shown_unless_it_is_certain(strike, told):
    hands = ranger({"combat.strike": strike, "combat.strikes": 1})
    for shown in (panel(hands, (3, 4)), hands.status):
        assert {*re.findall(r"\d+% to hurt", shown)} == {told} - {""}
