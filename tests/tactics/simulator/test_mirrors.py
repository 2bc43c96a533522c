"""A mirrored design gives mirrored results, on every grid."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from battleforge.core.dice import match_seed
from battleforge.tactics.simulator.runner import Simulator
from tests.support import ability, arena, effect, scouts_with, unit

ROWS = ("..f...#..", ".#..r....", "....~~.f.", "f.#......", "...f..#..", ".r....~..", "....#...f")
WIDTH, HEIGHT = len(ROWS[0]), len(ROWS)
KIT = scouts_with(
    blast=ability(
        effect("push", 2, affects="all"), effect("pierce", 1), range=3, radius=1, needs_sight=True
    ),
    hook=ability(effect("pull", 3), target="enemy", range=4, cooldown=1),
)


def left_and_right(x, y):
    return WIDTH - 1 - x, y


def top_and_bottom(x, y):
    return x, HEIGHT - 1 - y


def diagonally(x, y):
    return y, x


# Each grid with the one that the mirror makes of it.
MIRRORS = [
    ("square", "square", left_and_right),
    ("diagonal", "diagonal", top_and_bottom),
    ("diagonal", "diagonal", diagonally),
    ("hex", "hex", left_and_right),
    ("hex_rows", "hex_rows", top_and_bottom),
    ("hex", "hex_rows", diagonally),
]


def battle(grid, mirror=lambda x, y: (x, y)):
    ground = {mirror(x, y): symbol for y, row in enumerate(ROWS) for x, symbol in enumerate(row)}
    width, height = (1 + max(each) for each in zip(*ground, strict=True))
    rows = ["".join(ground[x, y] for x in range(width)) for y in range(height)]
    red = [
        unit("r1", "scout", *mirror(0, 0)),
        unit("r2", "striker", *mirror(0, 2)),
        unit("r3", "defender", *mirror(2, 2)),
    ]
    blue = [
        unit("b1", "scout", *mirror(8, 4)),
        unit("b2", "striker", *mirror(6, 6)),
        unit("b3", "defender", *mirror(7, 3)),
    ]
    hills = [{"score": 9, "tiles": [mirror(4, 3), mirror(5, 0), mirror(3, 5)]}]
    return arena(
        red,
        blue,
        rows,
        **KIT,
        rules__grid=grid,
        movement={"zone_of_control": True, "through_friends": True},
        teams__red__goals=hills,
        teams__blue__goals=hills,
    )


def mirrored(action, mirror):
    tiles = {key: mirror(*getattr(action, key)) for key in ("to", "at") if hasattr(action, key)}
    return replace(action, **tiles)


@pytest.mark.parametrize(("grid", "image_grid", "mirror"), MIRRORS)
def test_by_the_rules(grid, image_grid, mirror):
    match, image, rng = battle(grid).start(), battle(image_grid, mirror).start(), Random(1)
    while not match.is_over and len(match.history) < 150:
        legal = match.legal_actions()
        assert {mirrored(each, mirror) for each in legal} == set(image.legal_actions())
        action = rng.choice(legal)
        match, image = match.apply(action), image.apply(mirrored(action, mirror))
        assert [each._with(at=mirror(*each.at)) for each in match.units] == [*image.units]
    assert (match.winner, match.points) == (image.winner, image.points)


@pytest.mark.parametrize("bot", ["greedy", "behaviour"])
@pytest.mark.parametrize(("grid", "image_grid", "mirror"), MIRRORS)
def test_by_the_bots(grid, image_grid, mirror, bot):
    n = 1_500

    def played(design, seed=1):
        design = design.tweak({f"teams.{team}.behaviour": "rush" for team in design.teams})
        seeds, firsts = (
            match_seed(seed, np.arange(n, dtype=np.uint64)),
            np.arange(n, dtype=np.int8) % 2,
        )
        batch = Simulator(design, [bot, bot]).play_matches(seeds, firsts)
        stood = batch.traffic[0].sum(axis=0) / batch.traffic[0].sum()
        return (batch.status["winner"] == 0).mean(), dict(zip(design.board, stood, strict=True))

    (wins, stood), (its_wins, its_stood) = played(battle(grid)), played(battle(image_grid, mirror))
    assert abs(wins - its_wins) < 4 * np.sqrt(0.5 / n)
    again = played(battle(grid), seed=2)[1]
    luck = sum(abs(share - again[tile]) for tile, share in stood.items())
    assert sum(abs(share - its_stood[mirror(*tile)]) for tile, share in stood.items()) < 2 * luck
