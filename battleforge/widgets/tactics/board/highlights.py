"""The marks on the board: where a unit can go, what it sees, and whom it can hit."""

from collections.abc import Iterator, Mapping

from battleforge.core.drawing import palette
from battleforge.core.drawing.colours import team_colours
from battleforge.core.drawing.shapes import Circle, Line, Picture, Rect, Shape, Style, Text
from battleforge.core.text.words import shortened
from battleforge.tactics.grid.board import Tile, path_to
from battleforge.tactics.grid.sight import in_view
from battleforge.tactics.odds.foresight import after_travel, free_strikes
from battleforge.tactics.picture import board_picture
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.picture.tokens import badge
from battleforge.tactics.rules.actions import (
    Action,
    Attack,
    Charge,
    End,
    Face,
    Move,
    Run,
    Shoot,
    Use,
)
from battleforge.tactics.rules.legality import ability_reach
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import destinations
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.text.turn_text import has_unit_turns
from battleforge.widgets.tactics.board.choices import Choices, Plan
from battleforge.widgets.tactics.board.clicks import first_steps
from battleforge.widgets.tactics.board.orders import Order
from battleforge.widgets.tactics.board.playtest import Playtest
from battleforge.widgets.tactics.board.previews import (
    HIT,
    chance_text,
    exchange_labels,
    free_strike_mark,
    label_size,
    preview,
    region,
    selection_mark,
    stopped_way,
    trace,
)
from battleforge.widgets.tactics.board.suggestions import suggestion_marks

AIM = "#7a3bb0"
UNSEEN = palette.INK + "55"
THREAT_STRIPE = HIT + "90"
# In fractions of a tile, and within a hex of either kind.
STRIPES = (((0.16, 0.56), (0.56, 0.16)), ((0.2, 0.8), (0.8, 0.2)), ((0.44, 0.84), (0.84, 0.44)))


def playtest_picture(playtest: Playtest) -> Picture:
    match, choices, plan = playtest.named, playtest.choices, playtest.pointed_plan()
    layout = Layout.of(match.design.board)
    under: list[Shape] = []
    over: list[Shape] = []
    if choices is None:
        under += _threatened(layout, playtest)
        under += _last_action(layout, match)
    else:
        unit, order = choices.unit, playtest.order
        if order is None or order.kind in ("shoot", "face"):
            under += _unseen_tiles(layout, match, unit, plan)
        steps = first_steps(choices, order)
        if order is None or not order.is_aimed:
            ends = _move_ends(playtest, choices)
            under += _reach(layout, choices, ends)
            under += _threatened(layout, playtest)
            under += _move_marks(layout, choices, ends)
            if playtest.hover and not plan and not match.unit_at(playtest.hover):
                under += stopped_way(layout, choices.stopped_path(playtest.hover))
        else:
            under += _threatened(layout, playtest)
            under += _aims(layout, choices, order)
        under += _targets(layout, match, steps)
        under.append(selection_mark(layout, unit.at))
        if not (plan and isinstance(plan[0], Shoot | Face)):
            over += _chances(layout, match, steps)
        for beneath, above in _previews(layout, choices, plan):
            under += beneath
            over += above
    if playtest.hover is not None:
        under.append(
            layout.tile_shape(playtest.hover, Style(None, palette.INK + "80", 1.5), inset=1)
        )
    beneath, above = suggestion_marks(layout, match, playtest.suggested)
    under, over = [*under, *beneath], [*above, *over]
    if match.is_over:
        over += _banner(layout, match)
    return board_picture(layout, match, under, over)


def _previews(
    layout: Layout, choices: Choices, plan: Plan
) -> Iterator[tuple[list[Shape], list[Shape]]]:
    match = choices.match
    for action in plan:
        if isinstance(action, Attack) and match.design.catalog.combat:
            approach = choices.approach(action)
            yield [], [*exchange_labels(layout, approach)] if approach else []
        else:
            yield preview(layout, match, action)
        if isinstance(action, Move | Charge):
            for roles in free_strikes(match, action):
                yield [], [*free_strike_mark(layout, match.unit(roles.unit).at)]
            match = after_travel(match, action)


def seen_tiles(match: Match, unit: Unit) -> set[Tile]:
    board, facing = match.design.board, unit.facing
    return {tile for tile in board if facing and in_view(board, unit.at, facing, tile)}


def _unseen_tiles(layout: Layout, match: Match, unit: Unit, plan: Plan) -> Iterator[Shape]:
    """Over all that a unit cannot see, or could not after the turn that is pointed at."""
    if unit.facing is None:
        return
    if plan and isinstance(plan[0], Face):
        unit = match.apply(plan[0]).unit(unit.id)
    seen = seen_tiles(match, unit) | {unit.at}
    yield from (
        layout.tile_shape(tile, Style(UNSEEN)) for tile in match.design.board if tile not in seen
    )


def _aims(layout: Layout, choices: Choices, order: Order) -> Iterator[Shape]:
    match, unit, actions = choices.match, choices.unit, choices.legal
    if order.kind == "use":
        ability = match.design.catalog.abilities[order.name]
        yield from region(layout, set(ability_reach(match, unit, ability)), AIM + "2e", AIM)
        for action in () if ability.target == "tile" else actions:
            if isinstance(action, Use) and action.ability == order.name:
                yield layout.tile_shape(action.at, Style(AIM + "70", AIM, 2), inset=2)
    else:
        ends = {a.to for a in actions if isinstance(a, Run | Charge) and a.kind == order.kind}
        yield from region(layout, ends, AIM + "2e", AIM)


