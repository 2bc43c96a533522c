"""The part of a picture that must be painted again. Most clicks change a tile or two."""

import math
from functools import lru_cache

from battleforge.core.drawing.shapes import Box, Picture, Shape, extent

MOST_BOXES = 24  # beyond this, sorting out the shapes costs more than painting them all

_extent = lru_cache(maxsize=20_000)(extent)


def changed_boxes(before: Picture, after: Picture) -> list[Box] | None:
    """Boxes that cover every difference, on whole pixels; None if it is best to paint it all."""
    if (before.width, before.height) != (after.width, after.height):
        return None
    changed = set(before.shapes) ^ set(after.shapes)
    kept_before, kept_after = ([s for s in p.shapes if s not in changed] for p in (before, after))
    if kept_before != kept_after:  # the same shapes, stacked another way
        return None
    boxes: list[Box] = []
    for left, top, right, bottom in sorted(map(_extent, changed)):
        box: Box = math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
        touching = next((each for each in boxes if touch(each, box)), None)
        if touching:
            boxes.remove(touching)
            lefts, tops, rights, bottoms = zip(box, touching, strict=True)
            box = min(lefts), min(tops), max(rights), max(bottoms)
        boxes.append(box)
        if len(boxes) > MOST_BOXES:
            return None
    return boxes


def overlaps(shape: Shape, boxes: list[Box]) -> bool:
    own = _extent(shape)
    return any(touch(own, box) for box in boxes)


def touch(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
