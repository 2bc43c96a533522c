import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

import battleforge as bf
from battleforge.tactics.editing.resizing import resized
from battleforge.widgets.tactics.studio.opening import new_scenario
from tests.browser.lab import START, BoardPage
from tests.browser.studio import StudioPage, opened
from tests.core.drawing.test_artwork import RED, picture_file
from tests.support import MARKUP, edit

SMOOTHING = 48  # of 255: a browser smooths an edge a little differently inside a clip


def test_a_scenario_is_designed_saved_reloaded_and_playtested(lab):
    lab.close()  # for a kernel that has loaded nothing, and plays all of a studio's matches
    blank = new_scenario()
    lab.run(START + "editor = bf.edit()\neditor", 'editor.value.map.count("f")')
    studio = StudioPage(lab, blank)
    opening = studio.final_figure("win_share.orange")

    studio.field("mirror").locator("select").select_option(label="half turn")
    studio.press("forest")
    studio.drag((1, 3), (4, 3))
    studio.press("scout")
    studio.drag((0, 0))
    studio.press("water")
    studio.drag((8, 0), (8, 1))
    expect(studio.problems).to_have_count(2)
    expect(studio.problems.first).to_contain_text("covers impassable terrain at (8,0) and (8,1)")
    lab.screenshot("studio-problems")
    studio.press("Undo")
    expect(studio.problems).to_have_count(0)
    lab.page.keyboard.type("dd")  # in command mode this would delete the cell

    even = studio.final_figure("win_share.orange")
    studio.drag((4, 1))
    expect(studio.problems).to_have_count(2)
    lab.page.keyboard.press("Control+z")
    expect(studio.problems).to_have_count(0)
    studio.press("select")
    studio.drag((4, 1))
    studio.slide("health", 0.4, 1)
    expect(studio.field("health").locator("input[type=text]")).to_have_value("10")
    expect(studio.root.locator('[data-metric="win_share.orange"]')).to_have_class(
        re.compile("bf-up")
    )
    assert studio.final_figure("win_share.orange") != even
    expect(studio.root.locator(".bf-opened").first).to_have_text(opening)

    studio.press("Save")
    studio.prompt.locator("input").clear()
    studio.prompt.locator("input").press_sequentially("first-try")
    studio.prompt.locator("input").press("Enter")
    expect(studio.status).to_contain_text("Saved ../data/first-try.toml")
    saved = bf.load(lab.workspace / "data/first-try.toml")
    assert saved.map.splitlines()[3::3][:2] == [".ffff.....", ".....ffff."]
    assert [unit.at for _, unit in saved.placements() if unit.archetype == "scout"] == [
        (0, 0),
        (9, 9),
    ]
    assert saved.teams["orange"].units[1].health == 10

    # Only changed parts have been painted so far; after a reload the whole picture is.
    painted_in_parts = studio.pixels()
    lab.save_and_reload()
    studio = StudioPage(lab, saved)
    assert abs(studio.pixels() - painted_in_parts).max() < SMOOTHING
    lab.run_cell(1)
    expect(lab.page.locator(".jp-OutputArea-output").last).to_have_text("8")

    studio.press("Playtest")
    board = BoardPage(lab, saved)
    expect(board.root.locator(".bf-lit")).to_contain_text(re.compile(r"orange\s+to play"))
    board.click((0, 0))
    board.click((0, 2))
    expect(board.log.first).to_have_text("Orange Scout moves from 0,0 to 0,2.")
    lab.screenshot("studio-playtest")
    studio.press("Back to editing")
    studio.open("Map")
    studio.press("rough")
    studio.drag((0, 5))
    expect(studio.button("Changes")).to_have_text("Changes (1)")
    studio.press("Back to match")
    expect(board.log.first).to_have_text("Orange Scout moves from 0,0 to 0,2.")


def test_each_grab_or_entry_is_one_step_of_undo_and_looking_is_none(lab):
    studio, _ = opened(lab, "ford")
    studio.open("Catalog")
    health = studio.field("health").locator("input[type=text]").first
    for shares, value in (((0.4, 0.2, 0), "1"), ((0.5, 0.8, 1), "20")):
        studio.slide("health", *shares)
        expect(health).to_have_value(value)
    for value in ("1", "12"):
        studio.press("Undo")
        expect(health).to_have_value(value)
    expect(studio.button("Undo")).to_be_disabled()

    # A slider whose range changes must not send back a clamped value as an edit.
    for tile, name in (((6, 1), "w1"), ((5, 1), "w2"), ((7, 1), "w4"), ((6, 1), "w1")):
        studio.drag(tile)
        expect(studio.field("id").locator("input")).to_have_value(name)
    studio.open("Scenario")
    expect(studio.button("Undo")).to_be_disabled()
    studio.type("max_rounds", 700)
    studio.open("Changes")
    expect(studio.root.locator(".bf-change .widget-html")).to_have_text(["max_rounds 50 → 700"])

    studio.open("Scenario")
    studio.type("name", "Oops")
    expect(studio.root.locator(".bf-title")).to_have_text("Oops")
    lab.page.keyboard.press("Control+z")
    expect(studio.root.locator(".bf-title")).to_have_text("Hold the Ford")


