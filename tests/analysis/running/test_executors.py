"""An executor must give the rows of a local run."""

import _thread
import os
import threading
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import count
from multiprocessing import get_context
from types import SimpleNamespace

import numpy as np
import pytest
from distributed import Client, KilledWorker, LocalCluster
from distributed.comm import CommClosedError
from pandas.testing import assert_frame_equal

import battleforge as bf
from battleforge.analysis.running import executors, progress, scheduler
from battleforge.analysis.running.waiting import at_once
from battleforge.analysis.tactics.engines import CompiledEngine
from battleforge.analysis.training import trainer
from battleforge.tactics.simulator.runner import Simulator
from tests.support import plain_bot

# As in a notebook's cell: no worker could import these.
CELL = """
import os

def moody(party, room):
    return party.cycle % 3 + len(room.room)

def fatal(settings, cycle, rng):
    with open(tally, "a") as file:
        file.write(f"{os.getpid()}\\n")
    with open(tally) as file:
        callers = file.read().split()
    if len(callers) >= 150 and os.getpid() != home and not os.path.exists(tally + ".stopped"):
        open(tally + ".stopped", "w").close()
        os._exit(1)
    return 8 + 6 * cycle + rng.randint(0, 9)
"""


def cell(**names):
    exec(CELL, names)
    return names


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as it,
    ):
        yield it


@pytest.fixture(scope="module")
def threads():
    with ThreadPoolExecutor(2) as pool:
        yield pool


@pytest.fixture(params=["threads", "client"])
def executor(request):
    return request.getfixturevalue(request.param)


def assert_same_results(design, executor, n, bots="greedy"):
    here, there = (
        bf.simulate(design, n, 4, bots),
        bf.simulate(design, n, 4, bots, executor=executor),
    )
    for name in ("matches", "units", "cards", "raids"):
        if getattr(here, name) is not None:
            assert_frame_equal(getattr(here, name), getattr(there, name))
    assert here.replay(n - 1).history == there.replay(n - 1).history
    return here, there


def test_each_game_gives_the_same_rows(executor, ruins, jaw_worm, dungeon):
    here, there = assert_same_results(ruins, executor, 51)  # pieces of three, so starters shift
    assert (here._engine.traffic("fight") == there._engine.traffic("fight")).all()
    assert_same_results(jaw_worm, executor, 21)
    assert_same_results(dungeon, executor, 5)


def test_a_bot_and_a_raid_hook_from_no_module_travel(executor, ford, dungeon):
    bf.raid.register_monster("imp", defense=cell()["moody"], cost=10)
    assert_same_results(dungeon.tweak({"path.2.monster": "imp"}), executor, 6)
    bots = {"raiders": eval("lambda match, rng: rng.choice(match.legal_actions())")}
    assert_same_results(ford.tweak({"max_rounds": 2}), executor, 3, bots)


@pytest.mark.parametrize(
    "study",
    [
        lambda ford, **where: bf.sweep(ford, {"abilities.heal.value": [-1, 2, 7]}, 21, **where),
        lambda ford, **where: bf.sweep(
            [ford, ford.tweak({"max_rounds": 9})], {"abilities.heal.value": [-1, 2]}, 21, **where
        ),
        lambda ford, **where: bf.compare(ford, ford.tweak({"victory.rounds": 3}), 21, **where),
        lambda ford, **where: bf.studies.worth(ford, 5, **where),
        lambda ford, **where: bf.studies.matchups(ford, 1, 4, **where).pairs,
        lambda ford, **where: bf.tune(ford, {"victory.rounds": (3, 4)}, 4, **where).trials,
    ],
    ids=["sweep", "suite", "compare", "worth", "matchups", "tune"],
)
def test_studies_give_the_same_rows_on_a_cluster(client, ford, study):
    assert_frame_equal(study(ford), study(ford, executor=client))


@pytest.fixture
def sent(monkeypatch):
    """The name of each function that goes to a worker."""
    names, send = [], executors.RemoteExecutor.send
    monkeypatch.setattr(
        executors.RemoteExecutor,
        "send",
        lambda remote, play, *rest: names.append(play.__name__) or send(remote, play, *rest),
    )
    monkeypatch.setattr(trainer, "_remembered", {})
    return names


