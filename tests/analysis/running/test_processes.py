"""Games in plain Python are played off the kernel's interpreter while a designer edits."""

import os
import sys
import threading
from concurrent.futures import CancelledError
from importlib import import_module

import numpy as np
import pytest

import battleforge as bf
from battleforge.analysis.running import forecast
from battleforge.analysis.running.processes import Elsewhere
from battleforge.analysis.training.trainer import train_quietly
from battleforge.core.errors import WorkerError
from battleforge.raid.registry_tables import REWARD_RULES

MATCHES = 12


@pytest.fixture
def rewarded(monkeypatch):
    """Gives the starter dungeon a rule, as if from a notebook."""
    monkeypatch.setattr(forecast, "MATCHES", MATCHES)

    def dungeon(rule):
        monkeypatch.setitem(REWARD_RULES, "own", rule)
        return bf.load("starter-dungeon").tweak({"economy.reward_rule": "own"})

    return dungeon


def finished(design):
    is_over = threading.Event()
    run = forecast.Forecast(design, on_mark=is_over.set)
    assert is_over.wait(120)
    return run


def test_a_registered_function_is_played_in_another_process(rewarded):
    here = os.getpid()
    run = finished(rewarded(lambda game: print("noise") or (0 if os.getpid() == here else 70)))
    assert run.reading().matches.equals(bf.simulate(rewarded(lambda game: 70), MATCHES).matches)


def test_a_function_that_cannot_be_sent_is_played_all_the_same(rewarded):
    lock, usual = threading.Lock(), sys.getswitchinterval()
    design = rewarded(lambda game: 70 + lock.locked())
    assert finished(design).reading().matches.equals(bf.simulate(design, MATCHES).matches)
    assert sys.getswitchinterval() == pytest.approx(usual)


def test_a_designers_module_is_used_as_the_notebook_has_it(rewarded, tmp_path, monkeypatch):
    (tmp_path / "own_rewards.py").write_text("GOLD = 1\ndef rule(game): return GOLD")
    monkeypatch.syspath_prepend(tmp_path)
    module = import_module("own_rewards")
    module.GOLD = 70
    design = rewarded(module.rule)
    assert finished(design).reading().matches.equals(bf.simulate(design, MATCHES).matches)
    del sys.modules["own_rewards"]


def test_a_functions_mistake_is_told(rewarded):
    assert "failed with ZeroDivisionError" in str(finished(rewarded(lambda game: 1 / 0)).error)


def test_a_training_from_elsewhere_is_remembered(rewarded, brief_training):
    design, stop = rewarded(lambda game: 71), np.zeros(1, np.bool_)
    tasks = []
    training = train_quietly(design, stop, lambda task: tasks.append(task) or task())
    assert (bf.train(design), len(tasks)) == (training, 1)


def test_an_endless_call_is_stopped_and_a_dead_process_is_told():
    stop = np.zeros(1, np.bool_)
    with pytest.raises(WorkerError, match="has ended"):
        Elsewhere(stop).call(lambda: os._exit(1))
    stop[0] = True
    with pytest.raises(CancelledError):
        Elsewhere(stop).call(lambda: threading.Event().wait())
