from dataclasses import replace
from io import BytesIO

import pytest
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from PIL import Image

from battleforge.core.drawing.colours import BLUE, ORANGE, team_colours
from battleforge.core.drawing.shapes import Polygon, Text
from battleforge.tactics.grid.sight import FACINGS
from battleforge.tactics.picture import match_picture, scenario_picture
from battleforge.tactics.picture.layout import Grid
from battleforge.tactics.picture.tokens import outline_of, unit_token
from tests.support import MARKUP


def texts(picture):
    return [shape.text for shape in picture.shapes if isinstance(shape, Text)]


def test_scenarios_and_matches_draw_themselves_at_twice_the_density(ford):
    for value in (ford.tweak({"name": MARKUP}), ford.start()):
        data, metadata = value._repr_mimebundle_()
        assert Image.open(BytesIO(data["image/png"])).width == 2 * metadata["image/png"]["width"]


def test_a_match_shows_health_bonus_and_state(ford):
    shown = texts(match_picture(ford.start().apply("use w1 buff 5,1")))
    assert {"w1", "12", "+2", "forest: cost 2, +1 defense"} <= set(shown)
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
    shapes = list(unit_token(Grid.of(ruins.board), match, unit))
    [health] = [each for each in shapes if isinstance(each, Text) and each.text == str(unit.health)]
    *_, arrow = (each for each in shapes if isinstance(each, Polygon))
    digits = Bbox([[health.x, health.y]] * 2).padded(0.35 * health.size)
    assert not Path(arrow.points).intersects_bbox(digits)
