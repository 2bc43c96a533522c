import math

import pytest

from battleforge.core.model.targets import verdict


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.45, 0.55, "met"),
        (0.44, 0.5, "unclear"),
        (0.4, 0.6, "unclear"),
        (0.3, 0.449, "missed"),
        (0.56, 0.7, "missed"),
        (math.nan, math.nan, "unclear"),
    ],
)
def test_verdict(low, high, expected):
    assert verdict((0.45, 0.55), low, high) == expected