def test_workers_make_the_variants_of_a_large_sweep_and_sum_them_up(client, ford, sent):
    values = {"max_rounds": [0, 1, 2, 3], "archetypes.scout.speed": range(2, 10)}
    there, here = bf.sweep(ford, values, 4, executor=client), bf.sweep(ford, values, 4)
    assert sent == ["_batch"] * 16
    assert repr(there) == repr(here)
    assert_frame_equal(there.by_first, here.by_first)
    assert_frame_equal(there.survival, here.survival)


def test_a_worker_steers_each_reply_of_a_training(client, ford, sent):
    there = bf.train(ford, effort=0.002, executor=client)
    assert sent.count("_steer_on_a_worker") == 4  # one round of two, and two fresh ones
    trainer._remembered.clear()
    here = bf.train(ford, effort=0.002)
    assert there == here
    assert repr(there) == repr(here)


def test_each_worker_trains_for_a_design_of_its_own(client, ford, sent):
    maps = [ford.tweak({"id": name, "max_rounds": at}) for at, name in enumerate("ab", 3)]
    start = bf.train(ford, effort=0.001)

    def compared(**where):
        return bf.compare(maps, {"victory.rounds": 2}, 4, bots=start, retrain=True, **where)

    there = compared(executor=client)
    assert {*sent} == {"_learn_on_a_worker", "play_piece"}
    assert sent.count("_learn_on_a_worker") == 6  # each map, and then its two versions
    trainer._remembered.clear()
    assert_frame_equal(there, compared())


def test_an_interrupt_or_an_error_withdraws_the_tasks_that_wait():
    def fail():
        raise ZeroDivisionError

    def interrupt():
        _thread.interrupt_main()

    for first, error in ((fail, ZeroDivisionError), (interrupt, KeyboardInterrupt)):
        begun, stop, gate = [], np.zeros(1, bool), threading.Event()
        tasks = [first, *[lambda begun=begun, gate=gate: begun.append(gate.wait(0.2))] * 50]
        with pytest.raises(error):
            at_once(tasks, 1, stop, lambda _: None)
        assert len(begun) < 50


def test_a_report_and_its_studies_use_the_executor_and_come_out_the_same(dungeon, monkeypatch):
    design, pieces, play = dungeon.tweak({"cycles": 1}), [], executors.play_piece
    monkeypatch.setattr(scheduler, "play_piece", lambda *task: pieces.append(task) or play(*task))
    with ThreadPoolExecutor(1) as pool:
        assert bf.report(design, 4, executor=pool).html == bf.report(design, 4).html
    assert {design.cycles for design, _ in pieces} == {1, 2, 4, 8}


def test_a_bots_error_comes_back_with_its_match(executor, jaw_worm):
    with pytest.raises(bf.IllegalActionError, match=r"(?s)chose badly.*In match \d"):
        bf.simulate(jaw_worm, 3, bots=lambda match, rng: "dance", executor=executor)


def stopping_dungeon(dungeon, folder):

    hook = cell(tally=str(folder / "tally"), home=os.getpid())["fatal"]
    bf.raid.register_generator("fatal", hook)
    return dungeon.tweak({"party.generator": "fatal", "cycles": 3})


def test_a_worker_stopped_midway_changes_nothing(client, dungeon, tmp_path):
    design = stopping_dungeon(dungeon, tmp_path)
    there = bf.simulate(design, 64, executor=client)
    assert (tmp_path / "tally.stopped").exists()
    assert_frame_equal(there.raids, bf.simulate(design, 64).raids)


def test_a_process_pool_gives_the_same_rows_and_says_when_it_breaks(dungeon, tmp_path):
    bf.raid.register_monster("imp", defense=cell()["moody"], cost=10)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert_same_results(dungeon.tweak({"path.2.monster": "imp"}), pool, 4)
        for _ in range(2):
            with pytest.raises(bf.BattleForgeError, match="The executor has stopped"):
                bf.simulate(stopping_dungeon(dungeon, tmp_path), 64, executor=pool)


