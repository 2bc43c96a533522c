from playwright.sync_api import expect

import battleforge as bf
from tests.browser.test_studio import opened
from tests.support import MARKUP


def test_warnings_stay_open_and_notes_are_saved_as_typed(lab):
    slips = {"weapons.bow.to_hit": 7, "abilities.heal.charges": 0}
    studio, path = opened(lab, "ruins", slips)
    warnings = studio.root.locator(".bf-warnings")
    expect(warnings.locator("summary")).to_contain_text("2 warnings abilities.heal.charges is 0")
    studio.open("Catalog")
    lab.screenshot("studio-warnings")

    warnings.locator("summary").press("Enter")
    default = studio.field("speed").locator("input[type=text]").first
    for share, number in ((0, "0"), (0.2, "2")):
        studio.slide("speed", share)
        expect(default).to_have_value(number)
    expect(studio.button("Changes")).to_have_text("Changes")
    expect(warnings.locator("li").last).to_be_visible()

    notes = studio.field("notes").locator("textarea")
    notes.fill(MARKUP)
    notes.press("Enter")
    notes.press_sequentially("dd")  # in command mode this would delete the cell
    notes.press("Control+s")
    studio.press("For this scenario only")
    expect(studio.status).to_contain_text("Saved")
    lab.screenshot("studio-notes")
    assert bf.load(path).catalog.archetypes["defender"].notes == f"{MARKUP}\ndd"
