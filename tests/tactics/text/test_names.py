"""What units are called."""

import pytest

import battleforge as bf
from battleforge.tactics.picture.labels import name_labels
from battleforge.tactics.text.names import called, unit_names
from tests.support import arena, unit


def design(red, blue):
    """Each unit is an id, or `id:archetype`."""

    def team(text, y):
        keys = ((f"{each}:scout").split(":")[:2] for each in text.split())
        return [unit(*key, x, y) for x, key in enumerate(keys)]

    return arena(team(red, 0), team(blue, 1))


@pytest.mark.parametrize(
    ("red", "blue", "names", "labels"),
    [
        ("r1:striker", "b1", "Striker, Scout", "Str Sco"),
        ("r1 r7", "b1", "Red Scout 1, Red Scout 2, Blue Scout", "Sc1 Sc2 Sco"),
        ("heir Roland", "old_king Bo", "Heir, Roland, Old king, Bo", "Hei Rol Old Bo"),
        (
            "a 7",
            "blue1:striker b2a:support",
            "Scout 1, Scout 2, Striker, Support",
            "Sc1 Sc2 Str Sup",
        ),
        ("guard-2 guard-5", "captain-1", "Guard 2, Guard 5, Captain", "Gu2 Gu5 Cap"),
        ("scout r2", "red", "Scout 1, Scout 2, Red", "Sc1 Sc2 Red"),
        ("marshal marksman", "騎士", "Marshal, Marksman, 騎士", "Mas Mak 騎士"),
        ("r1 red_scout", "b1", "Red Scout, Red scout, Blue Scout", "Sco Red Sco"),
        ("r1 Red_Scout", "b1", "Red Scout (r1), Red Scout (Red_Scout), Blue Scout", None),
    ],
)
def test_a_name_has_a_team_or_a_number_only_where_it_needs_one(red, blue, names, labels):
    scenario = design(red, blue)
    assert ", ".join(called(scenario).values()) == names
    found = [*unit_names(scenario).values()]
    assert labels is None or " ".join(map(name_labels(*found).get, found)) == labels


def test_python_still_speaks_of_ids_after_a_board_has_shown_the_match(ford):
    board = bf.play(ford, first="wardens")
    board._session.click((5, 1))
    board._session.click((4, 1))
    assert board.match.log == ("w2 moves from 5,1 to 4,1.",)
    with pytest.raises(bf.IllegalActionError, match="r1 is in team raiders"):
        board.match.apply("move r1 0,0")
