"""The board on other grids, and under a designer's movement, turns, goals and enemies."""

import re
from html import unescape
from random import Random

import pytest
from ipywidgets import Dropdown

import battleforge as bf
from battleforge.core.drawing import shapes
from battleforge.core.errors import UsageError
from battleforge.tactics.grid.grids import GRIDS
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.rules.actions import Attack, End, Move
from battleforge.tactics.rules.movement import destinations
from battleforge.widgets.tactics.board import highlights
from tests.support import FIXTURES, MARKUP, ability, arena, effect, played, scouts_with, unit
from tests.widgets.hands import Hands

FIVE = ["twin-fords", "bridgehead", "the-gate", "ogre-den", "relay"]


def example(name, **changes):
    design = bf.load(FIXTURES / f"{name}.toml")
    return design.tweak({path.replace("__", "."): value for path, value in changes.items()})


def placed(match, **tiles):
    """On a board for two people. Its history no longer leads there, so none may be played."""
    match = match._with_units(match.unit(key)._with(at=at) for key, at in tiles.items())
    return Hands(bf.play(match, {}))


def duel(**changes):
    red = [unit("r1", "scout", 2, 3), unit("r2", "support", 1, 3)]
    blue = [unit("b1", "defender", 3, 3), unit("b2", "striker", 7, 7)]
    return Hands(bf.play(arena(red, blue, **changes), first="red", seed=1))


def text_of(widget):
    return " ".join(unescape(re.sub("<[^>]*>", "", widget.value)).split())


def layout_of(hands):
    return Layout.of(hands.board.match.design.board)


def striped(hands):
    lines = (e for e in hands.drawn(shapes.Line) if e.style.stroke == highlights.THREAT_STRIPE)
    return {layout_of(hands).tile_at(*end) for line in lines for end in line.points}


def strip(hands):
    found = re.findall(r'<li class="bf-(\w+)"[^>]*>([^<]*)', hands.board._turns.value)
    return {name: standing for standing, name in found}


def passing(match, rng):
    return "end"


@pytest.mark.parametrize("grid", GRIDS)
def test_dots_areas_and_pushes_follow_the_grid(grid):
    blast = ability(effect("deal_damage", 1), radius=1)
    hands = duel(rules__grid=grid, **scouts_with(blast=blast, shove=ability(effect("push", 2))))
    match, layout, before = hands.board.match, layout_of(hands), hands.drawn(shapes.Circle)
    hands.click((2, 3))
    dots = {layout.tile_at(dot.x, dot.y) for dot in {*hands.drawn(shapes.Circle)} - {*before}}
    assert dots == {*destinations(match, match.unit("r1"))}
    hands.press("blast")
    hands.hover((5, 4))
    tint = shapes.Style(highlights.HIT + "55")
    area = {t for t in match.design.board if layout.tile_shape(t, tint) in hands.drawn(object)}
    assert area == {(5, 4), *match.design.board.neighbours((5, 4))}
    hands.press("shove")
    hands.hover((3, 3))
    (ring,) = (each for each in hands.drawn(shapes.Circle) if each.radius == layout.size * 0.34)
    hands.click((3, 3))
    assert layout.tile_at(ring.x, ring.y) == hands.board.match.unit("b1").at != (3, 3)


@pytest.mark.parametrize("grid", GRIDS)
def test_the_keyboard_points_and_clicks(grid):
    hands = duel(rules__grid=grid)
    hands.key("ArrowUp", " ", "ArrowUp", "ArrowLeft")
    assert "Move to 1,2" in hands.status
    hands.key(" ", *["ArrowLeft"] * 3)
    assert hands.history == ["move r1 1,2"]
    assert hands.board._session.hover == (0, 2)


def test_a_path_names_the_friend_that_it_passes_and_the_units_own_cost():
    hands = placed(example("bridgehead").start("west"))
    hands.click((1, 2))
    hands.hover((3, 2))
    assert "road (cost 1 for West Tank" in hands.status
    assert "the path through West Rifles costs 2 of 6" in hands.status
    assert "wood 2, town 1. It cannot enter ridge or sea." in text_of(hands.board._notes)


