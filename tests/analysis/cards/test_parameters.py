"""The numbers of encounters and runs, what differs between two, and studies of a list of them."""

import pytest

import battleforge as bf
from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.core.errors import TweakPathError, UsageError
from tests.analysis.cards.support import KILN, KILN_RUN, card, effect, fight, planted, skips

OWN = KILN_RUN.tweak(
    {
        "tables.heat": {"mite": 1, "default": 2},
        "tables.idle": 7,
        "stats.card.bonus": 1,
        "cards.ram.bonus": 3,
        "cards.ram.effects.0.value": "unit.block + card.bonus + heat[target.id]",
    }
)


def numbers(design):
    parameters = parameters_of(design)
    return {each.path: parameters.label(each.path) for each in parameters.in_play()}


def test_a_run_has_every_kind_of_number_and_each_path_can_be_tweaked():
    found = numbers(OWN)
    assert found.items() >= {
        ("enemies.mite.health.1", "Mite highest health"),
        ("enemies.slag.actions.0.weight", "Slag splash weight"),
        ("enemies.urchin.barbs", "Urchin barbs"),
        ("relics.apron.effects.0.value", "Apron relic block"),
        ("cards.true_swing.effects.0.value", "True swing hit"),
        ("cards.overheat.effects.1.value", "Overheat add card"),
        ("cards.ram.bonus", "Ram bonus"),
        ("stats.card.bonus", "Default card bonus"),
        ("tables.heat.mite", "Heat (mite)"),
        ("rules.hand_limit", "Hand limit"),
        ("floors.3.rest", "Floor 4 rest"),
        ("rewards.ram", "Weight of Ram as a reward"),
    }
    idle = {"tables.idle", "stats.fighter.scorch", "enemies.mite.barbs", "cards.cinder.cost"}
    assert idle.isdisjoint(found)
    assert not any(path.startswith("targets") for path in found)
    moved = {each.path: each.moved(1) for each in parameters_of(OWN).in_play()}
    tweaked = parameters_of(OWN.tweak(moved))
    assert {path: tweaked.value(path) for path in moved} == moved


def test_a_fight_has_only_the_numbers_of_what_can_come_up():
    owners = {tuple(path.split(".")[:2]) for path in numbers(KILN)}
    assert {("enemies", "mite"), ("enemies", "slag"), ("relics", "flask")} <= owners
    assert owners.isdisjoint({("enemies", "urchin"), ("cards", "ram"), ("relics", "apron")})


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"enemies.mite.health": [9, 15]}, "Mite health [9, 13] -> [9, 15]"),
        ({"floors.3.rest": 40}, "Floor 4 rest 30 -> 40"),
        ({"rewards.swing": 1}, "Weight of Swing as a reward 0 -> 1"),
        ({"relics": ["apron"]}, "Relics that floors give apron, flywheel -> apron"),
        ({"pools.boss": [["foreman", "mite"]]}, "Pool boss foreman -> foreman + mite"),
        ({"cards.ram.effects.0.value": "unit.block + 1"},
         'Ram hit "unit.block" -> "unit.block + 1"'),
        ({"cards.ram.effects.0.value": 9}, 'Ram hit "unit.block" -> 9'),
        ({"cards.ram.effects.0.value": " unit . block  # all of it"}, None),
        ({"cards.ram.retain": True}, "Ram retain no -> yes"),
        ({"cards.stoke.effects.0.value": 1}, None),
        ({"combat.keep_block": "unit.block"}, 'Combat keep block none -> "unit.block"'),
        ({"stats.fighter.barbs": 1}, "Default fighter barbs 0 -> 1"),
        ({"cards.swing.effects": [effect("hit", 3, times=2), effect("draw", 1)]},
         "Swing effects hit 6 -> hit 3 times 2, draw 1"),
        ({"triggers.rage": {"on": "hit", "effects": [effect("strength", 1)]}},
         "Rage trigger added, on hit: strength 1"),
        ({"triggers": dict(reversed(KILN.to_data()["triggers"].items()))},
         "The triggers are listed in another order"),
        ({"encounter.relics": dict(reversed(KILN.to_data()["relics"].items()))},
         "The relics are listed in another order"),
    ],
)  # fmt: skip
def test_a_change_is_told_in_one_line_and_changes_the_fingerprint(changes, told):
    after = KILN_RUN.tweak(changes)
    found = [each.text for each in differences(KILN_RUN, after) if not each.follows]
    assert found == [told] * bool(told)
    assert not told or parameters_of(after).fingerprint() != parameters_of(KILN_RUN).fingerprint()


def test_an_encounter_without_own_rules_keeps_its_fingerprint(jaw_worm):
    assert parameters_of(jaw_worm).fingerprint() == "48e9b3148fc5"
    noted = KILN_RUN.tweak({"notes": "Harder.", "cards.ram.notes": "Too strong?"})
    assert parameters_of(noted).fingerprint() == parameters_of(KILN_RUN).fingerprint()


