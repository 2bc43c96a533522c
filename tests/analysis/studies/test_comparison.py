import pickle

import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.parameters.parameters import parameters_of
from tests.support import MARKUP, effect

NERF = {"archetypes.striker.attack": 4}


def test_a_design_against_itself_has_no_change(ford):
    table = bf.compare(ford, ford.tweak({"name": "Another title"}), n=100)
    assert not table["change"].any()
    assert (table["change_low"] < 0).all()
    assert set(table["verdict"]) == {"no clear change"}
    assert "What differs: nothing." in repr(table)


def test_shared_seeds_make_a_change_better_known_than_either_side(ford):
    table = bf.compare(ford, ford.tweak(NERF), n=600, seed=1)
    row = table.loc["win_share.wardens"]
    assert row["change_high"] - row["change_low"] < row["before_high"] - row["before_low"]
    assert row["verdict"] == "rises"
    parts = bf.simulate(ford, 600, 1).summary(by="first")["value"]
    assert table.by_first["before"].to_dict() == parts[table.by_first.index].to_dict()
    assert "greedy v3" in repr(table)
    assert "even totals would not be balance" in repr(table)


@pytest.mark.parametrize(
    ("changes", "texts"),
    [
        (NERF, ["Striker attack 5 -> 4", "r1 (striker) attack 6 -> 5"]),
        ({"archetypes.scout.speed": [3, 7]}, ["Scout speed [4, 6] -> [3, 7]"]),
        ({"units.w2.health": 9}, ["w2 (striker) health 8 -> 9"]),
        ({"units.w4": None}, ["w4 (scout) removed"]),
        ({"units.w3.abilities": []}, ["w3 (support) abilities heal -> none"]),
        ({"units.w4.at": [8, 1]}, ["w4 (scout) at [7, 1] -> [8, 1]"]),
        ({"abilities.buff.charges": 2}, ["Rally charges none -> 2"]),
        (
            {"first": "raiders", "max_rounds": 9},
            ["Round limit 50 -> 9", "Who begins none -> raiders"],
        ),
        ({"terrain.lava": {"symbol": "!"}}, ["Lava added"]),
    ],
)
def test_differences_are_in_a_designers_words(ford, changes, texts):
    assert [
        each.text for each in differences(ford, ford.tweak(changes)) if not each.follows
    ] == texts


def test_differences_include_units_that_follow_the_map_effects_and_order(ford, jaw_worm):
    def texts(before, after):
        return [each.text for each in differences(before, after)]

    assert "r2 (striker) attack 5 -> 4" in texts(ford, ford.tweak(NERF))
    assert texts(ford, ford.tweak({"map": ford.map.replace(".", "f", 2)})) == [
        "Map 2 tiles changed"
    ]
    turned = ford.tweak({"teams": dict(reversed([*ford.teams.items()]))})
    assert "The teams are listed in another order" in texts(ford, turned)
    poisoned = ford.tweak({"abilities.heal.effects": [effect("poison", 1, 2)]})
    longer = poisoned.tweak({"abilities.heal.effects.0.turns": 3})
    assert texts(poisoned, longer) == ["Heal poison turns 2 -> 3"]
    assert texts(jaw_worm, jaw_worm.tweak({"heroes.ironclad.deck.bash": 2})) == [
        "Copies of Bash 1 -> 2"
    ]


def test_a_fingerprint_follows_the_values_and_the_registered_functions(ford, dungeon, folder):
    def fingerprint(design):
        return parameters_of(design).fingerprint()

    assert fingerprint(bf.load(bf.save(ford, "copy.toml"))) == fingerprint(ford)
    assert fingerprint(ford.tweak(NERF)) != fingerprint(ford)
    versions = []
    for rule in (lambda game: 1, lambda game: 2, lambda game: 1):
        bf.raid.register_reward_rule("mine", rule)
        versions.append(dungeon.tweak({"economy.reward_rule": "mine"}))
    one, other, again = map(fingerprint, versions)
    assert one == again != other
    assert len(differences(*versions[:2])) == 1


def test_patch_notes_hold_the_changes_the_effect_and_the_reason_as_text(ford, folder):
    table = bf.compare(ford, ford.tweak(NERF), n=600, seed=1)
    notes = table.patch_notes(f"# Too *strong*\n{MARKUP}")
    before, after, change = table.loc["win_share.wardens", ["before", "after", "change"]]
    assert "- Striker attack 5 -> 4\n- r1 (striker) attack 6 -> 5\n" in notes
    assert f"| win share of wardens | {before:.1%} | {after:.1%} | **{100 * change:+.1f}" in notes
    assert "with raiders first" in notes
    assert "> \\# Too \\*strong\\*\n> &lt;img" in notes
    assert r"\\$" in notes._repr_markdown_()  # else JupyterLab would typeset it
    assert bf.save(notes, "notes.md").read_text(encoding="utf-8") == notes
    assert bf.save(notes + "More.", "notes.md").read_text(encoding="utf-8").endswith("More.")
    with pytest.raises(bf.BattleForgeError, match=r"must end in \.md"):
        bf.save(notes, "ford.toml")


def test_a_study_is_an_ordinary_dataframe(ford):
    table = bf.compare(ford, ford.tweak({"name": MARKUP, **NERF}), n=10)
    assert "<img" not in table._repr_html_()
    assert type(table.round(2)) is type(table[table["change"] > 0]) is pd.DataFrame
    assert repr(pickle.loads(pickle.dumps(table))) == repr(table)
    table["mine"] = 1
    del table["change_low"]
    table["after"] = table["after"].map("{:.0%}".format)
    assert "mine" in repr(table)


def test_compare_refuses_what_it_cannot_pair(ford, jaw_worm):
    with pytest.raises(bf.BattleForgeError, match="different games"):
        bf.compare(ford, jaw_worm)
    with pytest.raises(bf.BattleForgeError, match="takes a design"):
        bf.compare(ford, "nerfed")
    with pytest.raises(bf.InvalidDesignError):
        bf.compare(ford, ford.tweak({"max_rounds": 0}))