class Failing(Executor):
    """Its futures end as those of a real one do after some mishap."""

    def __init__(self, ending):
        self._ending = ending

    def submit(self, *_):
        self._ending(future := Future())
        return future


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (KilledWorker("task", SimpleNamespace(address="a"), 3), "a worker died.*out of memory"),
        (BrokenProcessPool(), "a worker died"),
        (CommClosedError("no scheduler"), r"has stopped \(no scheduler\)"),
        (None, "its work was cancelled"),
    ],
)
def test_an_executors_own_failure_is_explained(jaw_worm, error, words):
    executor = Failing(lambda future: future.set_exception(error) if error else future.cancel())
    with pytest.raises(bf.BattleForgeError, match=f"{words}.*leave out executor="):
        bf.simulate(jaw_worm, 2, executor=executor)


def test_the_simulator_is_compiled_here_with_a_notice_before_any_worker_starts(
    ford, monkeypatch, capsys
):
    told = []
    monkeypatch.setattr(Simulator, "load", lambda simulator: time.sleep(2 * progress.POLL_SECONDS))
    monkeypatch.setattr(progress, "is_compiling", lambda: True)
    executor = Failing(lambda future: told.append(capsys.readouterr().err) or future.cancel())
    with pytest.raises(bf.BattleForgeError):
        bf.simulate(ford, 1, executor=executor)
    assert progress.COMPILING in told[0]


def test_what_cannot_travel_is_explained(client, ford, monkeypatch):
    lock = threading.Lock()
    with pytest.raises(bf.BattleForgeError, match="cannot be sent to the executor"):
        bf.simulate(ford, 2, bots=lambda match, rng: lock and "end", executor=client)
    with pytest.raises(bf.BattleForgeError, match="executor must be"):
        bf.simulate(ford, 2, executor=ThreadPoolExecutor)
    with Client(client.scheduler.address, set_as_default=False) as closed:
        pass
    with pytest.raises(bf.BattleForgeError, match="The executor has stopped"):
        bf.simulate(ford, 2, executor=closed)
    monkeypatch.setattr(executors, "release", lambda: "0.0.0")
    with pytest.raises(bf.BattleForgeError, match="install the same release"):
        bf.simulate(ford, 2, executor=client)


def test_an_interrupt_stops_a_study_and_leaves_no_thread(ford, monkeypatch):
    bf.simulate(ford, 1)
    play, calls, before = CompiledEngine.play, count(), set(threading.enumerate())

    def interrupted(*arguments):
        if next(calls) == 1:
            _thread.interrupt_main()
        play(*arguments)

    monkeypatch.setattr(CompiledEngine, "play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        bf.sweep(ford, {"max_rounds": range(5, 50)}, 2_000, bots="search", allow_large=True)
    assert not [each for each in {*threading.enumerate()} - before if "Pool" in each.name]


@pytest.mark.parametrize("bots", ["greedy", plain_bot])
def test_a_study_shows_one_bar_for_all_its_matches(ford, threads, bots, capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    for executor in (None, threads):
        bf.sweep(ford, {"max_rounds": [1, 2]}, 2, bots=bots, executor=executor)
        shown = capsys.readouterr().err
        assert "Sweeping" in shown
        assert "4/4" in shown
    bf.sweep(ford, {"max_rounds": [1]}, 1, bots=bots, progress=False)
    assert capsys.readouterr().err == ""


@pytest.mark.usefixtures("brief_training")  # so that none is remembered from another test
def test_a_report_keeps_to_one_line_of_a_notebook_and_leaves_it_empty(dungeon, monkeypatch):
    lines = {}
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_in_notebook", lambda: True)
    monkeypatch.setattr(
        progress._NotebookLine,
        "write",
        lambda line, text: lines.setdefault(line, []).append(text.strip()),
    )
    bf.report(dungeon.tweak({"cycles": 1}), 2)
    (shown,) = filter(any, lines.values())
    assert {text[:10] for text in shown} == {
        "Writing th",
        "Simulating",
        "Training o",
        "Asking nov",
        "Asking tra",
        "",
    }
    assert shown[-1] == ""
