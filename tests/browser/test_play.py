"""What the match views say and do, where only a page can show it."""

from playwright.sync_api import expect

import battleforge as bf
from battleforge.cards.picture import layout
from tests.browser.lab import BoardPage
from tests.browser.match_page import MatchPage
from tests.support import ability, effect, played, scouts_with, skirmish, unit

START = "import battleforge as bf\n"
ROOM_TO_SCROLL = "\n" * 60
IS_WHOLE = """part => [part, ...part.querySelectorAll('*')].every(each =>
    getComputedStyle(each).overflowY === 'visible' || each.scrollHeight <= each.clientHeight + 1)"""


def open_saved(lab, match, name):
    path = bf.save(match, lab.workspace / "notebooks" / name)
    lab.run(START + f'bf.play(bf.load("{name}"))', ROOM_TO_SCROLL)
    return path


def test_previews_are_whole_and_a_click_plays_them(lab):
    storm = ability(effect("pierce", 2, affects="all"), effect("poison", 1, 2), radius=2)
    red = [unit("r1", "scout", 1, 1, weapons=["bow", "crossbow", "sword"], facing="E")]
    places = [(4, 1), (1, 4), (6, 0), (5, 2), (6, 3), (5, 3), (4, 3), (6, 1), (5, 0)]
    blue = [unit(f"b{number}", "scout", *at) for number, at in enumerate(places, 1)]
    design = skirmish(red, blue, ["......."] * 6, **scouts_with(storm=storm))
    open_saved(lab, design.start("red"), "crowd.json")
    board = BoardPage(lab, design)
    board.click((1, 1))
    board.hover((4, 1))
    expect(board.status).to_contain_text("Or first press Charge or Shoot bow.")
    assert board.status.evaluate(IS_WHOLE)
    lab.screenshot("play-shoot-or-charge")
    board.hover((6, 1))
    expect(board.status).to_contain_text("No attack")
    assert board.status.evaluate(IS_WHOLE)
    lab.screenshot("play-refusal")
    board.press("storm")
    expect(board.root.locator(".bf-aiming")).to_be_visible()
    place = board.canvas.bounding_box()
    board.hover((5, 2))
    expect(board.status).to_contain_text("storm reaches 7 enemies.")
    expect(board.root.locator(".bf-outcome")).to_contain_text("Blue Scout 8, Blue Scout 9: each")
    lab.screenshot("play-long-area")
    assert board.root.locator(".bf-side").evaluate(IS_WHOLE)
    assert board.canvas.bounding_box() == place
    lab.page.keyboard.press("Escape")
    board.hover((1, 4))
    expect(board.status).to_contain_text("Charge Blue Scout 2, to 1,3, and attack")
    lab.screenshot("play-charge")
    board.click((1, 4))
    expect(board.log).to_have_count(2)
    board.press("Undo")
    expect(board.log).to_have_count(0)


def test_a_double_click_on_save_answers_nothing(lab):
    action = {"effects": [{"type": "strength", "value": 1}, {"type": "hit", "value": 2}]}
    enemy = {"health": 20, "pattern": "single", "actions": [action]}
    worm = bf.load("jaw-worm").tweak({"enemies.jaw_worm": enemy, "rules.hand_size": 10})
    fight = played(worm.start(seed=1), "end", "play bash")
    path = open_saved(lab, fight, "v1.2.json")
    view = MatchPage(lab)
    question = view.root.locator(".bf-file-question")
    expect(view.root.locator("input[type=text]")).to_have_value("v1.2.json")
    view.page.mouse.move(*view.point(*layout.INTENT.centre))
    expect(view.status).to_contain_text("Gain 1 Strength. Deal 4 damage.")
    lab.screenshot("play-intent")
    view.press("Restart")
    place = view.button("Save").bounding_box()
    view.button("Save").dblclick()
    expect(question).to_contain_text("v1.2.json holds another match")
    lab.screenshot("play-question")
    asked = question.bounding_box()
    assert view.button("Save").bounding_box() == place
    assert asked["y"] + asked["height"] <= place["y"]
    lab.page.keyboard.press("Escape")
    expect(question).to_be_hidden()
    view.button("Save").press("Enter")
    expect(question).to_be_visible()
    for key in ("Tab", "Tab", "Enter"):
        lab.page.keyboard.press(key)
    expect(view.status).to_contain_text("Saved the match to v1.2-2.json")
    assert bf.load(path) == fight


def test_a_finished_campaign_reopens_at_its_end(lab):
    open_saved(lab, bf.simulate(bf.load("starter-dungeon"), 1).replay(0), "campaign.json")
    view = MatchPage(lab)
    expect(view.root.locator(".bf-results")).to_contain_text("Campaign complete")
    view.check_layout("play-campaign")
    view.press("Take over from here", "Play on")
    expect(view.status).to_contain_text("Build and raid on")
    view.check_layout("play-past-campaign")
    view.press("Back to the replay")
    expect(view.button("Back to my play")).to_be_visible()
    view.check_layout("play-set-aside")
