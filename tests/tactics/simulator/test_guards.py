"""Mistakes in a new rule must fail, and not pass in silence or write outside an array."""

import numpy as np
import pytest

from battleforge.compiler.kernels import entry_point
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.rules.effects import Impact, apply_effect
from battleforge.tactics.rules.narration import impacts_text
from battleforge.tactics.rules.units import EffectSource
from battleforge.tactics.simulator import runner
from battleforge.tactics.simulator.bots import greedy
from battleforge.tactics.simulator.bots.buffers import new_bot
from battleforge.tactics.simulator.bots.lookahead import search_buffers
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.packing import pack_action
from battleforge.tactics.simulator.forecasts.buffers import new_forecaster
from battleforge.tactics.simulator.runner import Simulator
from tests.support import ability, arena, effect, played, scouts_with, unit

DUEL = arena(
    [unit("r1", "scout", 0, 0)],
    [unit("b1", "scout", 3, 0), unit("b2", "scout", 7, 7)],
    **scouts_with(a=ability(effect("poison", 1, 2), radius=9)),
)


def play(simulator):
    simulator.play_matches(np.arange(3, dtype=np.uint64), np.zeros(3, np.int8))


def test_a_match_that_outgrows_its_trace_fails(monkeypatch):
    monkeypatch.setattr(runner, "longest_turn", lambda units: 0)
    with pytest.raises(IndexError, match="A match has more actions"):
        play(Simulator(DUEL.tweak({"max_rounds": 2}), ["random"] * 2))


def test_an_imagined_turn_that_outgrows_its_script_fails(monkeypatch):
    monkeypatch.setattr(search_buffers, "longest_turn", lambda units: 1)
    with pytest.raises(IndexError, match="A turn has more actions"):
        play(Simulator(DUEL, ["search"] * 2))


@pytest.mark.parametrize(
    ("bot", "is_useful", "message"),
    [("random", 1, "rules lack"), ("greedy", 1, "no output"), ("greedy", 0, "no value")],
)
def test_the_simulator_refuses_an_effect_that_it_does_not_know(bot, is_useful, message):
    simulator = Simulator(DUEL, [bot] * 2)
    simulator.encoding.design.effects[["type", "is_useful"]] = (99, is_useful)
    with pytest.raises(NotImplementedError, match=message):
        play(simulator)


def test_the_python_rules_and_the_encoding_refuse_one_too():
    caster, stun = DUEL.start().unit("r1"), Effect.model_construct(type="unheard_of", value=1)
    with pytest.raises(NotImplementedError, match="unheard_of"):
        apply_effect(caster, stun, 0, EffectSource("abilities", "a", 0), caster)
    with pytest.raises(NotImplementedError, match="unheard_of"):
        impacts_text([Impact(caster, stun.type, 1, caster.id)])
    with pytest.raises(KeyError, match="UNHEARD_OF"):
        codes.of(stun.type)


@entry_point
def goes_on(bot, second):
    return greedy.went_as_planned(bot, second)


def test_greedy_drops_a_plan_whose_first_action_went_another_way():
    encoding, start = Simulator(DUEL, [None, None]).encoding, DUEL.start()
    meant = start.apply("move r1 2,0")

    def goes_on_after(match):
        bot = new_bot(
            encoding.design,
            encoding.state(match),
            new_forecaster(encoding.design, encoding.own.opening, counts_odds=False),
        )
        bot.expected[:] = np.bitwise_or(*encoding.state(meant).occupied)
        return goes_on(bot, pack_action(codes.ATTACK, 0, 0, 3))

    def changed(unit_id, **values):
        return meant._with_units([meant.unit(unit_id)._with(**values)])

    assert goes_on_after(meant)
    assert goes_on_after(changed("r1", health=1))
    assert not goes_on_after(played(start, "move r1 1,0"))
    assert not goes_on_after(changed("r1", health=0))
    assert not goes_on_after(changed("r1", actions_left=0))
    assert not goes_on_after(changed("b1", health=0))
    assert not goes_on_after(changed("b1", at=(4, 0)))
    assert not goes_on_after(meant.apply("end"))
