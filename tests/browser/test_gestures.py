"""One gesture is one action, and each key goes where a person would expect."""

import re

from playwright.sync_api import expect

import battleforge as bf
from battleforge.cards.picture import layout
from battleforge.raid.picture import floor_plan
from battleforge.raid.picture.floor_plan import Spot
from battleforge.widgets.raid.camera import Camera
from tests.browser.lab import ROOM_TO_SCROLL, START, BoardPage
from tests.browser.match_page import MatchPage, in_view
from tests.browser.studio import StudioPage, opened

CELL_COUNT = "jupyterapp.shell.currentWidget.content.model.cells.length"
TWO_PEOPLE = START + 'bf.play(bf.load("clearing"), first="red")'


def assert_keys_stay_in_the_widget(lab):
    cells = lab.page.evaluate(CELL_COUNT)
    lab.page.keyboard.type("dd")  # in the notebook, this deletes the cell
    lab.settle()
    assert lab.page.evaluate(CELL_COUNT) == cells
    assert lab.page.evaluate("!!document.activeElement.closest('.bf-widget')")


def test_a_double_click_or_a_held_key_acts_once_at_the_board(lab):
    other = bf.load("ford").start()
    path = bf.save(other, lab.workspace / "notebooks/clearing-match.json")
    lab.run(TWO_PEOPLE)
    board = BoardPage(lab, bf.load("clearing"))
    lab.double_click(*board.point((4, 1)))
    expect(board.root.locator(".bf-orders button")).to_have_count(1)  # it is still selected
    lab.double_press(board.button("End turn"))
    assert board.log.count() == 1
    for turns, key in ((2, "Enter"), (3, "Space")):
        board.button("End turn").focus()
        lab.hold(key)
        assert board.log.count() == turns
    lab.double_press(board.button("Undo"))  # which people do press fast on purpose
    assert board.log.count() == 1
    lab.double_press(board.button("Save"))
    assert bf.load(path) == other
    path.unlink()


def test_a_double_click_plays_one_card(lab):
    lab.run(START + 'bf.play(bf.load("sand-wraith"), seed=1)')
    view = MatchPage(lab)
    card = layout.card_areas(len(bf.load("sand-wraith").start(seed=1).hand))[0]
    lab.double_click(*view.point(card.x + 20, card.centre[1]))
    lab.double_click(*view.point(*layout.ENEMY.centre))
    assert view.log.count() == 1
    expect(view.root.locator(".bf-refused")).to_have_count(0)


def test_a_double_click_builds_or_removes_one_room(lab):
    lab.run(START + 'bf.play(bf.load("starter-dungeon"))')
    view, camera = MatchPage(lab), Camera.fitting(floor_plan.bounds(8), (0.5, 2.5))
    door, room = floor_plan.spot_area(Spot("door", 1)), floor_plan.room_area(1)
    view.press("Hall")
    lab.double_click(*view.point(*in_view(camera, *door.centre)))
    assert view.log.count() == 1
    view.press("Remove")
    lab.double_click(*view.point(*in_view(camera, room.centre[0], room.y + 10)))
    assert view.log.count() == 2


def test_a_double_click_on_the_map_is_one_edit_but_a_drag_may_follow_a_click(lab):
    studio, _ = opened(lab, "ford")
    changes, mouse = studio.button("Changes"), lab.page.mouse
    studio.press("scout")
    lab.double_click(*studio.point((0, 0)))
    expect(studio.button("Map")).to_have_class(re.compile("bf-on"))  # a second would open Units
    studio.press("Undo", "select")
    expect(changes).to_have_text("Changes")
    studio.drag((6, 1))
    mouse.down(click_count=2)
    mouse.move(*studio.point((6, 0)), steps=4)
    mouse.up(click_count=2)
    expect(changes).to_have_text("Changes (1)")


def test_a_double_click_discards_one_draft_and_deletes_one_entry(lab):
    studio, _ = opened(lab, "standard")
    for cost in (2, 3):
        studio.open("Terrain")
        studio.type("move_cost", cost)
        expect(studio.button("Changes")).to_have_text("Changes (1)")
        lab.run_cell(0)
        expect(studio.button("Changes")).to_have_text("Changes")
    expect(studio.prompt).to_contain_text("newest of 2 drafts")
    lab.double_press(studio.button("Discard it"))
    expect(studio.prompt).to_be_visible()
    studio.press("Discard it")
    expect(studio.prompt).to_be_hidden()

    entries = studio.root.locator(".bf-entries:visible button")
    count = entries.count()
    for added in (1, 2):
        studio.press("Copy")
        expect(entries).to_have_count(count + added)
    lab.double_press(studio.button("Delete"))
    assert entries.count() == count + 1
    name = studio.root.locator(".bf-entry-id:visible input")
    name.dblclick(position={"x": 15, "y": 10})
    assert name.evaluate("box => box.selectionEnd > box.selectionStart")


def test_a_double_click_removes_one_unit_and_steps_a_number_twice(lab):
    path = bf.save(bf.load("red-company"), lab.workspace / f"notebooks/{lab.name}.json")
    lab.run(f'{START}bf.edit(bf.load("{path.name}"))')  # a copy, as it leaves a draft
    builder = StudioPage(lab)
    units = builder.root.locator(".bf-unit:visible")
    units.last.get_by_title("Remove this unit").click()
    expect(units).to_have_count(2)
    for count, name in ((3, "Rangers"), (4, "Healer")):
        builder.root.locator(".bf-offers").get_by_role("button", name=name).click()
        expect(units).to_have_count(count)
    lab.double_press(units.nth(2).get_by_title("Remove this unit"))  # the last one moves up
    assert units.count() == 3
    builder.root.locator(".bf-offers").get_by_role("button", name="Raiders").click()
    expect(units).to_have_count(4)
    lab.settle()
    models = builder.root.locator(".bf-models")
    before = int(models.locator("input").input_value())
    lab.double_press(models.get_by_title("More"))
    expect(models.locator("input")).to_have_value(str(before + 2))


