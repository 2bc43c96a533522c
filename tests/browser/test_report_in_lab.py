"""The report on a phone, in the dark, and inside JupyterLab."""

import re
from base64 import b64decode
from io import BytesIO, StringIO

import pandas as pd
from PIL import Image
from playwright.sync_api import expect

import battleforge as bf
from tests.browser.lab import OPEN

SMALLEST_PIXELS = 10
CELL = """import battleforge as bf
report = bf.report(bf.load("starter-dungeon").tweak({"cycles": 2}), n=4)
report.save("page.html")
report"""


def is_dark(element):
    picture = Image.open(BytesIO(element.screenshot())).convert("L")
    return picture.resize((1, 1), Image.Resampling.BOX).getpixel((0, 0)) < 100


def test_on_a_dark_phone_every_chart_is_dark_and_can_be_read(browser, ford, tmp_path):
    path = bf.report(ford, 20, baseline=ford).save(tmp_path / "ford.html")
    with browser.new_page(viewport={"width": 390, "height": 800}, color_scheme="dark") as page:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        charts = page.locator(".charts picture:not(.drawn) img")
        shown = charts.evaluate_all("all => all.map(each => [each.currentSrc, each.width])")
        assert len(shown) > 10
        for source, width in shown:
            svg = b64decode(source.partition(",")[2]).decode()
            scale = width / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
            sizes = re.findall(r"font(?:-size)?: (?:\d+ )?([\d.]+)px", svg)
            assert scale * min(map(float, sizes)) >= SMALLEST_PIXELS
        assert is_dark(charts.first)
        page.emulate_media(media="print")
        assert not is_dark(charts.first)


def test_in_jupyterlab_the_page_follows_the_theme_and_hands_over_its_tables(lab):
    lab.run(CELL)
    inline = lab.page.frame_locator(".jp-OutputArea iframe")
    with lab.page.expect_download() as download:
        inline.get_by_role("link", name="CSV").last.click()
    outcomes = pd.read_csv(download.value.path())
    assert not is_dark(inline.locator(".charts img").first)
    lab.page.emulate_media(color_scheme="null")  # or Playwright's own would overrule the theme
    lab.set_theme("Dark")
    try:
        assert is_dark(inline.locator(".charts img").first)
        lab.page.evaluate(OPEN, "notebooks/page.html")
        viewer = lab.page.frame_locator(".jp-HTMLViewer iframe")
        assert is_dark(viewer.locator(".charts img").first)
        viewer.get_by_role("link", name="CSV").last.click()
        viewer.locator("pre:visible").click()
        expect(viewer.locator(".instead:visible")).to_contain_text("No download?")
        lab.screenshot("report-in-viewer")
        selected = viewer.locator("body").evaluate("() => getSelection().toString()")
        pd.testing.assert_frame_equal(pd.read_csv(StringIO(selected), sep="\t"), outcomes)
    finally:
        lab.set_theme("Light")
        lab.page.emulate_media(color_scheme="light")
        lab.close()
    # The viewer allows no script, and says so of Playwright's own.
    lab.errors[:] = [each for each in lab.errors if "Blocked script execution" not in each]
