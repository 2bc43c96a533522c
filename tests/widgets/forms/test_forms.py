import base64
import json
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

import pytest
from ipywidgets import HTML, Button, Text, Widget

from battleforge.core.drawing import shapes
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import Hint
from battleforge.core.model.file_model import FileModel, Id, Whole
from battleforge.core.model.tweaks import assign, checked_changes
from battleforge.widgets.forms.values import Slider
from tests.core.drawing.test_artwork import picture_file
from tests.support import MARKUP


@pytest.fixture
def me(studio):
    me = studio("ford.toml")
    me.press("Catalog")
    return me


def test_one_slider_drag_is_one_step_and_loses_nothing_at_the_floor(me):
    ford = me.value
    me.press("striker")
    me.slide("attack", 3, 0, 4)
    assert me.value == ford.tweak({"archetypes.striker.attack": 4})
    me.slide("attack", 3)
    assert me.undo_steps == 2
    me.reset("attack")
    assert me.value == ford


def test_a_bound_moves_alone_and_the_default_stays(me):
    me.type("health", 20, position=2)
    assert me.value.catalog.archetypes["defender"].health == (10, 12, 20)
    me.type("health", 500)
    assert me.value.catalog.archetypes["defender"].health == (498, 500, 508)
    me.slide("health", 700)
    assert me.value.catalog.archetypes["defender"].bounds("health").default == 700


@pytest.mark.parametrize("text", ["2.5", "abc", "", "1e3", "9" * 400])
def test_a_bad_number_is_refused_by_place_and_the_old_one_shows_again(me, text):
    me.type("health", text)
    assert "archetypes.defender.health: expected a whole number" in me.status
    assert (me.control("health", Text).value, me.undo_steps) == ("12", 0)


def test_abilities_terrain_and_limits_have_forms(me):
    ford = me.value
    me.press("heal", "Abilities")
    me.slide("value", 3)
    me.choose("target", "self")
    me.type("label", "")
    me.press("Terrain", "water")
    me.tick("move_cost", False)
    me.tick("cover")
    me.press("General")
    me.type("team_size", 8, position=1)
    assert me.value == ford.tweak(
        {
            "archetypes.defender.abilities": ["buff", "heal"],
            "abilities.heal.value": 3,
            "abilities.heal.target": "self",
            "abilities.heal.label": None,
            "terrain.water.move_cost": 1,
            "terrain.water.cover": True,
            "rules.team_size": [3, 8],
        }
    )


@pytest.mark.parametrize("page", ["Archetypes", "Abilities", "Terrain"])
def test_new_entries_and_copies_are_valid_and_unused_ones_go_at_once(me, page):
    ford = me.value
    me.press(page, "Copy", "+ Add", "+ Add")
    assert (
        len(getattr(me.value.catalog, page.lower())) == len(getattr(ford.catalog, page.lower())) + 3
    )
    assert me.value.validate() == []
    me.press("Delete", "Delete", "Delete")
    assert me.value == ford


def test_a_rename_follows_through_keeps_its_place_and_is_one_change(me):
    ford = me.value
    me.press("striker")
    me.type("entry id", "brute")
    assert "also in units.w2, units.r1 and units.r2" in me.status
    me.press("Abilities")
    me.type("entry id", "mend")
    me.press("Scenario")
    me.choose("first", "wardens")
    me.press("Teams")
    me.type("entry id", "guards")
    assert me.value.validate() == []
    assert list(me.value.catalog.archetypes) == ["defender", "brute", "support", "scout"]
    assert me.value.teams["guards"].units[2].abilities == ("mend",)
    assert (me.value.first, me.value.team_ids) == ("guards", ("guards", "raiders"))
    assert me.value.targets["win_share.guards"] == (0.45, 0.55)
    assert me.changes() == [
        "abilities.mend renamed from heal",
        "archetypes.brute renamed from striker",
        "teams.guards renamed from wardens",
        "first not set → guards",
    ]
    me.press(*["Reset"] * 4)
    assert me.value == ford


