"""Previews of scripts, against what playing them does."""

from collections import Counter
from dataclasses import replace

import pytest

from battleforge.tactics.odds.foresight import foreseen, mean
from battleforge.tactics.rules.actions import Use
from tests.support import ability, arena, effect, scouts_with, unit

USE = Use("r1", "spell", (1, 0))


def script(text, affects="enemies"):
    return {"type": "script", "script": text, "affects": affects}


def match_with(*effects):
    blue = [unit("b1", "scout", 1, 0), unit("b2", "scout", 2, 0)]
    spell = scouts_with(spell=ability(*effects, radius=1))
    return arena([unit("r1", "scout", 0, 0)], blue, **spell).start("red")


@pytest.mark.parametrize(
    ("effects", "is_exact"),
    [
        ([script("damage = d6")], True),
        ([effect("pierce", 2), script("damage = d6"), effect("poison", 1, 2)], True),
        ([script("damage = d4"), effect("pierce", 2)], False),
        ([script("damage = d4"), script("damage = d4")], False),
        ([script("damage = d4\nunit.health -= 1")], False),
        ([script("damage = unit.health - d4", "all")], False),
    ],
)
def test_a_prospect_is_exact_or_says_that_it_is_not(effects, is_exact):
    match = match_with(*effects)
    certain, prospects = foreseen(match, USE)
    ends = [replace(match, seed=seed).apply(USE) for seed in range(150)]
    hurt = {each.id for end in ends for each in end.units if each.health < each.max_health}
    assert {each.unit.id for each in prospects} == hurt
    assert not any(each.is_damage for each in certain)
    for prospect in prospects:
        healths = Counter(end.unit(prospect.unit.id).health for end in ends)
        assert prospect.is_exact == is_exact
        assert healths.keys() == prospect.health.keys()
        assert mean(prospect.health) == pytest.approx(mean(healths) / len(ends), abs=0.4)


def test_a_script_without_dice_is_certain():
    certain, prospects = foreseen(match_with(script("damage = distance")), USE)
    assert ([each.amount for each in certain], prospects) == ([1, 2], [])