def test_a_zone_of_control_shows_where_it_ends_a_move():
    red, blue = [unit("r1", "scout", 0, 0)], [unit("b1", "defender", 2, 1)]
    design = arena(red, blue, ["......", "##.###"], movement__zone_of_control="true")
    hands = Hands(bf.play(design, first="red"))
    before = hands.drawn(shapes.Rect)
    hands.click((0, 0))
    layout = layout_of(hands)
    small = (e for e in {*hands.drawn(shapes.Rect)} - {*before} if e.width < layout.size / 2)
    assert [layout.tile_at(each.x, each.y) for each in small] == [(2, 0)]
    hands.hover((2, 0))
    assert "It ends there, in the zone of control of Defender." in hands.status
    hands.hover((4, 0))
    assert "would end at 2,0" in hands.status
    (stop,) = (each for each in hands.drawn(shapes.Text) if each.text == "stop")
    assert layout.tile_at(stop.x, stop.y) == (2, 0)


def den_with_turn_of(unit_id):
    match = example("ogre-den").start(seed=1)
    while match.active_units != (unit_id,):
        match = match.apply("end")
    return match


def test_leaving_a_diagonal_neighbour_warns_of_its_free_strike():
    hands = placed(den_with_turn_of("p1"), p1=(5, 4), m1=(6, 3))
    hands.hover((5, 5))
    assert "Free strike by Giant with club: Champion loses" in hands.status
    hands.hover((6, 4))
    assert "Free strike" not in hands.status


def test_a_key_or_a_button_shows_threats_and_a_selected_enemy_its_own():
    hands = Hands(bf.play(example("the-gate", units__g4__behaviour="hold")))
    assert not striped(hands)
    hands.key("t")
    everyone = striped(hands)
    assert everyone == hands.board._session.threats.tiles()
    hands.hover((5, 3))
    assert "Poacher" in hands.status.partition("Threatened by")[2]
    hands.press("Threats")
    assert not striped(hands)
    hands.click((5, 1))
    board = hands.board.match.design.board
    assert {board.distance((5, 1), tile) for tile in striped(hands)} == {2}
    assert "Poacher never moves" in hands.status
    assert "Hold: Never moves" in text_of(hands.board._notes)


def test_an_enemy_holds_only_while_its_behaviour_plays_it():
    hands = Hands(bf.play(example("the-gate", units__g4__behaviour="hold"), {}))
    hands.click((5, 1))
    assert (5, 6) in striped(hands)


def test_acting_first_gives_up_the_move_only_under_move_then_act():
    hands = duel(turn__actions="move_then_act")
    hands.click((2, 3))
    assert "may move, then act" in text_of(hands.board._card)
    hands.hover((3, 3))
    assert "Acting gives up its move." in hands.status
    hands = duel(turn__actions="move_and_act")
    hands.click((2, 3))
    hands.hover((3, 3))
    assert "gives up" not in hands.status
    hands.click((3, 3))
    hands.hover((2, 3))
    assert "Scout has acted: click a dot to move." in hands.status
    assert "may still move" in text_of(hands.board._card)


@pytest.mark.parametrize("actions", ["move_then_act", "move_and_act"])
def test_after_its_one_move_a_unit_is_offered_no_other(actions):
    hands = duel(turn__actions=actions, **scouts_with())
    hands.click((2, 3), (2, 0))
    assert "Scout has nothing left to do. Click another unit" in hands.status
    hands.click((3, 3))
    assert "Defender is out of range. Scout has already moved this turn." in hands.status
    assert hands.history == ["move r1 2,0"]


def test_initiative_selects_the_unit_and_shows_the_order():
    match = den_with_turn_of("p1")
    hands = Hands(bf.play(match, {}))
    at, names = match._order.index("p1"), [*strip(hands)]
    assert [*strip(hands).values()] == ["done"] * at + ["now"] + ["waiting"] * (6 - at)
    assert names[at] == "Champion"
    hands.click((5, 7), (5, 5))  # a click on the selected unit, out of habit
    assert hands.history[-1] == "move p1 5,5"
    hands.press("End Champion's turn")
    assert hands.board._session.selected.id == match._order[(at + 1) % 7]
    hands.press("Undo")
    assert hands.board._session.selected.id == "p1"
    hands.click((5, 0))  # out of its reach
    assert "The dots show where Giant could go" in hands.status
    hands.click((4, 7), (4, 6))
    assert "It is the turn of Champion, not of Priest." in hands.status