def test_tab_esc_and_ctrl_s_get_past_the_canvas(lab):
    lab.run(TWO_PEOPLE, ROOM_TO_SCROLL)
    board, keyboard = BoardPage(lab, bf.load("clearing")), lab.page.keyboard
    orders = board.root.locator(".bf-orders button")
    board.click((4, 1))
    expect(orders).to_have_count(1)
    with lab.page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
        keyboard.press("Control+s")
    lab.settle()  # Lab is still busy with the save
    expect(board.canvas).to_be_focused()
    keyboard.press("Escape")
    expect(orders).to_have_count(0)
    expect(board.canvas).to_be_focused()

    keyboard.press("Tab")
    expect(board.button("End turn")).to_be_focused()
    keyboard.press("Enter")
    expect(board.log).to_have_count(1)
    assert_keys_stay_in_the_widget(lab)
    keyboard.press("Tab")
    expect(board.button("Threats")).to_be_focused()
    keyboard.press("Tab")
    expect(board.button("Hint")).to_be_focused()
    keyboard.press("Tab")
    keyboard.press("Enter")  # Undo, which is then disabled
    expect(board.canvas).to_be_focused()
    keyboard.press("Control+Shift+z")
    expect(board.log).to_have_count(1)

    keyboard.press("Escape")
    expect(lab.page.locator(".jp-CodeCell").first).to_be_focused()


def test_no_control_of_a_replay_lets_keys_through_to_the_notebook(lab):
    lab.run(START + 'bf.play(bf.simulate(bf.load("clearing"), 1).replay(0))', ROOM_TO_SCROLL)
    board = BoardPage(lab, bf.load("clearing"))
    for part in (".noUi-base", ".noUi-handle", ".bf-title", ".bf-log", ".bf-message"):
        lab.page.locator(".jp-InputPrompt").first.click()
        board.root.locator(part).click(force=True)  # the message lets clicks through
        assert_keys_stay_in_the_widget(lab)
    board.root.locator(".bf-replay select").focus()
    assert_keys_stay_in_the_widget(lab)
    board.root.locator(".noUi-base").click(position={"x": 0, "y": 1})
    expect(board.log).to_have_count(0)
    lab.double_press(board.button("Next"))
    lab.page.keyboard.press("ArrowRight")
    expect(board.log).to_have_count(3)
    board.root.locator(".noUi-handle").drag_to(board.root.locator(".bf-log"))
    expect(board.canvas).to_be_focused()
    for name, key in (("by-enter", "Enter"), ("by-ctrl-s", "Control+s")):
        board.root.locator(".bf-file input").fill(name)
        lab.page.keyboard.press(key)
        expect(board.status).to_contain_text(f"Saved the match to {name}.json")


def test_ctrl_s_in_the_save_as_box_makes_the_copy(lab):
    studio, path = opened(lab, "ford")
    keyboard, original, box = lab.page.keyboard, path.read_text(), studio.prompt.locator("input")
    studio.open("Scenario")
    studio.field("max_rounds").locator("input[type=text]").press_sequentially("9")
    keyboard.press("Escape")
    expect(studio.field("max_rounds").locator("input[type=text]")).to_have_value("50")
    studio.type("max_rounds", 30)

    studio.press("Save as")
    expect(box).to_be_focused()
    keyboard.type("the-copy")  # over the name that was offered
    keyboard.press("Control+s")
    expect(studio.status).to_contain_text("Saved the-copy.toml")
    assert bf.load(path.with_name("the-copy.toml")).max_rounds == 30
    assert path.read_text() == original

    studio.button("Save as").focus()
    lab.hold("Enter")
    expect(box).to_be_focused()
    box.fill(path.name)
    keyboard.press("Control+s")
    expect(studio.prompt).to_contain_text("already exists")
    keyboard.press("Control+s")
    expect(studio.status).to_contain_text("First answer the question")
    keyboard.press("Escape")
    expect(studio.prompt).to_be_hidden()
    assert path.read_text() == original
    assert_keys_stay_in_the_widget(lab)


def test_playtest_asks_before_it_replaces_a_match(lab):
    studio, path = opened(lab, "clearing", {"first": "red"})
    studio.open("Scenario")
    studio.type("max_rounds", 30)
    studio.press("Playtest")
    board = BoardPage(lab, bf.load("clearing"))
    board.click((4, 1))
    board.click((5, 1))
    expect(board.log).to_have_count(1)
    lab.page.keyboard.press("Control+s")
    expect(studio.root.locator(".bf-toolbar")).to_contain_text("Saved")
    assert bf.load(path).max_rounds == 30
    lab.screenshot("playtest-saved")
    for answer, lines in (("Go on with it", 1), ("Start a new one", 0)):
        studio.press("Back to editing")
        lab.double_press(studio.button("Playtest"))
        expect(studio.prompt).to_contain_text("in progress, with 1 action played")
        lab.screenshot("playtest-question")
        studio.press(answer)
        expect(board.canvas).to_be_visible()
        expect(board.log).to_have_count(lines)
