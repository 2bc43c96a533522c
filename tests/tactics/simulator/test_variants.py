"""A narrower kernel plays the very same matches as the general one."""

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.analysis.tactics.players import bots_for
from battleforge.cli import warm_up
from battleforge.compiler.recipes import GENERAL
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.simulator.runner import Simulator
from battleforge.tactics.simulator.variants import VARIANTS
from benchmarks.examples import EXAMPLES
from tests.battlefields import battlefields
from tests.own_rules import own_scenarios
from tests.strategies import scenarios
from tests.support import own_battle

BOTS = ("greedy", "random", "novice", "search:8", "expert:8")


def variant_that_agrees(scenario, bots, n):
    def played(variant=None):
        simulator, seeds = Simulator(scenario, bots), np.arange(n, dtype=np.uint64)
        simulator.variant = variant or simulator.variant
        styles, stop = [simulator.styles.usual[None]] * 2, np.zeros(1, np.bool_)
        batch = simulator.play_styles(styles, seeds, seeds % 2, stop, positions=2)
        return simulator.variant, [batch.units.tolist(), *(each.tolist() for each in batch[4:7])]

    variant, found = played()
    assert found == played(GENERAL)[1]
    return variant


def test_on_bundled_designs_with_every_bot():
    names = ("clearing", "ford", "old-keep", "twin-fords", "the-gate", "ogre-den", "relay")
    designs = [*map(bf.load, names), *map(own_battle, EXAMPLES)]
    seen = {variant_that_agrees(each, ["greedy", bot], 4) for each in designs for bot in BOTS}
    assert seen == set(VARIANTS) - {GENERAL}


@settings(max_examples=60)
@given(scenarios() | own_scenarios() | battlefields((2, 7)), st.sampled_from(BOTS))
def test_on_generated_designs(scenario, other):
    bots = [next(iter(bots_for(scenario, "greedy").values())), other]
    assume(Simulator(scenario, bots).variant != GENERAL)
    variant_that_agrees(scenario, bots, 3)


def test_a_changed_number_or_formula_needs_no_other_kernel(ford, clearing):
    def variants(*designs):
        return {Simulator(each, ["greedy", "random"]).variant.name for each in designs}

    bare = clearing.tweak({f"archetypes.{key}.abilities": [] for key in ford.catalog.archetypes})
    assert variants(ford, ford.tweak({"archetypes.striker.attack": 9}), bare) == {"standard"}
    oath = own_battle("oath")
    rewritten = oath.tweak({"combat.strike": "damage = 2d6", "stats.unit.luck": 1})
    assert variants(oath, rewritten, bf.load("twin-fords")) == {"own-combat"}


def test_a_fixed_name_is_one_field_of_one_tuple_and_of_no_record():
    def fields(part):
        if isinstance(part, tuple):
            yield from ((type(part), name) for name in getattr(part, "_fields", ()))
            yield from (each for item in part for each in fields(item))
        elif hasattr(part, "dtype"):
            yield from ((part.dtype, name) for name in part.dtype.names or ())

    simulator = Simulator(bf.load("ford"), ["search", "search"])
    batch = simulator.play_matches(np.zeros(0, np.uint64), np.zeros(0, np.int8))
    names = [name for _, name in {*fields((simulator.new_workspace(), simulator._players, batch))}]
    assert {names.count(name) for variant in VARIANTS for name, _ in variant.fixed} == {1}


def test_the_lab_compiles_every_variant_ahead_and_the_narrowest_first():
    runs = [(bf.load(name), bots) for name, bots in warm_up.RUNS]
    tactics = [Simulator(each, [bots] * 2) for each, bots in runs if isinstance(each, Scenario)]
    assert tuple(each.variant for each in tactics) == VARIANTS
