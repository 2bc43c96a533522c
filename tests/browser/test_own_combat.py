"""A designer's own combat on the board."""

from playwright.sync_api import expect

from tests.browser.lab import BoardPage
from tests.browser.test_play import IS_WHOLE, open_saved
from tests.support import own_clash


def test_the_odds_are_shown_and_a_weapon_is_picked_by_key_and_by_button(lab):
    wounded = {"units.s5.starting_health": 14, "units.n1.starting_health": 20}
    design = own_clash("marches", wounded, n1=(4, 4), n2=(3, 3), s5=(3, 4), s4=(4, 6))
    open_saved(lab, design.start(seed=1), "marches.json")
    board = BoardPage(lab, design)
    chosen = board.root.locator(".bf-chosen")
    board.click((4, 4))
    place = board.canvas.bounding_box()
    board.hover((3, 4))
    expect(chosen).to_contain_text("longbow, 4 strikes")
    expect(board.root.locator(".bf-health-chart")).to_have_count(4)
    lab.screenshot("own-odds", board.root)
    assert board.root.locator(".bf-side").evaluate(IS_WHOLE)
    assert board.canvas.bounding_box() == place
    lab.hold("1")
    expect(chosen).to_contain_text("knife, 2 strikes")
    lab.double_press(board.button("longbow"))
    expect(board.root.locator(".bf-aiming")).to_contain_text("longbow")
    assert board.log.count() == 0
    lab.double_click(*board.point((4, 6)))
    expect(board.log).to_have_count(2)
    expect(board.log.first).to_contain_text("North Ranger attacks South Ogre with longbow")
    lab.screenshot("own-log", board.root)