def test_alternate_says_who_may_act_and_whom_end_would_spend():
    hands = Hands(bf.play(example("relay"), first="raiders"))
    assert "To end now would spend Veterans 1's turn." in hands.status
    assert [*strip(hands).values()] == ["waiting"] * 4 + ["ready"] * 3
    assert text_of(hands.board._turns).endswith("Then:" + " garrison raiders" * 2 + " garrison" * 2)
    hands.click((10, 8), (10, 7))
    assert [*strip(hands).values()][4:] == ["waiting", "waiting", "now"]
    hands.press("End Swarm's turn")
    assert [*strip(hands).values()] == ["ready"] * 4 + ["waiting", "waiting", "done"]


def test_the_fallen_keep_their_place_in_the_order():
    match = den_with_turn_of("p1")
    hands = placed(match._with_units([match.unit("m1")._with(health=0)]))
    assert strip(hands)["Giant"] == "fallen"


@pytest.mark.parametrize("name", ["ogre-den", "relay"])
def test_undo_restart_and_saving_with_a_bot_that_begins_and_has_turns_in_a_row(name, tmp_path):
    design = example(name)
    opening = design.start(seed=1)
    team = opening.active_team
    hands = Hands(bf.play(design, {team: passing}, first=team, seed=1))
    assert hands.history
    assert hands.button("Undo").disabled
    stops = []
    while hands.board.match.round < 3:
        stops.append(hands.board.match)
        assert stops[-1].active_team != team
        hands.press("End")
    last = hands.board.match
    bf.save(last, tmp_path / "match.json")
    assert strip(Hands(bf.play(bf.load(tmp_path / "match.json"), passing))) == strip(hands)
    for stop in reversed(stops):
        hands.press("Undo")
        assert hands.board.match == stop
    hands.press(*["Redo"] * len(stops), "Restart")
    assert (hands.board.match.round, hands.board.match.active_team != team) == (1, True)
    hands.press("Undo")
    assert hands.board.match == last


def test_goals_are_stated_by_name_with_their_progress():
    hands = Hands(bf.play(played(example("the-gate").start(), "end", "end"), {}))
    told = text_of(hands.board._scoreboard)
    assert "Round 2 of 12" in told
    assert "Wins by getting Heir to 5,0." in told
    assert "Wins by defeating Heir, or by surviving 12 rounds. 11 rounds left to survive" in told
    hands = placed(example("relay").start("garrison"), g1=(1, 3))
    hands.click((1, 3))
    hands.hover((1, 4))
    assert "It scores a point there" in hands.status
    hands.click((1, 4))
    hands.press(*["End"] * 7)
    assert re.findall(r"\d of 7 points", text_of(hands.board._scoreboard)) == [
        "1 of 7 points",
        "0 of 7 points",
    ]


def test_a_winning_move_is_pointed_out_and_the_outcome_is_told_by_name():
    hands = placed(example("the-gate").start(), heir=(5, 2), g1=(0, 8), g4=(1, 8))
    hands.click((5, 2))
    assert "A move to 5,0 wins the match." in hands.status
    hands.hover((5, 0))
    assert "Getting there wins the match." in hands.status
    hands.click((5, 0))
    assert "Team company wins by getting Heir to 5,0." in hands.status


