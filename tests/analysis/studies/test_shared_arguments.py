"""Every study that plays matches takes the same arguments, and is sized from its designs."""

import inspect
from concurrent.futures import Executor
from functools import partial

import pytest

import battleforge as bf
from battleforge.analysis.running import progress
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.core.errors import TooLargeError
from benchmarks.designs import crowded
from tests.support import ROOT

SHARED = {"executor": None, "progress": True, "allow_large": False}
ROUNDS = {"max_rounds": [49, 50]}


def load(name):
    return bf.load(next((ROOT / "data").glob(f"{name}.*")))


def small_solution():
    worm = load("jaw-worm")
    return worm.tweak({f"enemies.{worm.enemy}.health": 6}).solve()


# For each study, what comes before `n`. Those of the first group take any scenario.
OF_A_SCENARIO = {
    bf.compare: lambda design: (design, design.tweak({"max_rounds": 49})),
    bf.report: lambda design: (design,),
    bf.sweep: lambda design: (design, ROUNDS),
    bf.tune: lambda design: (design, ROUNDS),
    bf.studies.check: lambda design: (design.tweak({"targets": {"rounds": [1, 9]}}),),
    bf.studies.sensitivity: lambda design: (design,),
    bf.studies.sides: lambda design: (design,),
    bf.studies.skill: lambda design: (design,),
    bf.studies.skill_ladder: lambda design: (design,),
    bf.studies.worth: lambda design: (design,),
}
OTHERS = {
    bf.studies.bot_gaps: lambda: (small_solution(),),
    bf.studies.card_pairs: lambda: (load("kiln-run"),),
    bf.studies.card_worth: lambda: (load("kiln-run"),),
    bf.studies.endless: lambda: (load("kiln"),),
    bf.studies.catalog_patch: lambda: (load("standard"), {"abilities.heal.value": 3}),
    bf.studies.deck_changes: lambda: (load("jaw-worm"),),
    bf.studies.fair_points: lambda: (load("borderlands"), load("ford"), 300),
    bf.studies.matchups: lambda: (load("ford"), 1),
    bf.studies.outgrown_at: lambda: (load("starter-dungeon"),),
    bf.studies.round_robin: lambda: ([load("border-watch"), load("red-company")], load("ruins")),
}
STUDIES = [*OF_A_SCENARIO, *OTHERS]


def name(study):
    return study.__name__


class BegunError(BaseException):
    """The study has handed over its first matches."""


class Refusing(Executor):
    def submit(self, *_):
        raise BegunError


def test_no_study_is_left_out_here():
    studies = (getattr(bf.studies, each) for each in bf.studies.__all__)
    assert {each for each in studies if "bots" in inspect.signature(each).parameters} <= {*STUDIES}


@pytest.mark.parametrize("study", STUDIES, ids=name)
def test_each_takes_the_shared_arguments_and_heeds_them(study, ford, monkeypatch, capsys):
    parameters = inspect.signature(study).parameters
    assert {each: parameters[each].default for each in SHARED} == SHARED
    given = OTHERS[study]() if study in OTHERS else OF_A_SCENARIO[study](ford)
    begin = partial(study, *given, 100, seed=1, executor=Refusing())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr("battleforge.analysis.running.study_runner.SENSIBLE_SECONDS", 0)
    with pytest.raises(TooLargeError, match="allow_large=True"):
        begin(progress=False)
    for is_shown in (False, True):
        with pytest.raises(BegunError):
            begin(progress=is_shown, allow_large=True)
        assert bool(capsys.readouterr().err) == is_shown


@pytest.mark.parametrize("study", OF_A_SCENARIO, ids=name)
def test_what_is_sensible_on_a_small_map_is_refused_on_a_large_one(study, ford):
    n = {bf.studies.skill: 10_000, bf.studies.skill_ladder: 2_000}.get(study, 100_000)
    with pytest.raises(BegunError):
        study(*OF_A_SCENARIO[study](ford), n, executor=Refusing())
    with pytest.raises(TooLargeError, match=r"roughly \d+ (minutes|hours|days)"):
        study(*OF_A_SCENARIO[study](crowded(32, 16)), n, executor=Refusing())


def test_a_study_is_sized_from_its_variants_and_not_the_design_that_it_is_given():
    brief = crowded(32, 16).tweak({"max_rounds": 1})
    with pytest.raises(TooLargeError):
        bf.sweep(brief, {"max_rounds": [1, 40, 50]}, 100_000, executor=Refusing())
    with pytest.raises(BegunError):
        bf.sweep(brief, {"abilities.heal.value": [1, 2, 3]}, 100_000, executor=Refusing())
    with pytest.raises(TooLargeError):
        bf.studies.matchups(
            crowded(32, 1), 16, 2_000, archetypes=["scout", "support"], executor=Refusing()
        )


def test_the_estimate_follows_the_length_of_a_match_in_any_game_and_repeats(ford, dungeon):
    seconds = partial(StudyRunner(0, "greedy").seconds_for, matches=1_000_000)
    assert seconds(dungeon.tweak({"cycles": 60})) > 3 * seconds(dungeon)
    assert seconds(ford.tweak({"max_rounds": 1})) < seconds(ford) / 2
    assert seconds(ford) == StudyRunner(7, "greedy").seconds_for(ford, 1_000_000)


def test_a_report_can_afford_fewer_matches_of_a_slow_design(ford):
    def actions_in_a_minute(design):
        (sample,) = (runner := StudyRunner(0, "greedy")).play([design], 1, "")
        return runner.affordable(sample, 60) * sample.matches["actions"].mean()

    assert actions_in_a_minute(crowded(32, 16)) < actions_in_a_minute(ford) / 2
