"""How soon the studio answers, timed inside the page of a real JupyterLab.

    python -m benchmarks.studio [COMMIT]

With a commit, or a folder that holds one, its studio takes turns with this one's at the same edits.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, expect

import battleforge as bf
from benchmarks.earlier import ROOT, exported
from tests.browser.lab import EXECUTE, Lab
from tests.browser.server import running_browser, running_server
from tests.browser.studio import StudioPage

REPEATS, PAINTS = 20, 10
SETTLE_MS, COMPILE_MS = 150, 300_000
VARIANTS, CLICKS_EACH, CLICK_GAP_MS = 6, 4, 30
# A number to change, and two tabs to go between.
CLICKED = {
    "jaw-worm": ("max_rounds", ("Cards", "Heroes")),
    "kiln-run": ("encounter.max_rounds", ("Cards", "Heroes")),
    "starter-dungeon": ("economy.starter_gold", ("Party", "Economy")),
}
TRAIN_SOON = """
import os, battleforge.analysis.running.forecast as forecast
os.environ["BATTLEFORGE_TRAIN_AFTER"], forecast.MATCHES = "0", 20
"""

# Each starts a clock at the next press, and leaves a promise of the times in `window.timing`.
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
TAB_TIMER = """tab => {
    const panel = document.querySelector('.bf-figures');
    window.timing = new Promise(done => document.addEventListener('click', press => {
        const {state, trained} = panel.querySelector('.bf-metrics').dataset;
        const doing = state == 'running' ? 'simulating' : trained == 'training' ? trained : 'idle';
        new MutationObserver((_, observer) => {
            observer.disconnect();
            done([doing, performance.now() - press.timeStamp]);
        }).observe(tab, {attributeFilter: ['class']});
    }, {once: true, capture: true}));
}"""


def show(label: str, times: list[float]) -> None:
    slow = quantiles(times, n=10)[-1]
    print(f"{label}: median {median(times):.0f} ms, nine in ten within {slow:.0f} ms")


@contextmanager
def studio_on(
    browser: Browser, server: dict[str, str], name: str, checkout: Path = ROOT
) -> Iterator[StudioPage]:
    with closing(browser.new_context(viewport={"width": 1280, "height": 720})) as context:
        lab = Lab(context.new_page(), server, f"{name}-{checkout.name}")
        start = f"import sys; sys.path.insert(0, {str(checkout)!r}); import battleforge as bf"
        design = f"bf.load({str(checkout / 'data' / f'{name}.toml')!r})"
        copy = f"bf.load(bf.save({design}, {f'{lab.name}.toml'!r}))"
        lab.run(f"{start}\n(editor := bf.edit({copy}))", "\n" * 60)
        studio = StudioPage(lab)
        studio.scroll_into_view()
        expect(studio.metrics).not_to_have_attribute("data-matches", "0", timeout=COMPILE_MS)
        yield studio
        lab.close()


def click_to_paint(studio: StudioPage, row: int, while_simulating: bool) -> Iterator[float]:
    page = studio.page
    for number in range(PAINTS + 1):
        tile = 3 + number % 10, row
        if number % 10 == 0:
            studio.press("forest" if number % 20 == 0 else "open")
        page.mouse.move(*studio.point(tile))
        page.wait_for_timeout(SETTLE_MS)
        if number:  # the first click only starts a simulation
            state = "running" if while_simulating else "final"
            expect(studio.metrics).to_have_attribute("data-state", state)
        page.evaluate(PAINT_TIMER, [2 * at for at in studio.frame.layout.point(tile)])
        page.mouse.down()
        page.mouse.up()
        time = page.evaluate("window.timing")
        if number:
            yield time


def edit_to_estimate(studios: list[StudioPage]) -> Iterator[list[dict[str, float]]]:
    """The defender's health goes up and down by one, with the arrow keys on its slider."""

    def edited(studio: StudioPage, key: str) -> dict[str, float]:
        studio.page.wait_for_timeout(SETTLE_MS)
        studio.page.evaluate(ESTIMATE_TIMER)
        studio.field("health").locator(".noUi-handle").press(key)
        times: dict[str, float] = studio.page.evaluate("window.timing")
        studio.final_figure("rounds")
        return times

    for studio in studios:
        studio.final_figure("rounds")
        studio.open("Catalog")
        edited(studio, "ArrowRight")  # the design as opened has its result already
    for number in range(REPEATS):
        yield [edited(studio, "ArrowLeft" if number % 2 else "ArrowRight") for studio in studios]


def click_to_answer(studio: StudioPage, name: str) -> dict[str, list[float]]:
    """From a click on a tab until the kernel has opened it, by what the panel was doing."""
    page, (path, titles) = studio.page, CLICKED[name]
    times = defaultdict(list)

    def click_after_edit(value: int, wait_for_training: bool = False) -> None:
        page.evaluate(EXECUTE, f"editor.value = editor.value.tweak({{{path!r}: {value}}})")
        if wait_for_training:
            page.locator(".bf-metrics:is([data-trained=training], [data-trained=done])").wait_for()
        for title in titles * (CLICKS_EACH // 2):
            page.wait_for_timeout(CLICK_GAP_MS)
            tab = studio.button(title, studio.root.locator(".bf-tab-bar"))
            tab.evaluate(TAB_TIMER)
            tab.dispatch_event("click")
            doing, time = page.evaluate("window.timing")
            times[doing].append(time)

    studio.open(*titles)
    for number in range(VARIANTS):
        click_after_edit(40 + number)
    page.evaluate(EXECUTE, TRAIN_SOON)
    for number in range(VARIANTS // 2):
        click_after_edit(60 + number, wait_for_training=True)
    return times


def painting(browser: Browser, server: dict[str, str]) -> None:
    with studio_on(browser, server, "old-keep") as keep:
        keep.shows(bf.load("old-keep"))
        keep.final_figure("rounds")
        show("Click to paint on 16x16", [*click_to_paint(keep, 2, while_simulating=False)])
        show("The same while simulating", [*click_to_paint(keep, 13, while_simulating=True)])


def answering(browser: Browser, server: dict[str, str], checkout: Path = ROOT) -> None:
    for name in CLICKED:
        with studio_on(browser, server, name, checkout) as studio:
            for doing, times in click_to_answer(studio, name).items():
                if len(times) >= CLICKS_EACH:
                    show(f"Click to answer on {name}, {doing}", times)


def editing(browser: Browser, server: dict[str, str], checkouts: list[Path]) -> None:
    with ExitStack() as stack:
        studios = [
            stack.enter_context(studio_on(browser, server, "clearing", c)) for c in checkouts
        ]
        rounds = [*edit_to_estimate(studios)]
    show("Edit to first estimate on clearing", [each[0]["first"] for each in rounds])
    show("Edit to 1,000 matches shown", [each[0]["thousand"] for each in rounds])
    if len(checkouts) > 1:
        show("The same in the earlier commit", [old["thousand"] for _, old in rounds])
        low, middle, high = quantiles(new["thousand"] / old["thousand"] for new, old in rounds)
        print(f"As a share of that: {middle:.2f} (quartiles {low:.2f} to {high:.2f})")


if __name__ == "__main__":
    with ExitStack() as stack:
        earlier = [stack.enter_context(exported(commit)) for commit in sys.argv[1:2]]
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(running_server(home))
        browser = stack.enter_context(running_browser())
        editing(browser, server, [ROOT, *earlier])
        painting(browser, server)
        answering(browser, server)
