"""Names in any script."""

import logging

import pytest
from matplotlib.figure import Figure

from battleforge.core.drawing.fonts import LAST_RESORT, find_fonts
from battleforge.core.text.words import as_id

NO_FONT_HAS_THIS = "\U000e0fff"


def families(text):
    figure = Figure()
    label = figure.text(0, 0, text, weight="bold")
    find_fonts(figure)
    find_fonts(figure)  # as when two plots share a figure
    figure.draw_without_rendering()
    return label.get_fontfamily()


@pytest.mark.parametrize("text", ["騎士", "기사", "योद्धा", "นักรบ", "فارس", "ዘንዶ", "🐉"])
def test_a_name_draws_without_a_complaint(text, recwarn, caplog):
    families(text)
    assert not recwarn
    assert not [each for each in caplog.records if each.levelno >= logging.WARNING]


def test_further_fonts_come_only_as_needed_and_the_last_resort_last():
    assert families("Éclaireur, рыцарь") == ["sans-serif"]
    # One of matplotlib's other fonts has this letter, whatever is installed.
    own, further, last = families(f"{NO_FONT_HAS_THIS}\N{MATHEMATICAL FRAKTUR CAPITAL A}")
    assert (own, LAST_RESORT in further, LAST_RESORT in last) == ("sans-serif", False, True)


def test_an_id_keeps_its_vowel_signs():
    assert as_id("वीर योद्धा!") == "वीर-योद्धा"
