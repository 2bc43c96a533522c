"""The live panel, and the matches that are opened from the studio."""

import asyncio
import threading
from random import Random

import pytest
from ipywidgets import Textarea

import battleforge as bf
from battleforge.analysis.running import forecast
from battleforge.analysis.tactics.engines import CompiledEngine
from battleforge.core.drawing import shapes
from battleforge.widgets.studio import live as live_module
from battleforge.widgets.tactics.board.view import BoardView
from tests.support import FIXTURES, own_battle

MATCHES = 300


@pytest.fixture(autouse=True)
def _short_runs(monkeypatch):
    monkeypatch.setattr(forecast, "MATCHES", MATCHES)
    monkeypatch.setattr(forecast, "FIRST_PIECE_SECONDS", 0.01)  # to suit so few


def share_text(design, team="wardens"):
    value, low, high = bf.simulate(design, MATCHES).summary().loc[f"win_share.{team}"]
    return f"{team} won {value:.1%} {100 * low:.1f}\N{EN DASH}{100 * high:.1f}", f"{value:.1%}"


def in_notebook(test):
    """Run an async test on an event loop, as a kernel would."""

    def run(studio, monkeypatch):
        asyncio.run(test(studio, monkeypatch))

    return run


@in_notebook
async def test_the_panel_agrees_with_simulate_and_keeps_the_opening_values(studio, monkeypatch):
    me = studio("ford.toml")
    ford = me.value
    assert share_text(ford)[0] in await me.settled()
    me.press("Catalog", "scout")
    me.slide("speed", 2)
    assert (
        "%" not in me.editor._balance._html.value.split('data-metric="win_share.wardens"')[1][:60]
    )
    panel = await me.settled()
    assert f"{share_text(me.value)[0]} {share_text(ford)[1]} … 45\N{EN DASH}55" in panel
    by_first = bf.simulate(me.value, MATCHES).summary(by="first")["value"]
    for first in ford.team_ids:
        assert f"with {first} first {by_first[first, 'win_share.wardens']:.1%}" in panel
    assert "the bot greedy v3 on both sides" in panel
    assert "not other styles of play" in panel
    assert "0\N{EN DASH}5 met?" in panel


@in_notebook
async def test_no_burst_of_edits_shows_another_designs_result(studio, monkeypatch):
    me, rng, seen = studio("ford.toml"), Random(4), {}
    live, forecasts = me.editor._live, set()
    me.press("fight")
    for _ in range(40):
        change = rng.choice(
            [{"archetypes.scout.speed": rng.randint(2, 6)}, {"max_rounds": rng.randint(0, 6)}]
        )
        before, me.editor.value = me.value, me.value.tweak(change)
        if me.value != before:
            assert " matches" not in me.panel
            assert me.editor._parts.stage._traffic is None
        forecasts.add(live._forecast)
        await asyncio.sleep(rng.choice([0, 0, 0.02, 0.12]))
        if live.reading is not None:
            seen[me.value] = live.reading.matches
    me.editor.value = me.value.tweak({"max_rounds": 9})
    assert share_text(me.value)[0] in await me.settled()
    assert all(each.is_finished for each in forecasts - {None})
    for design, matches in seen.items():
        assert matches.equals(bf.simulate(design, len(matches)).matches)


@in_notebook
async def test_intervals_narrow_verdicts_wait_and_an_edit_cancels_the_run(studio, monkeypatch):
    gate, play = threading.Event(), CompiledEngine.play

    def held_back(self, matches, stop):
        if matches.start >= 100 and self._scenario.max_rounds == 40:
            gate.wait(60)
        play(self, matches, stop)

    monkeypatch.setattr(CompiledEngine, "play", held_back)
    monkeypatch.setattr(forecast, "MATCHES", 2_000)
    me = studio("ford.toml")
    me.editor.value = me.value.tweak({"max_rounds": 40})
    live = me.editor._live
    while live.reading is None:
        await asyncio.sleep(0.01)
    early, cancelled = live.reading.overall["win_share.wardens"], live._forecast
    assert "so far" in me.panel
    assert " met" not in me.panel
    me.press("Undo")
    gate.set()
    assert " met" in await me.settled()
    late = live.reading.overall["win_share.wardens"]
    assert late.high - late.low < (early.high - early.low) / 2
    assert cancelled.played < 1_000


