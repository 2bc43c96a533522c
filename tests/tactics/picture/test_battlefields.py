"""Grids, goals, turns and the library of pictures, as the five example battlefields show them."""

import math
from functools import cache

import pytest

import battleforge as bf
from battleforge.core.drawing.colours import BLUE, ORANGE
from battleforge.core.drawing.library.glyphs import GLYPHS
from battleforge.core.drawing.library.looks import LANDS, PLAIN_LAND, looks_on
from battleforge.core.drawing.library.words import TERRAIN_WORDS, UNIT_WORDS, suggested
from battleforge.core.drawing.shapes import Circle, Line, Polygon, Rect, extent
from battleforge.tactics.grid.grids import GRIDS
from battleforge.tactics.picture import heat_picture, match_picture, scenario_picture
from battleforge.tactics.picture.goals import SHARED, goal_tiles, tile_signs, unit_signs
from battleforge.tactics.picture.ground import ground
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.picture.terrain_looks import WALL, WATER, terrain_looks
from battleforge.tactics.picture.tokens import glyph_names, halo, pip, unit_token
from battleforge.tactics.rules.actions import Move
from battleforge.tactics.rules.goal_text import goal_text
from battleforge.tactics.text.names import called
from tests.support import FIXTURES
from tests.tactics.picture.test_picture import texts

FIVE = ("twin-fords", "bridgehead", "the-gate", "ogre-den", "relay")


@cache
def fixture(name):
    return bf.load(FIXTURES / f"{name}.toml")


@pytest.mark.parametrize("name", FIVE)
def test_every_terrain_and_archetype_of_an_example_has_a_picture_of_its_own(name):
    catalog = fixture(name).catalog
    chosen = terrain_looks(catalog).values()
    assert len({each.look for each in chosen}) == len(catalog.terrain)
    assert not any(each.lettering or each.look.other_colour for each in chosen)
    assert len({*glyph_names(catalog).values()}) == len(catalog.archetypes)


def test_the_words_name_exactly_the_pictures_that_there_are():
    assert UNIT_WORDS.keys() == GLYPHS.keys()
    assert TERRAIN_WORDS.keys() == looks_on(PLAIN_LAND).keys()


@pytest.mark.parametrize("key", ["road", "Roads", "forest_road", "forest-road2", "ForestRoad"])
def test_the_last_word_of_an_id_chooses_its_picture(key):
    assert next(suggested(key, TERRAIN_WORDS)) == "road"


def test_an_archetype_with_an_unknown_or_taken_name_is_known_by_its_weapon():
    catalog = fixture("marches")
    more = {
        "archetypes.orc": catalog.archetypes["ogre"],
        "archetypes.zed": catalog.archetypes["stalker"],
    }
    names = glyph_names(catalog.tweak(more))
    assert (names["ogre"], names.get("orc"), names["zed"]) == ("ogre", None, "dagger")


@pytest.mark.parametrize("key", ["wall", "thicket"])
def test_terrain_that_some_unit_can_enter_is_not_drawn_as_a_wall(key):
    added = {f"terrain.{key}": {"symbol": "#", "blocks_sight": True}}
    catalog = fixture("bridgehead").catalog.tweak(added)
    look = terrain_looks(catalog)["#"].look
    assert look is not WALL
    assert not look.is_solid
    closed = terrain_looks(fixture("armour").tweak(added))["#"].look
    assert closed is WALL or closed.is_solid


@pytest.mark.parametrize("grid", GRIDS)
def test_every_picture_draws_each_tile_in_the_shape_of_its_grid_and_holds_it(grid):
    scenario = fixture("bridgehead").tweak({"rules.grid": grid})
    board, area = scenario.board, Layout.of(scenario.board).size ** 2
    heat = heat_picture(scenario, [[1] * board.width] * board.height, "Heat")
    for picture in (scenario_picture(scenario), match_picture(scenario.start()), heat):
        large = [s for s in picture.shapes[1:] if isinstance(s, Rect | Polygon) and _area(s) > area]
        assert len(large) >= board.width * board.height
        assert {type(each) for each in large} == {Polygon if board.grid.is_hex else Rect}
        assert max(extent(each)[2] for each in large) <= picture.width
        assert max(extent(each)[3] for each in large) <= picture.height
    assert ("8 directions" in texts(scenario_picture(scenario))) == (grid == "diagonal")


def _area(shape):
    left, top, right, bottom = extent(shape)
    return (right - left) * (bottom - top)


@pytest.mark.parametrize("grid", GRIDS)
def test_a_road_reaches_the_sides_where_it_goes_on_and_no_other(grid):
    scenario = fixture("bridgehead").tweak({"rules.grid": grid})
    layout, (colour, _) = Layout.of(scenario.board), LANDS["plain"].road[-1]
    lines = [
        s for s in ground(layout, scenario) if isinstance(s, Polygon) and s.style.fill == colour
    ]
    for beyond, (a, b) in layout.sides((4, 2)).items():
        middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
        arriving = sum(math.dist(middle, each.points[0]) < 1 for each in lines)
        assert arriving == 2 * (scenario.board.terrain_id(beyond) == "road")


