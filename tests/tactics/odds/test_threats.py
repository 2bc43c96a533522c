from dataclasses import replace
from random import Random

import pytest

import battleforge as bf
from battleforge.tactics.odds.foresight import after_travel
from battleforge.tactics.odds.threats import Threats, is_harmful
from battleforge.tactics.rules.actions import Attack, Charge, Face, Move, Reveal, Run, Shoot, Use
from battleforge.tactics.rules.legality import unit_actions
from battleforge.tactics.rules.movement import entry_costs
from battleforge.tactics.rules.resolving.combat import units_in_area
from tests.support import FIXTURES, ability, arena, effect, played, scouts_with, skirmish, unit

ENGAGED = "distance <= weapon.farthest and not any(distance(u, unit) == 1 for u in enemies)"
UPHILL = "distance <= 1 + unit.terrain.stars - target.terrain.stars"


def could_strike(match, enemy_id, victim_id):
    """By trying each legal first action of the enemy's next turn."""
    match = match.apply("end")
    while enemy_id not in match.active_units:
        match = match.apply("end")

    def strikes(state):
        for action in unit_actions(state, state.unit(enemy_id)):
            if isinstance(action, Attack | Shoot) and action.target == victim_id:
                return True
            harms = isinstance(action, Use) and is_harmful(abilities[action.ability])
            if harms and state.unit(victim_id) in units_in_area(state, action):
                return True
        return False

    abilities = match.design.catalog.abilities
    firsts = unit_actions(match, match.unit(enemy_id))
    moved = (after_travel(match, each) for each in firsts if isinstance(each, Move))
    others = (
        match.apply(each) for each in firsts if isinstance(each, Run | Charge | Face | Reveal)
    )
    return strikes(match) or any(map(strikes, moved)) or any(map(strikes, others))


def scattered(scenario, rng):
    match = scenario.start(seed=1)
    for each in match.units:
        match = match._with_units([each._with(at=rng.choice(free_tiles(match, each)))])
    return match


def free_tiles(match, mover):
    board, costs = match.design.board, entry_costs(match, mover)
    return [t for t in board if board.terrain_id(t) in costs and not match.unit_at(t)]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("twin-fords", {}),
        ("twin-fords", {"rules.grid": "hex_rows", "turn.actions": "any_two"}),
        ("bridgehead", {"movement.zone_of_control": "true"}),
        ("bridgehead", {"combat.reach": UPHILL, "checks": []}),
        ("the-gate", {}),
        ("ogre-den", {f"archetypes.{kind}.speed": 2 for kind in ("giant", "hound", "champion")}),
        ("relay", {"combat.reach": ENGAGED, "checks": []}),
        ("clearing", {}),
        ("ruins", {}),
    ],
)
def test_a_tile_is_threatened_exactly_if_the_rules_allow_a_strike_on_it(name, changes):
    rng = Random(1)
    match = scattered(bf.load(FIXTURES / f"{name}.toml").tweak(changes), rng)
    threats, answers = Threats(match), set()
    team = [each for each in match.units if each.team == match.active_team]
    for enemy in match.enemies_of(team[0]):
        victim = rng.choice(team)
        marked, free = threats.tiles(enemy.id, victim.id), free_tiles(match, victim)
        # Mistakes would lie along the edge of what is marked.
        beside = match.design.board.neighbours
        edge = [t for t in free if any((n in marked) != (t in marked) for n in beside(t))]
        for tile in [victim.at, *rng.sample(edge, min(len(edge), 4))]:
            there = match._with_units([victim._with(at=tile)])
            answers.add(expected := could_strike(there, enemy.id, victim.id))
            assert (tile in marked) == expected, (enemy.id, victim.id, tile)
            assert (enemy in threats.threatening(tile, victim.id)) == expected
            assert (enemy in Threats(there).attackers(victim.id)) == expected
    assert answers == {True, False}


def corridor(**changes):
    red = [unit("r1", "defender", 2, 0, abilities=[]), unit("r2", "striker", 0, 0, abilities=[])]
    return arena(red, [unit("b1", "scout", 4, 0, speed=4)], ["..........."], **changes).start("red")


def columns(tiles):
    return sorted(x for x, _ in tiles)


def test_a_unit_shields_the_tiles_behind_it_but_not_from_itself():
    threats = Threats(corridor(**scouts_with()))
    assert columns(threats.tiles()) == [2, 3, 5, 6, 7, 8, 9]
    assert columns(threats.tiles(None, "r1")) == [1, 2, 3, 5, 6, 7, 8, 9]
    assert columns(threats.moves("b1")) == [3, 4, 5, 6, 7, 8]


def test_an_enemy_that_holds_threatens_only_from_where_it_stands():
    threats = Threats(corridor(**scouts_with()), holding={"b1"})
    assert columns(threats.tiles()) == [3, 5]
    assert threats.moves("b1") == {(4, 0)}


def test_an_ability_counts_if_it_harms_and_will_be_ready():
    bolt = ability(effect("deal_damage", 1), target="enemy", cooldown=1)
    match = corridor(**scouts_with(bolt=bolt, mend=ability(effect("restore_health", 1))))
    assert (0, 0) in Threats(match).tiles()
    match = played(match, "end", "use b1 bolt 0,0", "end")
    assert (0, 0) not in Threats(match).tiles()
    assert (0, 0) in Threats(played(match, "end", "end")).tiles()


@pytest.mark.parametrize("aim", [{"target": "enemy", "range": 2}, {"target": "ally", "radius": 2}])
def test_an_ability_may_follow_a_run(aim):
    bolt = ability(effect("deal_damage", 1), **aim)
    red, blue = [unit("r1", "striker", 0, 0)], [unit("b1", "scout", 12, 0, speed=4)]
    match = skirmish(red, blue, ["." * 13], **scouts_with(bolt=bolt)).start("red")
    assert min(Threats(match).tiles()) == (2, 0)


def test_a_gun_that_cannot_fire_after_a_move_threatens_a_ring_and_no_aircraft():
    match = bf.load(FIXTURES / "bridgehead.toml").start("east")
    threats, gun = Threats(match), match.unit("w4")
    gaps = {match.design.board.distance(gun.at, tile) for tile in threats.tiles(gun.id)}
    assert gaps == {2, 3}
    assert threats.tiles(gun.id, "e4") == set()


def test_threats_do_not_tell_the_dice_and_end_with_the_match():
    slowing = {"on": "turn_start", "script": "unit.speed = d6"}
    match = bf.load(FIXTURES / "the-gate.toml").tweak({"triggers.mud": slowing}).start()
    seen = {frozenset(Threats(replace(match, seed=seed)).tiles()) for seed in range(4)}
    assert len(seen) == 1
    assert Threats(replace(match, reason="round_limit")).tiles() == set()
