"""Writing one's own rules and goals in the studio, in a real JupyterLab."""

import re
import shutil

from playwright.sync_api import expect

import battleforge as bf
from battleforge.files.editing.drafts import FOLDER
from battleforge.widgets.tactics.studio.opening import new_scenario
from tests.browser.lab import ROOM_TO_SCROLL, START
from tests.browser.studio import StudioPage


def blank_studio(lab):
    for drafts in [*lab.workspace.rglob(FOLDER)]:  # another test's draft would be offered first
        shutil.rmtree(drafts)
    lab.run(START + "editor = bf.edit()\neditor", ROOM_TO_SCROLL)
    studio = StudioPage(lab)
    studio.scroll_into_view()
    return studio


def test_rules_are_written_from_a_starting_point_and_outlive_a_reload(lab):
    studio, keyboard = blank_studio(lab), lab.page.keyboard
    lab.screenshot("studio-starting-points", studio.root)
    lab.double_press(studio.prompt.get_by_role("button", name="twin-fords"))
    studio.open("Rules")
    strike, duel = studio.field("strike"), studio.root.locator(".bf-example")
    box, script = strike.locator("textarea"), bf.load("marches").combat.strike.strip()
    expect(duel).to_contain_text("Marshal has 4 strikes with sabre. 60% hit, for 6.")

    # Typed fast, and in front of other text, so that a lost key or a moved cursor would show.
    box.click()
    keyboard.press("Control+Home")
    keyboard.type("if attacking:\nedge = unit.helth\n")
    for _ in "    ":
        keyboard.press("Backspace")
    expect(strike.locator(".bf-mistakes")).to_contain_text("Line 2: a unit has no helth")
    expect(studio.problems.locator("pre")).to_have_text(re.compile(r"helth\n {12}\^{5}$"))
    keyboard.press("Escape")
    lab.settle()
    expect(box).to_have_value(f"if attacking:\n    edge = unit.helth\n{script}")
    lab.screenshot("studio-mistake", studio.root)
    keyboard.press("Control+z")
    expect(box).to_have_value(script)
    expect(studio.button("Undo")).to_be_disabled()

    box.click()
    keyboard.press("Control+End")
    keyboard.type("\ndamage += ")
    strike.locator("summary").click()
    lab.double_press(strike.locator('[data-types="weapon.power"]'))
    expect(box).to_have_value(f"{script}\n    damage += weapon.power")
    expect(duel).to_contain_text("60% hit, for 12.")
    strike.locator("summary").click()
    expect(studio.metrics).not_to_have_attribute("data-matches", "0")
    lab.screenshot("studio-combat", studio.root)
    expect(box).to_have_css("white-space", "pre")
    expect(studio.root.locator(".bf-warnings summary")).to_contain_text("A check fails")
    studio.open("Checks")
    expect(studio.root.locator(".bf-check").first).to_contain_text("damage 7, but finds 14")

    studio.open("Tables")
    studio.press("exposure")
    studio.root.get_by_title("tables.exposure.foot.grass").click()
    for key in ("9", "0", "Tab", "6", "5", "Enter"):
        keyboard.press(key)
    expect(duel).to_contain_text("90% hit, for 12.")
    expect(studio.root.locator(".bf-cell.bf-changed")).to_have_count(2)
    lab.screenshot("studio-table", studio.root)

    lab.save_and_reload()
    studio = StudioPage(lab)
    studio.open("Combat")
    expect(box).to_have_value(f"{script}\n    damage += weapon.power")
    studio.open("Changes")
    expect(studio.root.locator(".bf-change")).to_have_count(3)
    expect(studio.root.locator("ins")).to_have_text("damage += weapon.power")
    lab.screenshot("studio-changed-rules", studio.root)
    for left in (2, 1, 0):  # which also leaves no draft for the next test
        studio.button("Reset").first.click()
        expect(studio.root.locator(".bf-change")).to_have_count(left)


def test_a_hex_level_with_goals_is_built_by_mouse_and_keyboard_and_saved(lab):
    studio, keyboard = blank_studio(lab), lab.page.keyboard
    studio.field("grid").locator("select").press("h")
    studio.shows(new_scenario().tweak({"rules.grid": "hex"}))
    studio.field("mirror").locator("select").select_option(label="half turn")
    studio.press("forest")
    studio.drag((1, 3), (3, 4))

    studio.open("Goals")
    orange, blue = (studio.root.locator(".bf-team-goals").nth(at) for at in (0, 1))
    lab.double_press(studio.button("reach", orange))
    expect(orange.locator(".bf-mistake")).to_contain_text("This goal has no tile")
    lab.double_click(*studio.point((0, 9)))
    expect(blue).to_contain_text("blue wins by getting a unit to 9,0.")
    studio.button("o2", orange).press("Enter")
    studio.button("survive", blue).press("Enter")
    studio.type("survive", 12)
    expect(blue).to_contain_text("or by surviving 12 rounds")
    lab.screenshot("studio-goals", studio.root)

    studio.button("Remove", blue).first.click()
    studio.open("Scenario", "Teams")
    studio.press("blue")
    studio.field("behaviour").locator("select").press("g")
    expect(studio.root.locator(".bf-balance")).to_contain_text("the player won")
    keyboard.press("Control+s")
    studio.prompt.locator("input").fill("hexes")
    keyboard.press("Enter")
    studio.prompt.get_by_role("button", name="this scenario only").click()
    expect(studio.status).to_contain_text("Saved")
    saved = bf.load(path := lab.workspace / "data/hexes.toml")
    path.unlink()
    assert [goal.to_data() for _, goal in saved.goals()] == [
        {"reach": [[0, 9]], "units": ["o2"]},
        {"survive": 12},
    ]
    assert (saved.teams["blue"].behaviour, saved.validate()) == ("guard", [])
    assert [saved.board.terrain_id(tile) for tile in [(1, 3), (8, 6)]] == ["forest"] * 2