@pytest.fixture(scope="module")
def run():
    return planted("d100", ["a"]).tweak({"targets.win_share.hero": [0.6, 0.9]})


def test_the_shared_studies_take_a_run(run):
    health = "heroes.stoker.health"
    table = bf.compare(run, {health: 81}, 60)
    assert table.loc["win_share.hero", "verdict"] == "rises"
    assert "floor" in table.index
    assert "- Stoker health 51 -" in table.patch_notes()
    assert bf.compare(run, run.encounter.tweak({health: 81}), 60).equals(table)
    assert bf.sweep(run, {health: [1, 101]}, 10)["win_share.hero"].tolist() == [0, 1]
    steps = bf.studies.sensitivity(run.tweak({health: 101}), 4, metric="health_left")
    assert [*steps.loc[health, ["down", "up"]]] == [-10, 10]
    changes = bf.studies.deck_changes(run, 5)
    assert {*changes["metric"]} == {"win_share.hero", "health_left", "floor"}


@pytest.fixture(scope="module")
def fights():
    swing = {"swing": card(effect("hit", 10), cost=1)}
    ogre = fight(swing, {"swing": 5}, name="Ogre", **{"targets.health_left": [20, 30]})
    return [ogre, ogre.tweak({"name": "Two ogres", "enemy": ["ogre", "ogre"]})]


def attacks(match, rng):
    return match.legal_actions()[0]


def test_one_change_is_judged_on_a_list_of_fights(fights):
    path = "cards.swing.effects.0.value"
    table = bf.compare(fights, {path: 20}, 4, bots=attacks)
    assert table.xs("health_left", level="metric")["after"].to_dict() == {
        "Ogre": 30,
        "Two ogres": 27,
    }
    swept = bf.sweep(fights, {path: [10, 20]}, 4, bots=attacks)
    assert "the targets of every encounter are met at Swing hit 20" in repr(swept)
    changes = bf.studies.deck_changes(fights, 2, bots=attacks)
    assert [*changes["design"].unique()] == ["Ogre", "Two ogres"]
    assert "in Two ogres" in str(bf.plots.deck_changes(changes).get_yticklabels())
    with pytest.raises(UsageError, match="enemy is ogre in Ogre and ogre, ogre in Two ogres"):
        bf.compare(fights, {"enemy": "ogre"})
    with pytest.raises(TweakPathError, match="only in Down the Kiln"):
        bf.compare([KILN, KILN_RUN], {"floors.3.rest": 1})


def test_a_changed_encounter_reaches_the_fights_that_extend_it_and_its_run(folder):
    text = 'format = "battleforge.encounter/1"\nid = "boss"\nextends = "kiln.toml"\n'
    (folder / "boss.toml").write_text(f'{text}enemy = "foreman"\nheroes.stoker.health = 9\n')
    kiln, boss, whole = (bf.load(folder / f"{name}.toml") for name in ("kiln", "boss", "kiln-run"))
    edited = kiln.tweak({"heroes.stoker.health": 5, "cards.swing.cost": 2})
    designs = [kiln.tweak({"enemy": "slag", "name": "Slag"}), boss, whole]
    told = bf.compare(designs, edited, 1, bots=skips).differences.groupby("path")["design"].size()
    assert told.to_dict() == {"cards.swing.cost": 3, "heroes.stoker.health": 2}
    with pytest.raises(UsageError, match="one call for each encounter"):
        bf.compare([kiln, bf.load(folder / "jaw-worm.toml")], {"max_rounds": 3})


def test_tune_and_check_take_a_run(run):
    tuned = bf.tune(run, {"heroes.stoker.health": range(51, 102, 25)}, 100)
    assert (tuned.verdict, tuned.changes) == ("met", {"heroes.stoker.health": 76})
    assert (
        bf.studies.check(run.tweak({"heroes.stoker.health": 9}), 50)["verdict"].item() == "missed"
    )


@pytest.mark.parametrize("is_run", [False, True])
def test_playtests_take_saved_fights_and_runs_whatever_their_cards_say(
    is_run, fights, run, tmp_path
):
    design = run if is_run else fights[1]
    name = next(iter((run.encounter if is_run else design).cards))
    versions = {"same": design, "reworded": design.tweak({f"cards.{name}.text": "Boom."})}
    versions["dearer"] = design.tweak({f"cards.{name}.cost": 2})
    for seed, (file, version) in enumerate(versions.items()):
        bf.save(bf.simulate(version, 1, seed, attacks).replay(0), tmp_path / f"{file}.json")
    table = bf.studies.playtests(design, tmp_path, 20, effort=0.002)
    assert len(table.matches) == 2
    assert "cost" in table.left_out["detail"].item()
    assert table["trained"].notna().all()
