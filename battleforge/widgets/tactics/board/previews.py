"""What a legal action would do, drawn before the click, and the marks that boards share."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from battleforge.core.drawing import palette
from battleforge.core.drawing.colours import team_colours
from battleforge.core.drawing.shapes import Circle, Line, Point, Polygon, Shape, Style, text_width
from battleforge.tactics.grid.board import Tile, path_to
from battleforge.tactics.odds.foresight import Prospect, foreseen, mean
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.picture.marks import MARKS, Label, mark_of, own_mark_of
from battleforge.tactics.picture.tokens import badge
from battleforge.tactics.rules.actions import Action, Attack, Charge, Move, Run, Shoot, Strike, Use
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import routes
from battleforge.tactics.rules.skirmish import odds
from battleforge.widgets.tactics.board.choices import Approach
from battleforge.widgets.tactics.board.odds_display import prospects_of

HIT = "#d6195e"
HEAL = "#0b7a5c"


def region(layout: Layout, tiles: set[Tile], fill: str, edge: str) -> Iterator[Shape]:
    yield from (layout.tile_shape(tile, Style(fill)) for tile in sorted(tiles))
    yield from layout.outline(tiles, Style(None, edge, 2))


def selection_mark(layout: Layout, tile: Tile) -> Shape:
    return layout.tile_shape(tile, Style("#ffffffb0", palette.INK, 2.5), inset=1.5)


def label_size(layout: Layout) -> float:
    return max(11, layout.size * 0.28)


def preview(layout: Layout, match: Match, action: Action) -> tuple[list[Shape], list[Shape]]:
    """The shapes that go under the units, and those that go over them."""
    if isinstance(action, Move | Run | Charge):
        ways = routes(match, match.unit(action.unit), math.inf)
        path = tuple(map(layout.point, path_to(ways, action.to)))
        cost = str(ways[action.to].cost)
        text = cost if isinstance(action, Move) else f"{action.kind} {cost}"
        sign = badge(*layout.point(action.to), text, label_size(layout), palette.INK, palette.LIGHT)
        return [*outlined_line(path, palette.LIGHT)], [*sign]
    if not isinstance(action, Attack | Shoot | Use):
        return [], []
    return [*trace(layout, match, action, opacity="55")], [*_results(layout, match, action)]


def stopped_way(layout: Layout, path: Sequence[Tile]) -> Iterator[Shape]:
    """A path that a zone of control cuts short."""
    if path:
        yield from outlined_line(tuple(map(layout.point, path)), palette.LIGHT)
        yield from badge(*layout.point(path[-1]), "stop", label_size(layout), HIT, palette.LIGHT)


def trace(layout: Layout, match: Match, action: Strike, opacity: str) -> Iterator[Shape]:
    """An ability's area, or a shot's line."""
    if isinstance(action, Use):
        ability = match.design.catalog.abilities[action.ability]
        colour = HIT if any(effect.is_hostile for effect in ability.all_effects) else HEAL
        tiles = set(match.design.board.within(action.at, ability.radius))
        yield from region(layout, tiles, colour + opacity, colour)
    elif isinstance(action, Shoot):
        ends = tuple(layout.point(match.unit(each).at) for each in (action.unit, action.target))
        yield Line(ends, Style(None, HIT, 3))


def chance_text(match: Match, shot: Shoot) -> str:
    return f"{odds(match, shot).chance:.0%}"


def outlined_line(points: tuple[Point, ...], colour: str) -> Iterator[Shape]:
    yield Line(points, Style(None, palette.INK, 6))
    yield Line(points, Style(None, colour, 3))


def free_strike_mark(layout: Layout, striker: Tile) -> Iterator[Shape]:
    return badge(*layout.point(striker, 0.14, 0.42), "!", label_size(layout), HIT, palette.LIGHT)


def exchange_labels(layout: Layout, approach: Approach) -> Iterator[Shape]:
    for prospect in prospects_of(approach):
        yield from _stacked(layout, prospect.unit.at, [*_prospect_labels(prospect)])


def _results(layout: Layout, match: Match, action: Strike) -> Iterator[Shape]:
    certain, prospects = foreseen(match, action)
    labels: dict[str, list[Label]] = defaultdict(list)
    for prospect in prospects:
        labels[prospect.unit.id] += _prospect_labels(prospect)
    by_unit: dict[str, list[Impact]] = defaultdict(list)
    for impact in certain:
        by_unit[impact.unit.id].append(impact)
        if impact.to not in (None, impact.unit.at):
            yield from _shove(layout, match, impact)
    for unit_id, own in by_unit.items():
        labels[unit_id] += _labels(match, own, is_crowded=len(by_unit) > 1)
    if isinstance(action, Shoot):
        (text, fill, lettering), *rest = labels[action.target] or [("-0", HIT, palette.LIGHT)]
        labels[action.target] = [(f"{chance_text(match, action)}: {text}", fill, lettering), *rest]
    for unit_id, stack in labels.items():
        yield from _stacked(layout, match.unit(unit_id).at, stack)


def _stacked(layout: Layout, tile: Tile, labels: Sequence[Label]) -> Iterator[Shape]:
    size, (x, y) = label_size(layout), layout.point(tile, 0.5, 0.1)
    margin = max((text_width(text, size) for text, *_ in labels), default=0) / 2 + size / 2
    x = min(max(x, margin), layout.picture_width - margin)
    for row, (text, fill, lettering) in enumerate(labels):
        yield from badge(x, y + row * (size * 1.15 + 2), text, size, fill, lettering)


def _prospect_labels(prospect: Prospect) -> Iterator[Label]:
    """The mean change of health. The panel has the rest."""
    if {*prospect.health} != {prospect.unit.health}:
        change = mean(prospect.health) - prospect.unit.health
        text = f"{change:+.0f}" if len(prospect.health) == 1 else f"{change:+.1f}"
        is_defeated = {*prospect.health} == {0} and prospect.is_exact
        yield "KO" if is_defeated else text, HEAL if change > 0 else HIT, palette.LIGHT


def _labels(match: Match, own: Sequence[Impact], is_crowded: bool) -> Iterator[Label]:
    if blows := [each for each in own if each.is_damage]:
        damage, absorbed = sum(each.amount for each in blows), sum(each.absorbed for each in blows)
        defeats = any(each.defeats for each in blows)
        if defeats and is_crowded:  # with its number, it would cover a neighbour's
            yield "KO", HIT, palette.LIGHT
        elif damage or not absorbed:
            yield f"-{damage}" + " KO" * defeats, HIT, palette.LIGHT
        if absorbed:
            yield f"S-{absorbed}", *mark_of("shield", absorbed)[1:]
    for impact in own:
        if impact.is_healing:
            yield f"+{impact.amount}", HEAL, palette.LIGHT
        elif impact.effect == "apply_buff":
            yield f"+{impact.amount}", palette.GOLD, palette.INK
        elif impact.stat and impact.stat in impact.unit.stats:
            yield own_mark_of(match.design, impact.stat, impact.amount)
        elif impact.effect in MARKS:
            yield mark_of(impact.effect, impact.amount)


def _shove(layout: Layout, match: Match, impact: Impact) -> Iterator[Shape]:
    """An arrow to a ring, where the unit will stand."""
    assert impact.to is not None
    colour = team_colours(match.design.team_ids, impact.unit.team).body
    start, end = layout.point(impact.unit.at), layout.point(impact.to)
    angle = math.atan2(end[1] - start[1], end[0] - start[0])

    def near(point: Point, turn: float, share: float) -> Point:
        reach = layout.size * share
        return point[0] + reach * math.cos(angle + turn), point[1] + reach * math.sin(angle + turn)

    yield Circle(*end, layout.size * 0.34, Style(colour + "55", colour, 2))
    yield from outlined_line((near(start, 0, 0.35), end), palette.LIGHT)
    head = (near(end, 0, 0.14), near(end, 2.3, 0.2), near(end, -2.3, 0.2))
    yield Polygon(head, Style(palette.LIGHT, palette.INK, 1.5))
