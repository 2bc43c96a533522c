from playwright.sync_api import expect

import battleforge as bf
from tests.browser.lab import START, BoardPage


def test_hexes_by_mouse_and_keyboard_and_threats(lab):
    fords = bf.load("twin-fords")
    lab.run(START + 'bf.play(bf.load("twin-fords"), first="crown")')
    board = BoardPage(lab, fords)
    board.click((1, 2))
    expect(board.root.locator(".bf-card")).to_contain_text("may move, then act")
    for key in ("ArrowRight", "ArrowRight", " "):
        lab.page.keyboard.press(key)
    expect(board.log).to_have_text(["Pikeman moves from 1,2 to 3,2."])
    lab.hold("t")
    lab.page.keyboard.press("Escape")
    board.hover((8, 3))
    expect(board.status).to_contain_text("Threatened by")
    lab.double_press(board.button("Threats"))
    expect(board.root.locator(".bf-threats-on")).to_have_count(0)


def test_initiative_against_the_games_own_enemy(lab):
    den = bf.load("ogre-den")
    lab.run(START + 'bf.play(bf.load("ogre-den"), seed=1)')
    board, match = BoardPage(lab, den), den.start(seed=1)
    names = [match.unit(each).archetype.title() for each in match._order if each.startswith("p")]
    for name in names:
        expect(board.root.locator(".bf-now")).to_have_text(name)
        board.press(f"End {name}'s turn")
    expect(board.root.locator(".bf-round")).to_contain_text("Round 2")
    board.press("Undo")
    expect(board.root.locator(".bf-round")).to_contain_text("Round 1")
    expect(board.root.locator(".bf-now")).to_have_text(names[-1])