def test_unsaved_work_comes_back_and_a_hand_edit_is_not_overwritten(lab):
    ford = bf.load("ford")
    studio, path = opened(lab, "ford")
    studio.field("size").locator("input").first.fill("9")
    studio.type("size", 9, 1)
    smaller = resized(ford, 9, 9, "right and bottom")
    studio.shows(smaller)
    expect(studio.problems.first).to_contain_text("off the map")
    lab.screenshot("studio-resized")
    for restart in (False, True):
        if restart:
            lab.restart_kernel()
        lab.run_cell(0)
        expect(studio.prompt).to_contain_text("There is unsaved work")
        studio.press("Restore it")
        studio.shows(smaller)
    edit(path, "max_rounds = 50", "max_rounds = 50  # by hand")
    lab.page.keyboard.press("Control+s")
    expect(studio.prompt).to_contain_text("has changed on disk")
    studio.press("Overwrite it")
    expect(studio.status).to_contain_text("still to fix")
    assert bf.load(path) == smaller
    assert "# by hand" in path.read_text()


def test_a_token_is_uploaded_and_markup_stays_text(lab, tmp_path):
    studio, path = opened(lab, "ford", {"name": MARKUP})
    expect(studio.root.locator(".bf-title")).to_have_text(MARKUP)
    studio.open("Catalog")
    for name, content, complaint in (
        ("text.png", b"words", "text.png is not a PNG or JPEG"),
        ("huge.png", picture_file() + bytes(12 * 2**20), "huge.png is over the limit of 5 MB"),
    ):
        (tmp_path / name).write_bytes(content)
        studio.upload(tmp_path / name)
        expect(studio.status).to_contain_text(complaint)
    (tmp_path / "face.jpg").write_bytes(picture_file("JPEG"))
    studio.upload(tmp_path / "face.jpg")
    expect(studio.root.get_by_alt_text("The token")).to_be_visible()
    studio.wait_for_colour((6, 1), RED)
    name = studio.root.locator(".bf-entry-id:visible input")
    name.fill(MARKUP)
    name.press("Enter")
    expect(studio.status).to_contain_text(f"Renamed defender to {MARKUP}")
    studio.press("Save")
    lab.screenshot("studio-token")
    studio.press("For this scenario only")
    expect(studio.status).to_contain_text("Saved")
    assert bf.load(path).catalog.archetypes[MARKUP].token
    studio.drag((6, 1))
    expect(studio.field("archetype").locator("option:checked")).to_have_text(MARKUP)
    expect(studio.root.locator('img[src="x"], mjx-container')).to_have_count(0)


def test_a_catalog_is_edited_alone(lab):
    studio, path = opened(lab, "standard")
    lab.screenshot("studio-catalog")
    studio.open("Terrain")
    studio.type("move_cost", 0)
    expect(studio.problems).to_have_text([re.compile("terrain.open.move_cost is 0")])
    studio.field("move_cost").locator(".bf-reset").click()
    expect(studio.problems).to_have_count(0)
    studio.field("cover").locator("input").check()
    studio.press("Save")
    expect(studio.status).to_contain_text("Saved")
    assert bf.load(path) == bf.load("standard").tweak({"terrain.open.cover": True})


def test_a_typical_match_is_replayed_and_taken_over(lab):
    ford = bf.load("ford")
    studio, _ = opened(lab, "ford")
    studio.final_figure("rounds")
    studio.press("wardens win")
    board = BoardPage(lab, ford)
    board.press("Next")
    board.canvas.press("ArrowRight")
    expect(board.log).to_have_count(2)
    board.root.locator(".bf-replay select").select_option(label="4x")
    studio.press("Play")
    expect(board.root.locator(".bf-lit")).to_contain_text(re.compile(r"wardens\s+won"))
    board.root.locator(".noUi-base").click(position={"x": 0, "y": 1})
    expect(board.log).to_have_count(0)
    board.press("Next")
    lab.screenshot("replay")
    board.press("Take over from here")
    board.press("End turn")
    expect(board.root.locator(".bf-round")).to_have_text("Round 2 of 50")


def edges(locator):
    box = locator.bounding_box()
    return box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_the_map_and_the_live_panel_are_in_view_and_nothing_overlaps(lab, width, height):
    lab.reset_layout()
    studio, _ = opened(lab, "old-keep", width=width, height=height)
    studio.final_figure("rounds")
    left, top, right, bottom = edges(lab.page.locator(".jp-WindowedPanel-outer"))
    names = (
        ".bf-toolbar",
        ".bf-body > .bf-status",
        ".bf-overlays",
        "canvas",
        ".bf-body > .bf-tabs",
        ".bf-balance",
    )
    parts = [edges(studio.root.locator(name)) for name in names]
    for part in parts:
        assert left <= part[0] < part[2] <= right
        assert top - 1 <= part[1] < part[3] <= bottom
    for one, other in combinations(parts, 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
    is_whole = (
        "part => part.scrollHeight <= part.clientHeight && part.scrollWidth <= part.clientWidth"
    )
    assert studio.root.locator(".bf-figures").evaluate(is_whole)
    for page in ("Units", "Scenario", "Catalog", "Map"):
        studio.open(page)
        lab.settle()  # the tab lights up before its page is laid out
        assert studio.root.locator(".bf-pages:visible").last.evaluate(is_whole), page
    lab.screenshot(f"studio-{width}-light")
    lab.set_theme("Dark")
    studio.scroll_into_view()
    studio.press("fight")
    studio.open("Catalog")
    lab.screenshot(f"studio-{width}-dark")
    lab.set_theme("Light")
