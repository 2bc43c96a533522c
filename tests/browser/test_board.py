import re

import pytest
from playwright.sync_api import expect

import battleforge as bf
from battleforge.core.drawing.colours import BLUE, ORANGE
from battleforge.tactics.text.story import told_log
from tests.browser.lab import ROOM_TO_SCROLL, START, BoardPage
from tests.support import MARKUP


def test_a_match_is_played_to_its_end_by_clicking_across_a_reload(lab):
    ford = bf.load("ford")
    script = bf.simulate(ford, 1, seed=1).replay(0).history
    assert {action.kind for action in script} == {"move", "attack", "use", "end"}
    lab.run(
        START + 'board = bf.play(bf.load("ford"), first="wardens")\nboard', "board.match.winner"
    )
    board, match = BoardPage(lab, ford), ford.start()
    for number, action in enumerate(script):
        if number == len(script) // 2:
            lab.save_and_reload()
            board = BoardPage(lab, ford)
            warden = next(unit for unit in match.units if unit.is_alive)
            board.expect_colour(warden.at, ORANGE.body)
        match = board.play(match, action)
    expect(board.root.locator(".bf-lit")).to_contain_text(re.compile(rf"{match.winner}\s+won"))
    lab.screenshot("finished")
    lab.run_cell(1)
    expect(lab.page.locator(".jp-OutputArea-output").last).to_have_text(repr(match.winner))


def test_previews_refusals_a_bot_and_both_themes(lab):
    clearing = bf.load("clearing")
    lab.run(START + 'bf.play(bf.load("clearing"), "greedy", first="red", seed=1)')
    board = BoardPage(lab, clearing)
    board.click((4, 1))
    board.click((4, 7))
    expect(board.status).to_contain_text("out of range")
    board.hover((5, 3))
    expect(board.status).to_contain_text("the path costs 3 of 3")
    lab.screenshot("moving-light")
    board.click((5, 3))
    board.expect_colour((5, 3), ORANGE.body)
    board.press("End turn")
    expect(board.root.locator(".bf-round")).to_have_text("Round 2 of 50")
    board.press("Undo")
    expect(board.log).to_have_count(1)
    board.expect_colour((4, 6), BLUE.body)
    lab.page.keyboard.type("dd")  # in command mode this would delete the cell
    lab.set_theme("Dark")
    board.click((5, 3))
    board.press("Area Damage")
    expect(board.root.locator(".bf-aiming")).to_be_visible()
    board.hover((4, 5))
    expect(board.status).to_contain_text("Blue Defender takes 1 damage")
    lab.screenshot("aiming-dark")
    lab.set_theme("Light")


def test_save_and_resume_a_match_of_another_size(lab):
    keep = bf.load("old-keep").tweak({"name": MARKUP})
    bf.save(keep.start(), lab.workspace / "notebooks/other.json")
    lab.run(START + 'bf.play(bf.load("clearing"), first="red")')
    board = BoardPage(lab, bf.load("clearing"))
    board.press("End turn")
    board.press("Save")
    expect(board.status).to_contain_text("Saved")
    assert bf.load(lab.workspace / "notebooks/clearing-match.json").active_team == "blue"
    board.root.locator("input[type=text]").fill("other.json")
    board.press("Resume")
    expect(board.root.locator(".bf-title")).to_have_text(MARKUP)
    board, unit = BoardPage(lab, keep), keep.start().units[-1]
    board.expect_colour(unit.at, BLUE.body)
    board.click(unit.at)
    expect(board.root.locator(".bf-card")).to_contain_text("Rebels Scout")
    lab.screenshot("large")


def test_a_long_run_shows_progress_and_can_be_interrupted(lab):
    lab.run(START + 'bf.simulate(bf.load("clearing"), n=5_000_000, units=False)')
    output = lab.page.locator(".jp-OutputArea")
    expect(output).to_contain_text("Simulating")
    lab.screenshot("progress")
    lab.menu("Kernel", "Interrupt Kernel")
    expect(output).to_contain_text("KeyboardInterrupt")
    expect(output).not_to_contain_text("matches/s")


