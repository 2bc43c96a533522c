import asyncio

import pytest

import battleforge as bf
from battleforge.cards.picture import layout
from battleforge.cards.picture.faces import VEIL
from battleforge.cards.picture.layout import Spot
from battleforge.core.drawing.shapes import Polygon, Text
from battleforge.widgets.cards import view as card_view
from tests.cards.support import card, encounter
from tests.widgets.designer import Designer


class Player(Designer):
    @property
    def drawing(self):
        return self.editor._session.drawing

    def click(self, where, event="mouse_down"):
        """An area or a spot."""
        self.pointer(event, *(self.drawing.areas[where] if type(where) is Spot else where).centre)

    def point(self, where):
        self.click(where, "mouse_move")
        return self.status

    def pick(self, position):
        self.click(layout.card_areas(len(self.editor.match.hand))[position])

    @property
    def texts(self):
        return [shape.text for shape in self.canvas._picture.shapes if isinstance(shape, Text)]

    @property
    def dimmed(self):
        veils = (s for s in self.canvas._picture.shapes if isinstance(s, Polygon))
        return sum(shape.style.fill == VEIL for shape in veils)


@pytest.fixture
def me():
    cards = {"a": card("hit 2 2, weak 1", 2), "b": card("draw 1", 2, exhaust=True)}
    return Player(bf.play(encounter(cards, "hit 20", foe__health=8), seed=1))


def test_a_card_is_picked_up_put_back_and_played_on_the_enemy(me):
    assert {"Deal 2 damage 2", "Apply 1 Weak.", "Draw 1 card.", "Exhaust.", "3/3"} <= set(me.texts)
    me.pick(0)
    assert "loses 4 health and now has 1 Weak" in me.status
    me.pick(0)
    me.click(layout.ENEMY)
    assert ("First click a card" in me.status, me.editor.match.history) == (True, ())
    me.pick(0)
    assert me.dimmed == 0
    me.click(layout.ENEMY)
    assert {"4/8", "1/3", "Weak 1", "You would lose 19 health"} <= set(me.texts)
    assert me.dimmed == 1
    me.pick(0)
    assert "costs 2 energy, but only 1" in me.status


def test_the_banners_restart_and_undo(me):
    me.press("End turn", "End turn")
    assert "Defeat" in me.texts
    me.press("Restart")
    for _ in range(2):
        assert "Victory" not in me.texts
        me.pick(0)
        me.click(layout.ENEMY)
        if not me.editor.match.is_over:
            me.press("End turn")
    assert "Victory" in me.texts
    me.press("Undo")
    assert me.editor.match.enemy.health == 4


def test_a_pile_shows_the_same_whatever_will_be_drawn(jaw_worm):
    fight, pictures = jaw_worm.start(), set()
    for seed in range(3):
        me = Player(bf.play(fight))
        me.editor._session._timeline.present = fight._reseeded(seed)
        me.click(layout.PILES["draw_pile"])
        assert "Draw pile: 5 cards, in no particular order" in me.texts
        pictures.add(me.canvas._picture)
    assert len(pictures) == 1
    me.click(layout.PILES["exhaust_pile"])
    assert "Exhaust pile: 0 cards" in me.texts
    me.key("Escape")
    assert "Close" not in me.texts


def test_the_enemy_acts_after_a_pause_which_a_restart_calls_off(me, monkeypatch):
    monkeypatch.setattr(card_view, "ENEMY_PAUSE_SECONDS", 0)

    async def work():
        me.press("End turn")
        me.pick(0)
        assert ("Wait" in me.status, me.editor.match.round) == (True, 1)
        await me.editor._task
        assert ("loses 20 health" in me.status, me.editor.match.round) == (True, 2)
        me.press("End turn", "Restart")
        await asyncio.sleep(0.01)
        assert me.editor.match.history == ()

    asyncio.run(work())


@pytest.mark.parametrize("count", [1, 5, 7, 10, 16, 30])
def test_every_card_of_any_hand_is_whole_has_its_name_and_can_be_clicked(count):
    cards = {f"c{number:02}": "hit 1" for number in range(count)}
    me = Player(bf.play(encounter(cards, rules__hand_size=count)))
    areas = layout.card_areas(count)
    assert all(layout.HAND.grown(0.01).holds(a.x + a.width, a.y + a.height) for a in areas)
    for corner in (1, 1), (areas[0].width - 1, areas[0].height - 1):
        found = [me.drawing.spot_at(area.x + corner[0], area.y + corner[1]).key for area in areas]
        assert found == [*cards]
    assert set(cards) <= set(me.texts)


def test_a_bots_fight_opens_as_a_replay_that_takes_no_cards(jaw_worm):
    me = Player(bf.play(jaw_worm, "search", seed=1))
    me.pick(0)
    assert ("This is a replay" in me.status, me.editor._session.whole_match.winner) == (
        True,
        "hero",
    )


def test_a_save_during_the_enemys_pause_holds_the_end_of_the_turn(me, folder):
    async def work():
        me.press("End turn", "Save")

    asyncio.run(work())
    assert list(map(str, bf.load(next(folder.glob("*.json"))).history)) == ["end"]


@pytest.mark.parametrize(("pile", "hand_size"), [("draw_pile", 1), ("hand", 40)])
def test_many_kinds_of_card_have_pages(pile, hand_size):
    cards = {f"c{i}": card("hit 1") for i in range(40)}
    me = Player(bf.play(encounter(cards, "hit 1", rules__hand_size=hand_size), seed=1))
    if pile != "hand":
        me.click(Spot("pile", pile))
    seen = set(me.texts)
    me.click(Spot("page"))
    assert ("Page 1 of 2" in seen, "Page 2 of 2" in me.texts) == (True, True)
    assert set(getattr(me.editor.match, pile)) <= seen | set(me.texts)
