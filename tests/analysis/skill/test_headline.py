"""The headline, from made-up matches, so that no bot's strength bears on it."""

import numpy as np
import pandas as pd
import pytest

from battleforge.analysis.engines.engine import named
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.skill.headline import headline
from battleforge.analysis.statistics.intervals import shared_outcomes

BANDS = ("novice", "greedy", "trained", "expert")


def played(design, wins=0.5, n=2_000, undecided=0.0, start=0.0):
    """The first team `wins` that share of the decided matches, and `start` more if it begins."""
    teams, first = design.team_ids, np.arange(n) % 2
    place, decided = (np.arange(n) // 2 + 0.5) / (n / 2), 1 - undecided
    winner = np.where(place < decided * (wins + start * (1 - 2 * first)), 0, 1)
    winner[place >= decided] = -1
    matches = pd.DataFrame(
        {"first": named(first, teams), "winner": named(winner, teams), "rounds": 1}
    )
    began = pd.Series(first == winner)[winner >= 0]
    players = teams if design.starters and hasattr(design, "teams") else teams[:1]
    outcomes = shared_outcomes(matches) | {"first_mover_share": began}
    return Sample(design, dict.fromkeys(players, "bot"), matches, outcomes)


def told(design, *runs, bands=BANDS):
    options = (run if isinstance(run, dict) else {"wins": run} for run in runs)
    return headline({b: played(design, **each) for b, each in zip(bands, options, strict=True)})


STARTER, STALLED = {"start": 0.41}, {"undecided": 0.8}


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ((0.5, 0.52, 0.48, 0.5), "Even at every level of skill."),
        (
            (0.3, 0.53, 0.91, 0.88),
            "Even for casual players; the wardens win 9 in 10 once both sides know the map.",
        ),
        (
            (0.5, 0.3, 0.1, 0.2),
            "The raiders win 7 in 10 among casual players, and 8 or 9 in 10 once both sides know "
            "the map.",
        ),
        ((0.97, 0.99, 1, 1), "The wardens win nearly all matches at every level of skill."),
        (
            (0.2, 0.5, 0.3, 0.5),
            "Even for casual and expert players; the raiders win 7 in 10 among trained players.",
        ),
        ([0.57] * 4, "The wardens win 6 in 10 at every level of skill."),  # as a finding would say
        ([STARTER] * 4, "Whoever begins wins 9 in 10 at every level of skill."),
        (
            ({"start": -0.3}, {"start": -0.3}, 0.5, 0.5),
            "Whoever goes second wins 8 in 10 among novice and casual players; it is even once "
            "both sides know the map.",
        ),
        (
            (0.5, 0.5, STALLED, STALLED),
            "Even for novice and casual players; 8 in 10 matches end undecided once both sides "
            "know the map.",
        ),
        (
            [{"wins": 0.8, "undecided": 0.3}] * 4,
            "The wardens win 8 in 10 decided matches at every level of skill.",
        ),
    ],
)
def test_it_says_who_wins_and_for_which_players(ford, runs, expected):
    assert told(ford, *runs) == expected


def test_it_claims_nothing_for_a_band_whose_interval_is_too_wide(ford):
    few = {"wins": 0.55, "n": 20}
    assert told(ford, 0.5, 0.5, 0.5, few) == "Even for novice, casual and trained players."
    assert told(ford, 0.9, 0.9, 0.9, few).endswith("no side is clearly ahead among expert players.")
    assert told(ford, *[few] * 4).startswith("There are too few matches to tell")
    assert "win at least 8 in 10 once" in told(ford, 0.5, 0.5, 0.99, 0.86)
    assert " win at least 6 in 10 " in told(ford, *[{"wins": 0.9, "n": 20}] * 4)


def test_a_team_whose_name_is_no_plural_is_called_a_team(clearing):
    assert told(clearing, *[0.2] * 4) == "Team blue wins 8 in 10 at every level of skill."


def test_one_player_is_told_how_hard_it_is(ford, jaw_worm):
    level = ford.tweak({"teams.wardens.behaviour": "rush"})
    assert told(level, 0.98, 0.3, 0.1, 0.02) == (
        "Novice players win hardly any matches, casual players 7 in 10, and trained and expert "
        "players at least 8 in 10."
    )
    assert told(level, *[0.3] * 4) == "Players win 7 in 10 at every level of skill."
    few = {"wins": 0.4, "n": 20}
    assert told(level, 0.3, 0.3, 0.3, few) == "Novice, casual and trained players win 7 in 10."
    assert told(jaw_worm, 0.2, 0.7, 0.8, bands=("random", "greedy", "search")) == (
        "Random players win 2 in 10, and casual and careful players 7 or 8 in 10."
    )
