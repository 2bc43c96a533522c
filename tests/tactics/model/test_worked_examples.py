from pathlib import Path

import pytest

import battleforge as bf
from battleforge.analysis.parameters.parameters import parameters_of
from tests.support import own_battle

CHECK = {"attacker": "pikeman", "defender": "nobody", "damage": [7, 9], "hit": 0.5, "dealt": 7}


def test_checks_are_no_part_of_play_or_of_the_fingerprint() -> None:
    battle = own_battle("marches")
    checked = battle.tweak({"checks": [CHECK]})
    assert "checks" not in battle.catalog.to_data()
    assert checked.validate() == []
    for one, other in ((battle, checked), (battle.catalog, checked.catalog)):
        assert parameters_of(one).fingerprint() == parameters_of(other).fingerprint()
        assert parameters_of(one).tree == parameters_of(other).tree


def test_checks_are_saved_as_they_were_given(tmp_path: Path) -> None:
    catalog = own_battle("marches").catalog.tweak({"checks.0": CHECK})
    bf.save(catalog, tmp_path / "mine.toml")
    assert bf.load(tmp_path / "mine.toml").to_data()["checks"] == [CHECK]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"hit": "35%"}, "checks.0.hit: expected a number.*as 0.35"),
        ({"damage": 2.5}, r"checks.0.damage: expected a whole number or \[least, most\]"),
        ({"damage": [1, 2, 3]}, r"\[least, most\]"),
        ({"damge": 2}, "Did you mean 'damage'"),
    ],
)
def test_a_misshapen_check_is_explained(keys: dict[str, object], message: str) -> None:
    with pytest.raises(bf.FileFormatError, match=message):
        own_battle("marches").catalog.tweak({"checks": [CHECK | keys]})
