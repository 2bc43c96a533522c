from battleforge.core.drawing.shapes import Circle, Picture, Rect, Style
from battleforge.widgets.repaint import changed_boxes, overlaps

INK = Style("#000000", "#000000", 4)
FLOOR, DOT, FAR = Rect(0, 0, 99, 99, INK), Circle(20, 20, 5.5, INK), Circle(80, 80, 5, INK)


def picture(*shapes, side=99):
    return Picture(side, side, shapes)


def test_only_what_changed_is_painted_again_with_whatever_lies_under_it():
    boxes = changed_boxes(picture(FLOOR, DOT, FAR), picture(FLOOR, DOT._replace(x=24), FAR))
    assert boxes == [(11, 11, 33, 29)]
    assert [overlaps(shape, boxes) for shape in (FLOOR, FAR)] == [True, False]


def test_a_new_size_or_a_new_stacking_order_paints_everything():
    assert changed_boxes(picture(FLOOR), picture(FLOOR, side=50)) is None
    assert changed_boxes(picture(FLOOR, DOT), picture(DOT, FLOOR)) is None
