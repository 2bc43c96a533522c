from playwright.sync_api import expect

import battleforge as bf
from tests.browser.lab import START, BoardPage
from tests.support import FIXTURES

SET_UP = f"""
import os
from unittest.mock import patch
from battleforge.analysis.running import forecast
from battleforge.analysis.training import trainer
learn = trainer._learn
brief = lambda design, seed, effort, *rest: learn(design, seed, 0.01, *rest)
patch.multiple(trainer, _learn=brief, _remembered={{}}).start()
patch.object(forecast, "MATCHES", 200).start()
patch.dict(os.environ, BATTLEFORGE_TRAIN_AFTER="0").start()
ford = bf.load({str(FIXTURES / "ford.toml")!r}).tweak({{"max_rounds": 1}})
"""


def test_a_hint_a_kept_playtest_its_chances_and_the_studios_trained_figure(lab):
    lab.run(f'{START}{SET_UP}bf.play(ford, "trained", first="raiders", seed=1, keep=False)')
    board = BoardPage(lab, bf.load(FIXTURES / "ford.toml"))
    expect(board.status).to_contain_text("Team wardens: click a unit")
    lab.double_press(board.button("Hint"))
    expect(board.root.locator(".bf-suggestion")).to_contain_text("Hint: expert would")
    box = board.root.get_by_label("Keep playtests")
    lab.double_press(box)
    board.press("End turn")
    expect(board.root.locator(".bf-keep")).to_contain_text("saved as ford-1.json")
    box.press("Space")
    expect(board.status).to_contain_text("no longer kept")
    (kept,) = lab.workspace.glob("notebooks/playtests/*")
    assert bf.load(kept)._setup[1:4] == ({"raiders": "trained"}, 0, 1)

    lab.run('bf.play(bf.load("playtests/ford-1.json"))')
    board.press("Find the turning points")
    expect(board.root.locator(".bf-chance-now")).to_have_text("50%")
    lab.run("bf.edit(ford)")
    expect(lab.page.locator('[data-trained-metric="undecided"]')).to_have_text("100.0%")
