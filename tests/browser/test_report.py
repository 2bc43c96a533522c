"""The saved page, as a producer meets it: in a browser, with scripts blocked."""

import pandas as pd
from playwright.sync_api import expect

import battleforge as bf


def test_the_page_steps_through_a_match_and_hands_over_its_tables(browser, dungeon, tmp_path):
    report = bf.report(dungeon.tweak({"cycles": 2}), n=4)
    log = report.results.replay(0).log
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(report.save(tmp_path / "report.html").as_uri())
        frame = page.locator(".frame:visible")
        expect(frame).to_contain_text("The start.")
        frame.get_by_text("Next").click()
        expect(frame).to_contain_text(log[0])
        page.keyboard.press("ArrowRight")
        expect(frame).to_contain_text("Step 2 of")
        with page.expect_download() as download:
            page.get_by_text("All the tables").click()
        sheets = pd.read_excel(download.value.path(), sheet_name=None, engine="openpyxl")
        assert list(sheets) == list(report.tables)
        page.set_viewport_size({"width": 390, "height": 800})
        for picture in (frame.locator("svg"), page.locator(".opening img")):
            assert picture.bounding_box()["width"] < 390
        page.emulate_media(media="print")
        expect(frame).to_contain_text(log[-1])
