"""How fast encounters are solved and dungeons are played, and the scene's frames."""

import tempfile
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import expect

import battleforge as bf
from battleforge.cards.model.encounter import Encounter
from benchmarks.waits import REPEATS, seconds
from tests.browser.lab import Lab
from tests.browser.match_page import MatchPage
from tests.browser.server import running_browser, running_server

WATCHED_MS = 6_000
PRESSES = 10
FULL_DUNGEON = """import battleforge as bf
design = bf.load("starter-dungeon").tweak({"party.rooms_per_second": 0.25})
bf.play(bf.simulate(design, 1).replay(0).apply("continue"))"""

# Counts the page's frames in which the corridor's pixels differ from the frame before.
FRAME_COUNTER = """ms => new Promise(done => {
    const context = document.querySelector('.bf-board canvas').getContext('2d');
    const start = performance.now();
    let last, frames = 0;
    const look = now => {
        const strip = context.getImageData(0, 360, 1440, 1).data.join();
        frames += last !== undefined && strip !== last;
        last = strip;
        now - start < ms ? requestAnimationFrame(look) : done(1000 * frames / (now - start));
    };
    requestAnimationFrame(look);
})"""
PRESS_TIMER = """label => new Promise(done => {
    const buttons = [...document.querySelectorAll('.bf-top button')];
    const button = buttons.find(each => each.textContent == label), start = performance.now();
    button.click();
    const look = () => button.classList.contains('bf-on')
        ? done(performance.now() - start) : requestAnimationFrame(look);
    look();
})"""


def throughput(name: str, bot: str, n: int) -> None:
    """The design is loaded afresh for each run, so that no run gains from another's caches."""
    runs = [partial(bf.simulate, bf.load(name), n, 1, bot, progress=False) for _ in range(REPEATS)]
    print(f"{name}, {bot}: {n / median(map(seconds, runs)):,.0f} matches/s")


def solving(label: str, encounter: Encounter) -> None:
    def solve() -> None:
        nonlocal outcome
        with suppress(bf.BattleForgeError):
            outcome = f"{encounter.tweak({}).solve().win_probability:.2%}"

    outcome = "refused"
    print(f"Solving {label}: {median(seconds(solve) for _ in range(REPEATS)):.2f} s, {outcome}")


def scene() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        running_server(Path(home)) as server,
        running_browser() as browser,
        closing(browser.new_context(viewport={"width": 1280, "height": 720})) as context,
    ):
        lab = Lab(context.new_page(), server, "scene")
        lab.run(FULL_DUNGEON, "\n" * 60)
        view = MatchPage(lab)
        view.press("Start Raid")
        expect(view.button("Pause")).to_be_visible()
        rate = lab.page.evaluate(FRAME_COUNTER, WATCHED_MS)
        waits = [lab.page.evaluate(PRESS_TIMER, f"{2 - press % 2}x") for press in range(PRESSES)]
    print(f"The scene: {rate:.0f} frames/s; a press: {median(waits):.0f} ms")


if __name__ == "__main__":
    throughput("starter-dungeon", "greedy", 1_000)
    worm = bf.load("jaw-worm")
    for name in ("jaw-worm", "sand-wraith", "bog-golem"):
        solving(name, bf.load(name))
    solving("jaw-worm with 60 health", worm.tweak({"enemies.jaw_worm.health": 60}))
    scene()
