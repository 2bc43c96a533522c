from dataclasses import replace
from io import BytesIO

import pytest
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from PIL import Image

from battleforge.core.drawing.colours import BLUE, ORANGE, team_colours
from battleforge.core.drawing.shapes import Polygon, Rect, Text
from battleforge.tactics.grid.sight import FACINGS
from battleforge.tactics.picture import match_picture, scenario_picture
from battleforge.tactics.picture.ground import terrain_tile
from battleforge.tactics.picture.labels import abbreviations
from battleforge.tactics.picture.layout import LARGEST_TILE, SMALLEST_TILE, Layout
from battleforge.tactics.picture.tokens import outline_of, unit_token
from benchmarks.examples import EXAMPLES
from tests.support import MARKUP, own_battle


def texts(picture):
    return [shape.text for shape in picture.shapes if isinstance(shape, Text)]


def test_scenarios_and_matches_draw_themselves_at_twice_the_density(ford):
    for value in (ford.tweak({"name": MARKUP}), ford.start()):
        data, metadata = value._repr_mimebundle_()
        assert Image.open(BytesIO(data["image/png"])).width == 2 * metadata["image/png"]["width"]


def test_a_match_shows_health_bonus_and_state(ford):
    shown = texts(match_picture(ford.start().apply("use w1 buff 5,1")))
    assert {"Def", "12", "+2", "forest: cost 2, +1 defense"} <= set(shown)
    assert "Round 1, wardens to play. Rounds held: wardens 0, raiders 0" in shown


@pytest.mark.parametrize(
    "changes",
    [
        {"units.w1.archetype": "dragon"},
        {"units.w1.at": [99, -4], "victory.objective": [50, 50]},
        {"teams.third": {"zone": [[0, 0, 500, 500]], "units": []}},
        {"teams": {}},
        {"map": ("." * 300 + "\n") * 300},
    ],
)
def test_a_broken_draft_still_draws_and_says_so(ford, changes):
    assert any("Not playable" in text for text in texts(scenario_picture(ford.tweak(changes))))


def test_every_archetype_has_its_own_shape(standard):
    scout = standard.archetypes["scout"]
    catalog = standard.tweak({f"archetypes.kind{number}": scout for number in range(20)})
    assert len({outline_of(catalog, name) for name in catalog.archetypes}) == 24


def test_a_team_called_blue_is_blue():
    for teams in (["red", "blue"], ["blue", "red"]):
        assert [team_colours(teams, team) for team in ("red", "blue")] == [ORANGE, BLUE]


def test_a_catalog_shows_as_tables_with_its_text_escaped(standard):
    html = standard.tweak({"abilities.heal.label": MARKUP})._repr_html_()
    assert "Restores 5 health to a friend within 2." in html
    assert "<img" not in html


@pytest.mark.parametrize("facing", FACINGS)
def test_the_facing_arrow_leaves_the_health_readable(ruins, facing):
    match = ruins.start()
    unit = replace(match.units[0], facing=facing)
    shapes = list(unit_token(Layout.of(ruins.board), match, unit))
    [health] = [each for each in shapes if isinstance(each, Text) and each.text == str(unit.health)]
    *_, arrow = (each for each in shapes if isinstance(each, Polygon))
    digits = Bbox([[health.x, health.y]] * 2).padded(0.35 * health.size)
    assert not Path(arrow.points).intersects_bbox(digits)


def test_a_scenario_shows_the_ids_that_tweaks_use(ford):
    assert {"w1", "r4"} <= set(texts(scenario_picture(ford)))


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_terrain_of_an_example_has_its_own_colour(name):
    catalog, layout = own_battle(name).catalog, Layout(0, 0, 40)
    squares = (
        next(iter(terrain_tile(layout, (0, 0), catalog, t))) for t in catalog.terrain.values()
    )
    assert len({square.style.fill for square in squares}) == len(catalog.terrain)


@pytest.mark.parametrize("size", [SMALLEST_TILE, LARGEST_TILE])
def test_a_health_bar_is_long_enough_to_read_and_shows_the_share_that_is_left(size):
    match = own_battle("armour").tweak({"units.n2.starting_health": 25}).start()
    whole, hurt = (
        [s.width for s in unit_token(Layout(0, 0, size), match, unit) if isinstance(s, Rect)]
        for unit in match.units[:2]
    )
    assert whole[0] == whole[1] == hurt[0] == pytest.approx(4 * hurt[1])
    assert whole[0] > size / 3


def test_no_name_is_cut_to_a_rude_word():
    short = abbreviations(["Assault", "Titan", "Gunner"], 3)
    assert [*short.values()] == ["Asa", "Tia", "Gun"]
