import pytest

import battleforge as bf
from battleforge.tactics.picture.labels import token_labels


def test_each_model_is_a_piece_with_just_what_it_was_granted(watch, borderlands, clearing):
    army = watch.set_option(0, 0, "banner", 0).set_option(0, 0, "padding", 2)
    first, second = clearing.team_ids
    scenario = army.deploy(clearing, first)
    assert scenario.catalog == borderlands.tactics_catalog
    assert scenario.teams[second] == clearing.teams[second]
    assert [(u.id, u.abilities, u.weapons) for u in scenario.teams[first].units] == [
        ("captain-1", (), ("sword",)),
        *((f"raiders-{n}", (), ("sword",)) for n in (1, 2, 3)),
        *((f"rangers-{n}", (), ("bow",)) for n in (1, 2)),
        ("healer-1", ("heal",), ()),
    ]
    assert scenario.start().unit("captain-1").health == 12 + 2


def test_pieces_fill_the_zone_from_the_front_and_have_ids_of_their_own(watch, ruins, folder):
    battle = watch.against(watch, ruins)
    assert battle.team_ids == ("border-watch", "border-watch-2")
    assert [{u.at[1] for u in team.units} for team in battle.teams.values()] == [{1}, {8}]
    assert len({unit.id for _, unit in battle.placements()}) == 14
    assert bf.load(bf.save(battle, "battle.toml")) == battle


def test_a_list_that_does_not_fit_says_why(watch, borderlands, ruins):
    team = ruins.team_ids[0]
    pair = borderlands.new_list("Pair", 100).add_detachment("patrol")
    pair = pair.add_unit(0, "rangers", 2, {"bow": 1})
    small_teams = borderlands.tweak({"rules.team_size": [3, 6]})
    narrow = ruins.tweak({f"teams.{team}.zone": [[0, 0, 5, 0]]})
    for army, scenario, words in (
        (watch.set_limit(200), ruins, "87 over its limit"),
        (pair, ruins, "has 2 models, but a team takes 3 to 12"),
        (watch.using(small_teams), ruins, "has 7 models, but a team takes 3 to 6"),
        (watch, narrow, "has 7 models, but the zone .* has only 6 tiles"),
    ):
        with pytest.raises(bf.InvalidDesignError, match=words):
            army.deploy(scenario, team)
    with pytest.raises(bf.BattleForgeError, match="has no team 'nobody'"):
        watch.deploy(ruins, "nobody")


def test_tokens_tell_like_ids_apart():
    labels = token_labels("raiders-1", "rangers-1", "raiders-12", "w1")
    assert [*labels.values()] == ["ri1", "rn1", "ri12", "w1"]


def test_a_refusal_names_its_real_cause(watch, borderlands, ruins):
    gate, typo = bf.load("frost-gate"), borderlands.tweak({"units.healer.weapons": ["bows"]})
    for scenario, catalog, words in (
        (gate, borderlands, "skirmish, in place of the map's adepts.*army.against"),
        (ruins, typo, "First mend the army catalog borderlands: units.healer grants"),
        (ruins, borderlands.tweak({"version": "2"}), r"set_catalog_version\('2'\)"),
    ):
        with pytest.raises(bf.InvalidDesignError, match=words):
            watch.deploy(scenario, scenario.team_ids[0], catalog)
