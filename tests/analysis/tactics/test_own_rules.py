"""The studies of a scenario whose catalog has its own stats and combat."""

from dataclasses import replace
from functools import cache

import pytest

import battleforge as bf
from battleforge.analysis.findings.remedies import remedies
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.tactics.pace import slowness
from battleforge.analysis.tactics.players import Players
from battleforge.analysis.tactics.sides import setups
from battleforge.analysis.tactics.worth import removals
from battleforge.tactics.rules.units import deployment
from tests import support
from tests.support import FROZEN, arena, plain_bot, unit

own_battle = cache(support.own_battle)
SPEARS = {"archetypes.guard.weapons": ["spear"]}
QUIET = {"progress": False}


def duel(changes):
    """Two guards side by side, on the small frozen catalog."""
    pair = arena([unit("r1", "scout", 3, 3)], [unit("b1", "scout", 4, 3)])
    guards = {f"units.{each}.archetype": "guard" for each in ("r1", "b1")}
    return pair.tweak({"catalog": bf.load(FROZEN / "army-tactics-own-stats.toml"), **guards}).tweak(
        changes
    )


def test_a_swapped_unit_keeps_all_that_it_had():
    given = {"starting_health": 9, "leads": True, "armour": "plate", "weapons": ["longbow"]}
    design = own_battle("marches").tweak({f"units.n1.{key}": given[key] for key in given})
    was, now = deployment(design)[0], deployment(setups(design).swapped.design)[5]
    assert replace(now, id=was.id, team=was.team, at=was.at) == was


@pytest.mark.parametrize("change", [{"units.n1.leads": True}, {"units.n1.starting_health": 9}])
def test_teams_that_differ_in_one_own_value_are_not_taken_for_the_same(change):
    assert len({each.design for each in setups(own_battle("marches"))}) == 1
    assert len({each.design for each in setups(own_battle("marches").tweak(change))}) == 4


def test_units_are_not_swapped_if_a_formula_knows_one_by_its_id():
    design = duel({"combat.strikes": "2 if unit.id == 'r1' else 1"})
    table = bf.studies.sides(design, n=4, bots=plain_bot, **QUIET)
    assert table["problem"].iloc[1].startswith("A formula names r1 by id")
    assert table.attrs["notes"] == []
    assert setups(duel({"combat.strikes": "sum(u == unit for u in friends)"})).swapped.design


def test_only_a_spare_weapon_is_denied():
    denied = {each.label: each for each in removals(own_battle("delve")) if each.team == "north"}
    weapons = [label for label, each in denied.items() if each.kind == "weapon"]
    assert weapons == ["bow (hunter)", "mace (hunter)", "ray (sorcerer)", "staff (sorcerer)"]
    hunter, _, priest, *_ = deployment(denied["mace (hunter)"].variant.design)
    assert (hunter.weapons, priest.weapons) == (("bow",), ("mace",))


def test_a_function_cannot_learn_a_roll_by_trying_it():
    design, agreed = duel({"combat.strike": "damage = d1000 % 9"}), []
    for seed in range(12):
        foreseen = []

        def peek(match, rng, foreseen=foreseen):
            foreseen.append(match.apply("attack r1 b1 spear").units)
            return "attack r1 b1 spear"

        played = next(Players(design, {"red": peek}).take_turn(design.start(seed=seed)))
        agreed.append(played.units == foreseen[0])
    assert sum(agreed) < 3


def test_the_estimate_of_time_grows_with_the_formulas():
    short, long = (duel({"combat.strike": "damage = 1" + " + d2" * dice}) for dice in (1, 40))
    for bot in ("random", "greedy", plain_bot):
        quick, slow = (slowness(each, deployment(each), bot) for each in (short, long))
        assert slow > 1.5 * quick


def test_a_patch_moves_the_own_value_that_a_unit_names(folder):
    (folder / "the-gate.toml").unlink()  # it uses this catalog too
    design = own_battle("oath").tweak({"units.n3.power": 7, "max_rounds": 1})
    bf.save(design.tweak({"catalog": bf.load("oath.toml")}), "field.toml")
    changes = {"archetypes.heir.power": 8, "stats.unit.luck": 1}
    patch = bf.studies.catalog_patch(bf.load("oath.toml"), changes, n=2, bots=plain_bot, **QUIET)
    assert patch.scenarios[0].teams["north"].units[2].own == {"power": 10}
    listed = patch.patch_notes().split("## ")[1].splitlines()[2:-1]
    assert listed == [
        "- Default unit luck 0 -> 1",
        "- Heir power 5 -> 8",
        "- n3 (heir) power 7 -> 10",
    ]