@in_notebook
async def test_a_stroke_is_simulated_once_and_picking_a_unit_not_at_all(studio, monkeypatch):
    me = studio("ford.toml")
    panel = await me.settled()
    me.drag((6, 1))
    assert me.panel == panel
    me.press("Map", "forest")
    me.drag((0, 0), (3, 0), end=None)
    assert me.editor._live._forecast is None
    assert "simulating" in me.panel
    me.send("mouse_up", (3, 0))
    assert share_text(me.value)[0] in await me.settled()


@in_notebook
async def test_a_renamed_team_keeps_its_opening_value(studio, monkeypatch):
    me = studio("ford.toml")
    me.press("Scenario", "Teams")
    me.type("entry id", "guards")
    assert " ".join(share_text(me.value, "guards")) in await me.settled()


@in_notebook
async def test_a_failure_shows_in_the_panel_and_a_slow_design_stops_early(studio, monkeypatch):
    monkeypatch.setattr(forecast, "MOST_WORK_SECONDS", 0)
    me = studio("clearing.toml")
    await me.settled()
    assert me.editor._live.reading.is_final
    assert len(me.editor._live.reading.matches) < MATCHES
    monkeypatch.setattr(CompiledEngine, "play", lambda *_: 1 / 0)
    me.editor.value = me.value.tweak({"max_rounds": 9})
    assert "The simulation failed. ZeroDivisionError" in await me.settled()


@in_notebook
async def test_the_run_stops_while_no_page_shows_the_editor(studio, monkeypatch):
    me = studio("ford.toml")
    running = me.editor._live._forecast
    me.editor._view_count = 1
    me.editor._view_count = 0
    assert running.is_finished
    me.editor._view_count = 1
    assert share_text(me.value)[0] in await me.settled()


@in_notebook
async def test_overlays_show_where_the_fight_is(studio, monkeypatch):
    me = studio("ford.toml")
    await me.settled()
    plain = sum(isinstance(each, shapes.Polygon) for each in me.canvas._picture.shapes)
    me.press("fall")
    assert sum(isinstance(each, shapes.Polygon) for each in me.canvas._picture.shapes) > plain
    me.send("mouse_move", (6, 6))
    wardens = bf.simulate(me.value, MATCHES)._engine.traffic("fall")[0, 6, 6]
    assert wardens > 0
    assert f"Units defeated here in an average match: wardens {wardens:.2f}" in me.status


@in_notebook
async def test_a_typical_match_opens_for_each_outcome_that_happened(studio, monkeypatch):
    me = studio("ford.toml")
    me.press("raiders win")
    assert "Wait a moment" in me.status
    await me.settled()
    me.press("undecided")
    assert "None of the 300 matches was undecided" in me.status
    me.editor.value = me.value.tweak({"max_rounds": 4})
    await me.settled()
    for label, winner in (
        ("wardens win", "wardens"),
        ("raiders win", "raiders"),
        ("undecided", None),
    ):
        me.press(label)
        end = me.find(BoardView)[0]._session.whole_match
        assert (end.is_over, end.winner, end.design) == (True, winner, me.value)
        me.press("Back to editing")
    me.press("wardens win", "Take over from here", "End turn")
    board = me.find(BoardView)[0]
    me.press("Back to editing", "Back to match")
    assert me.find(BoardView) == [board]


def test_a_playtest_is_of_the_draft_and_later_edits_leave_it_alone(studio):
    me = studio("ford.toml")
    me.editor.value = draft = me.value.tweak({"first": "wardens"})
    me.press("Playtest", "End turn")
    match = me.find(BoardView)[0].match
    assert (match.design, match.round) == (draft, 2)
    me.press("Back to editing")
    me.drag((6, 1), (6, 3))
    me.press("Playtest")
    assert "cannot be played until" in me.status
    me.press("Back to match")
    assert me.find(BoardView)[0].match is match