def test_a_goal_has_the_colour_of_its_team_or_none_if_both_have_it():
    colours = {tile: sign.colours for tile, [sign] in tile_signs(fixture("bridgehead")).items()}
    assert colours == {(12, 4): ORANGE, (0, 4): BLUE}
    assert [sign.colours for [sign] in tile_signs(fixture("relay")).values()] == [SHARED] * 3


def test_units_that_goals_name_are_marked_and_the_legend_says_why():
    gate = fixture("the-gate")
    meanings = [sign.meaning for sign in unit_signs(gate, "company", "heir")]
    assert meanings == ["wins by reaching the goal", "must survive"]
    assert not unit_signs(gate, "company", "c2")
    for picture in (scenario_picture(gate), match_picture(gate.start())):
        assert set(meanings) <= set(texts(picture))


def test_swapping_the_order_of_the_teams_swaps_the_colours_of_their_goals():
    scenario = fixture("bridgehead")
    swapped = scenario.tweak({"teams": dict(reversed([*scenario.teams.items()]))})
    assert [tile_signs(each)[12, 4][0].colours for each in (scenario, swapped)] == [ORANGE, BLUE]


@pytest.mark.parametrize("name", FIVE)
def test_the_heading_states_the_goals_in_full(name):
    assert goal_text(fixture(name)) in " ".join(texts(scenario_picture(fixture(name))))


def test_the_heading_calls_a_unit_what_its_token_does():
    match = fixture("ogre-den").start(seed=1)
    name = called(match.design)[match.active_units[0]]
    assert f"Round 1, {name} of {match.active_team} to play" in texts(match_picture(match))


def test_a_goal_of_many_tiles_has_one_frame_and_one_sign():
    scenario = fixture("bridgehead").tweak({"teams.west.goals": [{"reach": [[11, 0, 12, 2]]}]})
    shapes = goal_tiles(Layout.of(scenario.board), scenario)
    ours = [type(each) for each in shapes if each.style.stroke == ORANGE.body]
    assert ours == [Line] * 10 + [Circle]


def test_a_match_for_points_shows_them():
    assert "Points: garrison 0, raiders 0" in texts(match_picture(fixture("relay").start()))


def test_tokens_show_who_may_act_with_what_and_who_has_had_a_turn():
    match = fixture("relay").start(first="garrison")
    layout = Layout.of(match.design.board)

    def shown(match, unit_id):
        unit = match.unit(unit_id)
        shapes = [*unit_token(layout, match, unit)]
        pips = [type(s) for s in shapes if getattr(s, "style", None) == pip("act", 0, 0, 1).style]
        is_bright = any(s.style.fill == ORANGE.body for s in shapes if isinstance(s, Polygon))
        return next(halo(layout, unit.at)) in shapes, pips, is_bright

    assert shown(match, "g1") == shown(match, "g2") == (True, [Polygon, Circle], True)
    match = match.apply(
        next(a for a in match.legal_actions() if isinstance(a, Move) and a.unit == "g1")
    )
    assert (shown(match, "g1"), shown(match, "g2")) == ((True, [Circle], True), (False, [], True))
    assert shown(match.apply("end"), "g1") == (False, [], False)


def test_a_designer_may_name_a_picture_under_any_rules(standard):
    assert not glyph_names(standard.tweak({"archetypes.tank": standard.archetypes["scout"]}))
    named = standard.tweak(
        {"terrain.rough.drawn_as": "hills", "archetypes.scout.drawn_as": "horse"}
    )
    assert terrain_looks(named)["r"].look is looks_on(PLAIN_LAND)["hills"]
    assert glyph_names(named) == {"scout": "horse"}
    with pytest.raises(bf.BattleForgeError, match=r"(?s)terrain\.rough\.drawn_as.*hills"):
        standard.tweak({"terrain.rough.drawn_as": "hils"})


def test_archetypes_that_name_one_glyph_keep_their_labels():
    scenario = fixture("ogre-den")
    shared = scenario.tweak({f"archetypes.{key}.drawn_as": "hat" for key in ("priest", "hunter")})
    shown = [{"Pri", "Hun"} & {*texts(match_picture(each.start()))} for each in (scenario, shared)]
    assert shown == [set(), {"Pri", "Hun"}]


def test_named_pictures_pass_through_workbooks_and_tables(standard, tmp_path):
    named = standard.tweak({"terrain.rough.drawn_as": "hills", "archetypes.scout.drawn_as": "bow"})
    assert bf.load(bf.save(named, tmp_path / "named.xlsx")) == named
    assert standard.with_tables(**named.tables()) == named
    with pytest.raises(bf.BattleForgeError, match="no column drawn_as"):
        named.with_tables(terrain=standard.tables()["terrain"])


def test_water_stays_water_when_a_flier_can_cross_it():
    dry = fixture("standard").tweak({"terrain.water": None, "terrain.puddle": {"symbol": "~"}})
    for catalog in (dry, dry.tweak({"movement.cost": "1"})):
        assert terrain_looks(catalog)["~"] == (WATER, "")


def test_the_heading_names_a_team_once():
    match = fixture("clearing").tweak({"turn.order": "initiative"}).start()
    name = called(match.design)[match.active_units[0]]
    assert name.startswith(match.active_team.title())
    assert f"Round 1, {name} to play" in texts(match_picture(match))