@pytest.mark.parametrize("hidden_edge", ["top", "bottom"])
def test_a_click_on_a_half_hidden_board_hits_its_tile_and_scrolls_nothing(lab, hidden_edge):
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    lab.run(START + 'bf.play(bf.load("clearing"), first="red")', ROOM_TO_SCROLL)
    board = BoardPage(lab, bf.load("clearing"))
    offset, tile, name = {
        "top": (330, (4, 6), "Blue Defender"),
        "bottom": (0, (4, 1), "Red Striker"),
    }[hidden_edge]
    lab.page.locator(".jp-WindowedPanel-outer").evaluate(f"pane => pane.scrollTop = {offset}")
    box = board.canvas.bounding_box()
    lab.page.mouse.click(*board.point(tile))
    expect(board.root.locator(".bf-orders button")).to_have_count(1)
    expect(board.root.locator(".bf-card")).to_contain_text(name)
    assert board.canvas.bounding_box() == box


def test_the_wheel_scrolls_the_notebook_and_a_right_click_plays_nothing(lab):
    lab.run(START + 'bf.play(bf.load("clearing"), first="red")', ROOM_TO_SCROLL)
    board = BoardPage(lab, bf.load("clearing"))
    board.click((4, 1))
    board.canvas.click(position=board.position((4, 2)), button="right")
    lab.page.keyboard.press("Escape")  # closes the menu that Lab opened
    board.click((5, 1))
    expect(board.log).to_have_text(["Red Striker moves from 4,1 to 5,1."])
    lab.page.mouse.wheel(0, 200)
    lab.page.wait_for_function("document.querySelector('.jp-WindowedPanel-outer').scrollTop > 100")


def test_the_board_fits_a_small_window(lab):
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    lab.run(START + 'bf.play(bf.load("old-keep"), first="rebels")', ROOM_TO_SCROLL)
    board = BoardPage(lab, bf.load("old-keep"))
    pane = lab.page.locator(".jp-WindowedPanel-outer")
    assert board.root.bounding_box()["height"] <= pane.bounding_box()["height"]
    board.root.evaluate("board => board.scrollIntoView()")
    board.click((6, 14))
    board.click((6, 12))
    expect(board.log).to_have_text(["Rebels Scout moves from 6,14 to 6,12."])
    lab.screenshot("small-window")


def test_a_shot_is_aimed_and_fired_by_clicking(lab):
    ruins = bf.load("ruins")
    lab.run(START + 'bf.play(bf.load("ruins"), first="cult", seed=2)')
    board, match = BoardPage(lab, ruins), ruins.start("cult", 2)
    board.click((5, 9))
    expect(board.root.locator(".bf-faults")).to_contain_text("Cult Support has no missile weapon.")
    board.click((6, 8))
    board.hover((7, 1))
    expect(board.status).to_contain_text("33% to hit: bow needs 5")
    lab.screenshot("skirmish", board.root)
    board.click((7, 1))
    expect(board.log.first).to_have_text(told_log(match.apply("shoot c4 bow w4"))[-1])
    expect(board.root.locator(".bf-faults")).to_contain_text("Cult Scout 2 has already attacked")


def test_an_invented_ability_is_previewed_and_used_by_clicking(lab):
    lab.run(
        START + 'gate = bf.load("frost-gate").tweak({"abilities.venom.range": 9})\n'
        'bf.play(gate.tweak({"abilities.venom.needs_sight": False}), first="marsh")'
    )
    board = BoardPage(lab, bf.load("frost-gate"))
    board.click((5, 9))
    board.press("Venom")
    expect(board.root.locator(".bf-aiming")).to_be_visible()
    board.hover((5, 1))
    expect(board.status).to_contain_text("Winter Shield bearer will take 2 poison damage a turn")
    board.click((5, 1))
    expect(board.root.get_by_role("button", name="Venom")).to_contain_text("ready in 2 turns")
    board.press("End turn")
    expect(board.log.first).to_contain_text("Winter Shield bearer takes 2 poison damage")
    board.hover((5, 1))
    expect(board.root.locator(".bf-notes")).to_contain_text("loses 2 health a turn, 2 turns left")
    lab.screenshot("poisoned", board.root)