def _targets(layout: Layout, match: Match, steps: Mapping[str, Action]) -> Iterator[Shape]:
    """Filled if a click hits from where the unit stands, and outlined if it goes there first."""
    for target, action in steps.items():
        is_direct = isinstance(action, Attack | Shoot)
        style = Style(HIT + "90", HIT, 3) if is_direct else Style(None, HIT, 2)
        yield layout.tile_shape(match.unit(target).at, style, inset=2)


def _chances(layout: Layout, match: Match, steps: Mapping[str, Action]) -> Iterator[Shape]:
    for target, action in steps.items():
        if isinstance(action, Shoot):
            x, y = layout.point(match.unit(target).at, 0.5, 0.1)
            yield from badge(
                x, y, chance_text(match, action), label_size(layout), HIT, palette.LIGHT
            )


def _reach(layout: Layout, choices: Choices, ends: set[Tile]) -> Iterator[Shape]:
    """The tiles that a move may end on, and the friends that it may pass on the way."""
    match, unit, ways = choices.match, choices.unit, choices.routes
    passed = (tile for end in ends & ways.keys() for tile in path_to(ways, end))
    fill = "#ffffff66" if unit.facing is None else "#ffffff00"
    if ends:
        colour = team_colours(match.design.team_ids, unit.team).body
        yield from region(layout, {unit.at, *ends, *passed}, fill, colour)


def _move_ends(playtest: Playtest, choices: Choices) -> set[Tile]:
    """For a unit that is not to play, this is where it could go in one move."""
    match, unit = choices.match, choices.unit
    if unit.team != match.active_team and not (match.is_over or playtest.is_bots_turn):
        return playtest.threats.moves(unit.id) - {unit.at}
    if unit.team != match.active_team or (has_unit_turns(match) and match._turn_of != unit.id):
        return set(destinations(match, unit))
    return {action.to for action in choices.legal if isinstance(action, Move)}


def _move_marks(layout: Layout, choices: Choices, ends: set[Tile]) -> Iterator[Shape]:
    """A dot, or a square where a zone of control ends the move, or a ! for a free strike."""
    match, unit = choices.match, choices.unit
    risky = {move.to for move, strikes in choices.free_strikes.items() if strikes}
    colour, dot = team_colours(match.design.team_ids, unit.team).body, layout.size * 0.08
    for tile in sorted(ends):
        x, y = layout.point(tile)
        if tile in choices.controlled:
            side = layout.size * (0.44 if tile in risky else 0.28)
            fill = palette.LIGHT if tile in risky else colour
            yield Rect(x - side / 2, y - side / 2, side, side, Style(fill, palette.INK, 2.5))
        if tile in risky:
            yield Text(x, y, "!", max(12, layout.size * 0.36), HIT, bold=True)
        elif tile not in choices.controlled:
            yield Circle(x, y, dot, Style(colour, palette.INK, 1))
    dashes = {each.to for each in choices.legal if isinstance(each, Run | Charge)}
    for tile in sorted(dashes - ends):
        yield Circle(*layout.point(tile), dot, Style(palette.LIGHT, colour, 2))


def _threatened(layout: Layout, playtest: Playtest) -> Iterator[Shape]:
    """In stripes, which show over any terrain and beside any other mark."""
    if (shown := playtest.threat_filter) is None:
        return
    match, tiles = playtest.match, playtest.threats.tiles(*shown)
    for tile in sorted(tiles):
        yield layout.tile_shape(tile, Style(HIT + "30"))
        for stripe in STRIPES:
            yield Line(layout.points(tile, stripe), Style(None, THREAT_STRIPE, 1.5))
    enemies = {u.at for u in match.units if u.is_alive and u.team != match.active_team}
    among = {at for at in enemies if not tiles.isdisjoint(match.design.board.neighbours(at))}
    yield from layout.outline(tiles | among, Style(None, HIT, 2))


def _last_action(layout: Layout, match: Match) -> Iterator[Shape]:
    """A trace of the latest action, so that a bot's turn can be followed."""
    action = match.history[-1] if match.history else End()
    if isinstance(action, End):
        return
    yield layout.tile_shape(match.unit(action.unit).at, Style("#ffffffb0"), inset=1.5)
    if isinstance(action, Attack | Shoot):
        yield layout.tile_shape(match.unit(action.target).at, Style(HIT + "70"), inset=1.5)
    if isinstance(action, Shoot | Use):
        yield from trace(layout, match, action, opacity="28")


def _banner(layout: Layout, match: Match) -> Iterator[Shape]:
    """Across the half of the board with fewer units, so that the end position stays in view."""
    colours = team_colours(match.design.team_ids, match.winner)
    rows = [unit.at[1] for unit in match.units if unit.is_alive] or [0]
    is_top_busier = sum(rows) / len(rows) < (layout.rows - 1) / 2
    y = layout.top + (layout.bottom - layout.top) * (0.82 if is_top_busier else 0.18)
    middle = layout.picture_width / 2
    yield Rect(0, y - 28, layout.picture_width, 56, Style(colours.body + "f0"))
    text = f"Victory for {shortened(match.winner, 18)}" if match.winner else "Undecided"
    yield Text(middle, y, text, 24, colours.lettering, bold=True)