@pytest.mark.parametrize(
    ("text", "complaint"), [("scout", "already has"), ("a b", "'a_b'"), (" ", "empty")]
)
def test_a_bad_id_is_refused(me, text, complaint):
    me.type("entry id", text)
    assert complaint in me.status
    assert (me.control("entry id", Text).value, me.undo_steps) == ("defender", 0)


def test_a_deletion_says_what_uses_the_entry_and_keeps_that(me):
    me.press("scout", "Delete")
    assert "still used by units.w4 and units.r4" in me.question
    assert "clearing.toml" in me.question
    me.press("Keep it")
    assert me.undo_steps == 0
    me.press("Delete", "Delete anyway")
    assert [each.values["unit"] for each in me.value.validate()] == ["w4", "r4"]


def test_the_map_follows_its_terrain(me):
    ford = me.value
    me.press("Terrain", "forest")
    for symbol, complaint in (("r", "rough already has"), ("ff", "one visible character")):
        me.type("symbol", symbol)
        assert complaint in me.status
    me.type("symbol", "T")
    assert me.value.map == ford.map.replace("f", "T")
    me.press("Delete")
    assert "8 tiles of the map, which will become open" in me.question
    me.press("Delete anyway")
    assert me.value.map == ford.map.replace("f", ".")


def test_every_kind_of_change_is_listed_and_can_be_reset(studio, ford):
    edits = {"units.w2": None, "units.w3.health": 9, "archetypes.defender": None, "name": "X"}
    edits |= {"units.r9": {"team": "raiders", "archetype": "scout", "at": [3, 10]}}
    edits |= {"terrain.mud": {"symbol": "m"}, "targets.undecided": None, "targets.rounds": [3, 9]}
    me = studio(ford.tweak(edits | {"map": ford.map.replace("r", "f", 2)}))
    listed = me.changes()
    assert sorted(listed) == [
        "archetypes.defender removed",
        "map 2 tiles changed",
        "name Hold the Ford → X",
        "targets.rounds not set → [3, 9]",
        "targets.undecided [0, 0.05] → not set",
        "terrain.mud added",
        "units.r9 added",
        "units.w2 removed",
        "units.w3.health not set → 9",
    ]
    me.press(*["Reset"] * len(listed))
    assert me.value == ford
    assert list(me.value.catalog.archetypes) == list(ford.catalog.archetypes)


def test_a_target_needs_both_ends_and_takes_percentages(me):
    me.press("Scenario", "Targets")
    low, high = me.find(Text, me.part("keyed").children[1])
    low.value = "40%"
    assert "fill in every box" in me.status
    high.value = "0.575"
    assert me.value.targets["win_share.raiders"] == (0.4, 0.575)
    high.value = ""
    assert "bf-unfinished" in me.part("keyed").children[1]._dom_classes
    me.editor.value = me.value.tweak({"max_rounds": 9})
    assert high.value == "0.575"
    low.value = high.value = ""
    assert "win_share.raiders" not in me.value.targets


def test_a_sliders_value_is_in_range_after_each_message_to_the_browser():
    slider, messages = Slider(), []
    slider._send = lambda message, buffers=None: messages.append(message["state"])
    slider.comm.kernel = True
    seen = {key: getattr(slider, key) for key in ("min", "value", "max")}
    for span, value in (((10, 14), 12), ((1, 2), 2), ((500, 900), 700), ((3, 3), 9)):
        slider.show(Hint(span=span, is_bounded=True), value, is_another=True)
    assert len(messages) > 10
    for message in messages:
        assert len(message) == 1
        seen |= message
        assert seen["min"] <= seen["value"] <= seen["max"]
    assert seen["value"] == 3


def test_a_catalog_opens_as_forms_alone(studio, standard):
    me = studio("standard.toml")
    assert "Playtest" not in [each.description for each in me.find(Button)]
    me.type("health", 0, position=1)
    assert me.value == standard.tweak({"archetypes.defender.health": [0, 12, 14]})
    assert "each number must be from 1" in me.panel