def test_a_move_that_exposes_a_unit_that_must_survive_is_warned_of():
    red = [unit("king", "support", 0, 0), unit("r2", "defender", 2, 0)]
    design = arena(red, [unit("b1", "scout", 4, 0)], ["......", "##.###"])
    design = design.tweak(
        {"teams.blue.goals": [{"defeat": ["king"]}]} | {"archetypes.scout.abilities": []}
    )
    hands = Hands(bf.play(design, first="red"))
    hands.click((2, 0))
    hands.hover((3, 0))
    assert "must survive" not in hands.status
    hands.hover((2, 1))
    assert "King must survive, and would be within reach of Scout." in hands.status
    hands.click((2, 1))
    assert "King must survive, and is within reach of Scout." in hands.status


def test_names_stay_text_in_the_strip_the_goals_and_the_behaviours():
    design = arena([unit(MARKUP, "scout", 0, 0)], [unit(MARKUP + "s", "scout", 7, 7)])
    goals = {"teams.blue.goals": [{"defeat": [MARKUP]}], "teams.blue.behaviour": "rush"}
    board = bf.play(design.tweak(goals | {"turn.order": "alternate"}), first="red")
    for widget in (board._turns, board._scoreboard):
        assert "&lt;img" in widget.value
        assert "<img" not in widget.value


@pytest.mark.parametrize(
    ("bots", "seated"),
    [
        (None, {"garrison": "behaviour"}),
        ("search", {"garrison": "behaviour"}),
        (passing, {"garrison": "behaviour"}),
        ({"garrison": "greedy"}, {"garrison": "greedy"}),
        ({}, {}),
    ],
)
def test_the_games_own_enemy_plays_unless_a_dict_says_otherwise(bots, seated, tmp_path):
    board = bf.play(example("the-gate"), bots)
    assert board._session.bots == seated
    told = text_of(board._scoreboard)
    is_own = seated.get("garrison") == "behaviour"
    assert ("(by its behaviour)" in told) == is_own
    assert ("Guard: Castellan, Brigand 2, Poacher. Rush: Brigand 1." in told) == is_own
    bf.save(board.match, tmp_path / "match.json")
    assert bf.play(bf.load(tmp_path / "match.json"))._session.bots == seated


def test_the_person_gets_the_team_without_a_behaviour_also_from_a_replay():
    design = example("the-gate", teams__company__behaviour="hold")
    design = design.tweak({"teams.garrison.behaviour": None, "units.g2.behaviour": None})
    assert bf.play(design, "greedy").match.active_team == "garrison"
    hands = Hands(bf.play(played(example("the-gate").start(), *["end"] * 24)))
    hands.press("Next", "Take over")
    assert hands.board._session.bots == {"garrison": "behaviour"}
    assert hands.board.match.active_team == "company"


def test_only_a_team_with_a_behaviour_can_be_played_by_it():
    (menu, *_) = (
        m for m in Hands(bf.play(example("the-gate"))).widgets(Dropdown) if m.tooltip == "Who plays"
    )
    labels = [label for label, _ in menu.options]
    assert [each for each in labels if "by its" in each] == ["Team garrison plays by its behaviour"]
    with pytest.raises(UsageError, match="team company has no behaviour"):
        bf.play(example("the-gate"), {"company": "behaviour"})


def click_out(hands, action):
    match = hands.board.match
    if isinstance(action, End):
        hands.press("End")
        return
    actor = match.unit(action.unit)
    hands.key("Escape", "Escape")
    hands.click(actor.at)
    if isinstance(action, Move):
        hands.click(action.to)
    elif isinstance(action, Attack):
        hands.key(*([str(actor.weapons.index(action.weapon) + 1)] if action.weapon else []))
        hands.click(match.unit(action.target).at)
    else:
        hands.press(match.design.catalog.ability_label(action.ability))
        hands.click(action.at)


@pytest.mark.parametrize("name", FIVE)
def test_each_example_is_clicked_out_to_its_end_against_a_bot(name):
    hands, rng = Hands(bf.play(example(name), "greedy", seed=2)), Random(2)
    while not (match := hands.board.match).is_over:
        actions = match.legal_actions() if len(match.history) < 30 else [End()]
        action = rng.choice([a for a in actions if not isinstance(a, Move | End)] or actions)
        click_out(hands, action)
        assert action in hands.board.match.history[len(match.history) :][:1], hands.status
    assert re.search("wins by|Undecided", hands.status)
