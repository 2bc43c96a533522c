"""How soon the studio answers, timed inside the page of a real JupyterLab."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, expect

import battleforge as bf
from tests.browser.lab import Lab
from tests.browser.server import running_browser, running_server
from tests.browser.studio import StudioPage

REPEATS = 20
SETTLE_MS = 150

# Both start a clock at the next press, and leave a promise of the times in `window.timing`.
PAINT_TIMER = """([x, y]) => {
    const context = document.querySelector('.bf-map canvas').getContext('2d');
    const colour = () => String(context.getImageData(x, y, 1, 1).data), before = colour();
    window.timing = new Promise(done => document.addEventListener('mousedown', press => {
        const look = () => colour() == before
            ? requestAnimationFrame(look) : done(performance.now() - press.timeStamp);
        look();
    }, {once: true, capture: true}));
}"""
ESTIMATE_TIMER = """() => {
    window.timing = new Promise(done => document.addEventListener('keydown', press => {
        const times = {};
        new MutationObserver((_, observer) => {
            const shown = +document.querySelector('.bf-metrics').dataset.matches;
            const waited = performance.now() - press.timeStamp;
            if (!shown) times.cleared ??= waited;
            if (!times.cleared || !shown) return;
            times.first ??= waited;
            if (shown < 1000) return;
            observer.disconnect();
            done({...times, thousand: waited});
        }).observe(document.querySelector('.bf-figures'), {childList: true, subtree: true});
    }, {once: true, capture: true}));
}"""


def show(label: str, times: list[float]) -> None:
    slow = quantiles(times, n=10)[-1]
    print(f"{label}: median {median(times):.0f} ms, nine in ten within {slow:.0f} ms")


@contextmanager
def studio_on(browser: Browser, server: dict[str, str], name: str) -> Iterator[StudioPage]:
    with closing(browser.new_context(viewport={"width": 1280, "height": 720})) as context:
        lab = Lab(context.new_page(), server, name)
        lab.run(f'import battleforge as bf\nbf.edit(bf.load("{name}"))', "\n" * 60)
        studio = StudioPage(lab, bf.load(name))
        studio.scroll_into_view()
        studio.final_figure("rounds")
        yield studio


def click_to_paint(studio: StudioPage, row: int, while_simulating: bool) -> Iterator[float]:
    page = studio.page
    for number in range(REPEATS + 1):
        tile = 3 + number % 10, row
        if number % 10 == 0:
            studio.press("forest" if number % 20 == 0 else "open")
        page.mouse.move(*studio.point(tile))
        page.wait_for_timeout(SETTLE_MS)
        if number:  # the first click only starts a simulation
            state = "running" if while_simulating else "final"
            expect(studio.metrics).to_have_attribute("data-state", state)
        page.evaluate(PAINT_TIMER, [2 * at for at in studio.frame.grid.point(tile)])
        page.mouse.down()
        page.mouse.up()
        time = page.evaluate("window.timing")
        if number:
            yield time


def edit_to_estimate(studio: StudioPage) -> Iterator[dict[str, float]]:
    """The defender's health goes up and down by one, with the arrow keys on its slider."""
    studio.open("Catalog")
    handle = studio.field("health").locator(".noUi-handle")
    handle.press("ArrowRight")  # the design as opened has its result already
    for number in range(REPEATS):
        studio.page.wait_for_timeout(SETTLE_MS)
        studio.final_figure("rounds")
        studio.page.evaluate(ESTIMATE_TIMER)
        handle.press("ArrowLeft" if number % 2 else "ArrowRight")
        yield studio.page.evaluate("window.timing")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        running_server(Path(home)) as server,
        running_browser() as browser,
    ):
        with studio_on(browser, server, "old-keep") as keep:
            show("Click to paint on 16x16", [*click_to_paint(keep, 2, while_simulating=False)])
            show("The same while simulating", [*click_to_paint(keep, 13, while_simulating=True)])
        with studio_on(browser, server, "clearing") as clearing:
            runs = [*edit_to_estimate(clearing)]
        show("Edit to first estimate on clearing", [run["first"] for run in runs])
        show("Edit to 1,000 matches shown", [run["thousand"] for run in runs])