def upload(me, name, content):
    inbox = me.part("field-token").children[1].children[-1]
    inbox.value = json.dumps([name, base64.b64encode(content).decode()])
    assert inbox.value == ""


def test_an_uploaded_token_is_drawn_and_a_bad_one_refused(me):
    upload(me, "notes.png", b"not a picture")
    assert "notes.png is not a PNG or JPEG" in me.status
    upload(me, "face.txt", picture_file("JPEG"))
    assert sum(isinstance(each, shapes.Image) for each in me.canvas._picture.shapes) == 1
    assert me.editor._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")
    me.press("Remove")
    assert me.value.catalog.archetypes["defender"].token is None


def test_markup_in_names_stays_text_on_every_page(studio):
    me = studio("ford.toml")
    me.press("Scenario")
    me.type("name", MARKUP)
    for pages in (["Teams"], ["Catalog"], ["Abilities"], ["Terrain"]):
        me.press(*pages)
        me.type("entry id", MARKUP)
    me.drag((6, 1), (6, 3))
    shown = ""
    for page in ("Delete", "Map", "Units", "Scenario", "Targets", "Changes", "Undo"):
        me.press(page)
        shown += "".join(each.value for each in me.find(HTML))
    assert "&lt;img" in shown
    assert "<img" not in shown


class Effect(FileModel):
    type: Literal["hit", "block"]
    value: Annotated[Whole, Hint(span=(1, 9))]


class Upgrade(FileModel):
    cost: Whole


class Card(FileModel):
    odds: float = 0.5
    rolls: tuple[Whole, ...] = ()
    effects: Annotated[tuple[Effect, ...], Hint(noun="effect")]
    upgrade: Upgrade | None = None


class Duel(Document):
    """A game that the editor has never heard of."""

    FORMAT: ClassVar[str] = "test.duel/1"

    opener: Annotated[Id, Hint(refers_to="cards")]
    deck: Annotated[FrozenDict[Id, Whole], Hint(refers_to="cards")]
    cards: Annotated[FrozenDict[Id, Card], Hint(noun="card")]

    def validate(self):
        return []

    def tweak(self, changes: Mapping):
        data = self.to_data()
        for path, value in checked_changes(changes).items():
            assign(data, Duel, path.split("."), value)
        return Duel.from_data(data, self.id)


def test_another_games_file_model_gets_forms_with_no_code_of_its_own(studio):
    cards = {"jab": {"effects": [{"type": "hit", "value": 2}]}}
    me = studio(
        Duel.from_data({"id": "d", "opener": "jab", "deck": {"jab": 5}, "cards": cards}, "")
    )
    me.type("entry id", "poke")
    me.type("odds", "0.25")
    me.type("rolls", "1, 2")
    me.press("Add effect", "Add upgrade")
    me.choose("type", "block")
    me.type("cost", 7)
    me.press("Up", within=me.part("item", 1))
    me.press("+ Add", "Deck")
    me.find(Text, me.part("keyed"))[1].value = "3"
    assert me.value.to_data(defaults=False) == {
        "id": "d",
        "opener": "poke",
        "deck": {"poke": 5, "new_card": 3},
        "cards": {
            "poke": {
                "odds": 0.25,
                "rolls": [1, 2],
                "effects": [{"type": "hit", "value": 1}, {"type": "block", "value": 2}],
                "upgrade": {"cost": 7},
            },
            "new_card": {"effects": []},
        },
    }


def test_every_page_together_opens_few_models_beyond_its_controls(studio):
    """A reloaded page must build them all before JupyterLab stops waiting."""
    before = set(Widget.get_manager_state()["state"])
    designer = studio("ford")
    designer.press("Units", "Scenario", "Catalog", "Changes")
    opened = Widget.get_manager_state()["state"]
    kinds = [model["model_name"] for key, model in opened.items() if key not in before]
    assert sum(kind.endswith(("LayoutModel", "StyleModel")) for kind in kinds) < 5 < len(kinds)
