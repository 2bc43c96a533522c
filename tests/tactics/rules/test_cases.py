"""Playthroughs and move counts from an independent implementation of the rules."""

import json

import pytest

import battleforge as bf
from tests.support import FIXTURES

CASES = FIXTURES / "cases"


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.txt")))
def test_playthrough(name):
    lines = (CASES / f"{name}.txt").read_text().splitlines()
    facts = dict(line.split() for line in lines if "|" not in line)
    match = bf.load(FIXTURES / f"{facts['scenario']}.toml").start(
        facts["first"], int(facts["seed"])
    )
    for line in (line for line in lines if "|" in line):
        count, action, changes = (part.strip() for part in line.split("|"))
        legal = [str(each) for each in match.legal_actions()]
        assert len(legal) == int(count), line
        assert action in legal
        before, match = match, match.apply(action)
        changed = {
            f"{new.id}={new.health}"
            for old, new in zip(before.units, match.units, strict=True)
            if new.health != old.health
        }
        assert changed == set(changes.split()), line
    assert match.is_over
    assert (match.winner, match.round) == (facts["winner"], int(facts["round"]))


def sequences(match, length):
    actions = match.legal_actions()
    if length == 1:
        return len(actions)
    return sum(sequences(match.apply(action), length - 1) for action in actions)


@pytest.mark.parametrize(("name", "longest"), [("clearing", 3), ("ford", 3), ("ruins", 2)])
def test_move_counts(name, longest):
    expected = json.loads((CASES / "move-counts.json").read_text())[name]
    match = bf.load(FIXTURES / f"{name}.toml").start()
    assert [sequences(match, length) for length in range(1, longest + 1)] == expected[:longest]