@pytest.mark.parametrize("bots", ["greedy", plain_bot])
def test_a_match_may_end_before_any_action(bots):
    design = duel({"triggers.doom": {"on": "turn_start", "script": "unit.health = 0"}})
    results = bf.simulate(design, n=4, bots=bots, **QUIET)
    assert results.matches["actions"].tolist() == [0] * 4
    assert results.matches["winner"].tolist() == ["blue", "red"] * 2
    assert results.replay(0).winner == "blue"
    runner = StudyRunner(0, bots, None, False, False)
    assert runner.affordable(runner.play([design], 4, "")[0], 1) > 4


def test_a_unit_that_helps_without_acting_is_not_called_hardly_used():
    design = duel(
        {
            "archetypes.idol": {"health": 20, "speed": 0, "leads": True},
            "teams.red.zone": [[3, 3], [0, 0]],
            "units.r2": {"team": "red", "archetype": "idol", "at": [0, 0]},
            "combat.strike": "damage = d4 + 4 * any(u.leads for u in friends)",
            "combat.reach": "distance == 1 and unit.archetype == 'guard'",
        }
    )
    table = bf.studies.worth(design, n=100, **QUIET)
    idol = table.loc["red", "unit", "r2"]
    assert (idol["used"], idol["verdict"]) == (0, "helps")
    notes = [each.get_text() for each in bf.plots.worth(table).texts]
    assert len(notes) == len(table) == 7
    assert "nan" not in "".join(notes)


def test_sweeps_sensitivity_tuning_and_remedies_reach_a_cell():
    design = duel({**SPEARS, "units.r1.armour": "mail", "targets": {"win_share.red": [0.4, 0.6]}})
    swept = bf.sweep(design, {"tables.soak.mail": [0, 2]}, n=200, **QUIET)
    assert swept["win_share.red"][0] < 0.6 < 0.8 < swept["win_share.red"][1]
    ranked = bf.studies.sensitivity(design, n=200, **QUIET)
    assert ranked.loc["tables.soak.mail", "down_high"] < 0
    assert bf.tune(design, {"tables.soak.mail": (0, 3)}, n=150, **QUIET).changes == {
        "tables.soak.mail": 0
    }
    runner = StudyRunner(0, "greedy", None, False, False)
    cloth = [each for each in parameters_of(design).in_play() if each.path.endswith("cloth")]
    (remedy,) = remedies(runner.play([design], 400, "")[0], cloth, runner, 200)
    assert remedy.changes == {"tables.soak.cloth": 2}


def test_a_step_that_stalls_the_match_is_named():
    design = duel({**SPEARS, "weapons.spear.power": 0, "archetypes.guard.health": 2})
    notes = bf.studies.sensitivity(design, n=20, **QUIET).attrs["notes"]
    assert any("neither team gains, with Soak (cloth) up." in each for each in notes)


def test_a_sweep_over_scripts_shows_where_they_differ():
    start = "aim = unit.skill + any(u.leads for u in friends)\nif d6 + aim >= 4: damage = 2 + "
    scripts = [start + end for end in ("d2", "d6", "powr")]
    table = bf.sweep(duel({}), {"combat.strike": scripts}, n=10, **QUIET)
    assert table["combat.strike"].tolist() == scripts
    assert "…damage = 2 + d6" in repr(table)
    assert table["problem"][2].startswith("combat.strike, line 2")
    assert "^" not in table["problem"][2]
    ax = bf.plots.sweep(table)
    assert [each.get_text() for each in ax.get_xticklabels()] == ["A", "B", "C"]
    assert "B: …damage = 2 + d6" in ax.get_xlabel()


def test_lists_with_own_stats_are_priced_and_ranked():
    levy = bf.load(FROZEN / "army-catalog-own-stats.toml")
    field = duel({"teams.red.zone": [[0, 3, 3, 4]], "teams.blue.zone": [[4, 3, 7, 4]]})
    plain = levy.new_list("Plain", 99).add_detachment("band").add_unit(0, "guards", 2)
    drilled = plain.set_option(0, 0, "drill", 2).tweak({"id": "drilled"})
    table = bf.studies.round_robin([plain, drilled], [field], n=100, **QUIET)
    assert table.loc["drilled", "plain"] > 0.7
    fair = bf.studies.fair_points(levy, [field], 120, n_lists=100, **QUIET)
    assert fair.loc["Guards: mail (per model)", "verdict"] == "too cheap"