@in_notebook
async def test_the_panel_follows_a_formula_and_an_own_stat(studio, monkeypatch):
    me = studio(own_battle("armour"))
    me.press("Rules")
    shown = {share_text(me.value, "north")[0]}
    me.control("counter", Textarea).value = "distance =="
    assert "1 problem" in me.panel
    me.control("counter", Textarea).value = "false"
    shown.add(share := share_text(me.value, "north")[0])
    assert share in await me.settled()
    me.press("Units", "n3")
    me.type("most_range", 4)
    shown.add(share := share_text(me.value, "north")[0])
    assert share in await me.settled()
    assert len(shown) == 3


@in_notebook
async def test_a_level_shows_its_difficulty_and_who_survives(studio, monkeypatch):
    me = studio(bf.load(FIXTURES / "the-gate.toml").tweak({"first": None}))
    panel, summary = await me.settled(), bf.simulate(me.value, MATCHES).summary()
    assert panel.startswith("Difficulty")
    assert share_text(me.value, "company")[0].replace("company", "the player") in panel
    assert f"heir survived {summary.loc['survival.heir'].iloc[0]:.1%}" in panel
    assert "first" not in panel


@in_notebook
async def test_under_initiative_no_team_is_said_to_begin(studio, monkeypatch):
    me = studio("ford.toml")
    assert "with wardens first" in await me.settled()
    me.editor.value = me.value.tweak({"turn.order": "initiative", "targets": {}})
    panel = await me.settled()
    assert (share_text(me.value)[0] in panel, "first" in panel) == (True, False)


@pytest.fixture
def shown(studio, monkeypatch, brief_training):
    """Opens a studio as on a page, where it trains bots."""
    monkeypatch.setenv(live_module.PAUSE_VARIABLE, "0")

    def opened(design):
        me = studio(design)
        me.editor._view_count = 1
        return me

    return opened


def test_the_trained_figure_follows_and_ends_the_provisional_verdict(shown, ford):
    design = ford.tweak({"targets": {"undecided": [0, 1]}})

    async def watch():
        me = shown(design)
        assert "provisional" in await me.settled()
        assert "0\N{EN DASH}100 met?" in me.panel
        await me.editor._live._training
        return me

    me = asyncio.run(watch())
    results = bf.simulate(design, MATCHES, bots="trained")
    assert me.editor._live.trained_reading.matches.equals(results.matches)
    trained = results.summary()["value"]["win_share.wardens"]
    assert f"{' '.join(share_text(design))} {trained:.1%}" in me.panel
    assert ("provisional" in me.panel, "met?" in me.panel, " met " in me.panel) == (
        False,
        False,
        True,
    )


def test_a_target_that_trained_bots_miss_is_not_met(shown, monkeypatch, ford):
    monkeypatch.setattr(live_module, "train_quietly", lambda *_: {"wardens": "random"})

    async def watch():
        me = shown(ford.tweak({"targets": {"win_share.wardens": [0.2, 0.8]}}))
        await me.editor._live._training
        return me.panel

    panel = asyncio.run(watch())
    assert (" met" in panel, "80 missed" in panel) == (False, True)
    assert 'Only the trained bots miss the target for "wardens won"' in panel


def test_an_edit_stops_the_training_and_a_failure_is_told(shown, monkeypatch):
    stops = []

    def train(design, stop, run):
        stops.append(stop)
        while len(stops) == 1 and not stop[0]:
            threading.Event().wait(0.01)
        raise MemoryError("full")

    monkeypatch.setattr(live_module, "train_quietly", train)

    async def watch():
        me = shown("ford.toml")
        while not stops:
            await asyncio.sleep(0.01)
        assert "training bots" in me.panel
        me.editor.value = me.value.tweak({"max_rounds": 9})
        await me.editor._live._training
        assert stops[0][0]
        assert "Training failed. MemoryError: full" in me.panel
        assert "provisional" in me.panel
        monkeypatch.setattr(forecast, "MOST_WORK_SECONDS", 0)
        me.editor.value = me.value.tweak({"max_rounds": 8})
        await me.editor._live._training
        assert ("too slow to train" in me.panel, len(stops)) == (True, 2)

    asyncio.run(watch())


@in_notebook
async def test_nothing_is_trained_off_the_page(studio, monkeypatch):
    monkeypatch.setenv(live_module.PAUSE_VARIABLE, "0")
    me = studio("ford.toml")
    await me.settled()
    await asyncio.sleep(0.02)
    assert not me.editor._live.is_training
    assert "provisional" in await studio("jaw-worm.toml").settled()
