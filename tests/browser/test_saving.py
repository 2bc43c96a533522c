"""The questions that stand between Ctrl+S and a designer's files."""

from playwright.sync_api import expect

import battleforge as bf
from tests.browser.studio import opened


def test_an_invalid_design_is_saved_only_on_request_and_history_takes_it_back(lab):
    studio, path = opened(lab, "ford", width=1024)
    before = path.read_bytes()
    studio.drag(bf.load(path).start().unit("r2").at)
    studio.type("attack", 99)
    expect(studio.problems).to_have_count(1)
    lab.page.keyboard.press("Control+s")
    expect(studio.prompt).to_contain_text("but your version has 1 problem")
    lab.page.keyboard.press("Control+s")
    lab.settle()
    lab.screenshot("saving-invalid")
    assert path.read_bytes() == before
    studio.press("Save anyway")
    expect(studio.status).to_contain_text("Saved")
    lab.double_press(studio.button("History"))
    version = studio.prompt.get_by_role("button", name="1 difference")
    expect(version).to_be_visible()
    lab.screenshot("saving-history")
    version.press("Enter")
    expect(studio.status).to_contain_text("Restored")
    expect(studio.problems).to_have_count(0)
    assert path.read_bytes() == before
