import asyncio
from itertools import pairwise

import pytest
from ipywidgets import Button, Dropdown

import battleforge as bf
from battleforge.core.drawing.shapes import Text
from battleforge.raid.picture.floor_plan import Spot, point_along, spot_area
from battleforge.widgets.raid.camera import HEIGHT, WIDTH
from tests.widgets.designer import Designer, words


class Keeper(Designer):
    @property
    def camera(self):
        return self.editor._scene.camera

    def click(self, part, position):
        area, (x, y, zoom) = spot_area(Spot(part, position)), self.camera
        point = WIDTH / 2 + (area.centre[0] - x) * zoom, HEIGHT / 2 + (area.y + 9 - y) * zoom
        self.pointer("mouse_down", *point)
        self.pointer("mouse_up", *point)

    def take(self, category, name):
        self.press(category)
        next(each for each in self.find(Button) if each.description.startswith(f"{name}\n")).click()

    def wait(self, ms):
        self.editor._do(lambda: self.editor._session.advance(ms))

    @property
    def done(self):
        return list(map(str, self.editor.match.history))


@pytest.fixture
def me(dungeon):
    return Keeper(bf.play(dungeon.tweak({"economy.starter_gold": 900}), seed=1))


def test_every_shelf_of_the_shop_works(me):
    for category, name, *spot in (
        ("Rooms", "Hall", "door", 3),
        ("Traps", "Spikes", "trap", 3),
        ("Monsters", "Goblin", "room", 3),
        ("Decorations", "Banner", "fitting", 1),
        ("Utilities", "Strongbox", "fitting", 2),
    ):
        me.take(category, name)
        me.click(*spot)
    assert "300 gold" in words(me.part("top"))
    assert "Defense 22 , next party about 11\N{EN DASH}17" in words(me.part("top"))
    me.press("Remove")
    me.click("trap", 1)
    me.click("room", 2)
    me.click("room", 0)
    assert "entrance always stays" in me.status
    bought = ["build hall 3", "trap spikes 3", "hire goblin 3", "fit banner 1", "fit strongbox 2"]
    assert me.done == [*bought, "remove 1 trap", "remove 2"]


def test_a_raid_locks_the_shop_and_ends_in_results(me):
    me.take("Monsters", "Troll")
    me.click("monster", 1)
    me.take("Traps", "Spikes")
    me.press("Start Raid", "2x")
    assert all(each.disabled for each in me.find(Button, me.part("shop")))
    assert "Locked" in words(me.part("shop"))
    me.click("trap", 2)
    assert "locked" in me.status
    me.wait(300)
    assert "20% 3 adventurers left" in words(me.part("top"))
    assert [
        b.description for b in me.find(Button, me.part("top")) if "bf-on" in b._dom_classes
    ] == ["2x"]
    me.wait(9_000)
    assert "Raid repelled: 300 gold won" in words(me.part("results"))
    me.press("Continue", "Undo", "Undo")
    assert me.done == ["hire troll 1"]


def test_the_results_of_a_loss(dungeon):
    me = Keeper(
        bf.play(dungeon.tweak({"party.base_strength": 50}).start().apply("start").advance(700))
    )
    assert "23%" in words(me.part("top"))
    me.wait(9_000)
    assert "The core was reached: 125 gold lost" in words(me.part("results"))


def test_the_view_is_panned_and_zoomed_and_then_kept(me):
    start = me.camera
    me.take("Monsters", "Goblin")
    for event, x in (("mouse_down", 270), ("mouse_move", 240), ("mouse_up", 240)):
        me.pointer(event, x, 100)
    assert (me.camera, me.done) == ((start.x + 30, start.y, 1), [])
    for key, back in (
        ("ArrowLeft", "d"),
        ("ArrowUp", "S"),
        ("a", "ArrowRight"),
        ("w", "ArrowDown"),
    ):
        before = me.camera
        me.key(key)
        assert me.camera != before
        me.key(back)
        assert me.camera == before
    pointed = me.camera.looks_at(240, 100)
    for wheel, limit in ((-120, 2.5), (120, 0.5)):
        for _ in range(15):
            me.pointer("mouse_wheel", 0, wheel / 2)
        assert me.camera.zoom == limit
        assert me.camera.looks_at(240, 100) == pytest.approx(pointed)
    camera = me.camera
    me.press("Start Raid")
    me.wait(9_000)
    me.press("Continue", "Restart")
    assert me.camera == camera
    me.press("Fit")
    assert me.camera == start


def test_a_drag_that_leaves_the_canvas_ends_there(me):
    start = me.camera
    me.take("Monsters", "Goblin")
    for event, x in (("mouse_down", 270), ("mouse_out", 270), ("mouse_move", 100)):
        me.pointer(event, x, 100)
    assert (me.camera, me.done) == (start, [])


def test_the_party_walks_without_a_jump_round_every_bend():
    points = [point_along(step / 50) for step in range(50 * 12)]
    assert all(1 < abs(x - a) + abs(y - b) < 8 for (x, y), (a, b) in pairwise(points))


def test_the_clock_runs_only_while_the_raid_does_and_its_view_shows(dungeon):
    async def work():
        me = Keeper(bf.play(dungeon.tweak({"party.rooms_per_second": 20})))
        view = me.editor
        view._view_count = 1
        me.press("Start Raid", "Pause")
        await view._task
        me.press("Go on")
        view._view_count = 0
        assert (view._task, view.match.ticks) == (None, 0)
        view._view_count = 1
        await view._task
        assert me.done == ["start", "pause", "resume", "resolve"]

    asyncio.run(work())


def test_a_registered_type_shows_and_its_failure_is_told(dungeon):
    bf.raid.register_trap("pit", name="Pit", defense=lambda party, room: 1 / 0)

    async def work():
        me = Keeper(bf.play(dungeon.tweak({"path.1.trap": "pit", "party.rooms_per_second": 20})))
        assert {"Pit", "?"} <= {s.text for s in me.canvas._picture.shapes if isinstance(s, Text)}
        me.press("Start Raid")
        await me.editor._task
        assert "The defense of pit failed with ZeroDivisionError" in me.status
        me.press("Undo")
        assert me.done == []

    asyncio.run(work())


def test_the_studio_keeps_a_dungeon_playable(studio):
    bf.raid.register_trap("pit", defense=2)
    me = studio("starter-dungeon.toml")
    me.type("entry id", "orc")
    me.press("+ Add", "Traps", "Rooms", "Fittings", "Party", "Economy")
    me.type("loss_fraction", "29%")
    me.press("Path", "Add room")
    me.find(Dropdown, me.part("field-trap", 3))[0].label = "pit"
    me.press("Dungeon", "Targets", "Changes", "Save")
    saved = bf.load("starter-dungeon.toml")
    assert (saved, saved.validate(), saved.economy.loss_fraction) == (me.value, [], 0.29)
    assert saved.start().path[2:4] == (
        ("guardroom", "orc", None, None),
        ("hall", None, "pit", None),
    )
    assert '\norc = { name = "Goblin", cost = 120, defense = 4 }\n' in saved.origin.read_text()


def test_undoing_a_restart_leads_back_into_the_raid(me):
    me.press("Start Raid")
    me.wait(500)
    left = me.editor.match
    me.press("Restart", "Undo")
    assert me.editor.match is left
