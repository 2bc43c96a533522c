"""No match is played twice for one report, and no chart is drawn twice."""

from collections import Counter

import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import battleforge as bf
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.running.waiting import using_waits
from battleforge.reports.page.blocks import chart


@pytest.mark.parametrize("name", ["ford", "jaw_worm", "dungeon"])
def test_a_run_that_is_carried_on_is_the_longer_run(request, name, played):
    design, runner = request.getfixturevalue(name), StudyRunner(3, "greedy", counts_uses=True)
    runner.play([design], 7, "")
    (joined,) = runner.play([design.tweak({"id": "renamed"})], 20, "")
    assert Counter(played.values()) == {1: 20}
    (whole,) = StudyRunner(3, "greedy", counts_uses=True).play([design], 20, "")
    assert joined.design.id == "renamed"
    assert_frame_equal(joined.matches, whole.matches)
    assert joined.matches.attrs == whole.matches.attrs
    for metric in (*whole.outcomes, *whole.survivors.metrics):
        assert_series_equal(joined.outcome(metric), whole.outcome(metric))
    if name == "ford":
        assert_frame_equal(joined.usage, whole.usage)


@pytest.mark.usefixtures("undrawn", "brief_training")
@pytest.mark.parametrize("bots", ["trained", {"wardens": "greedy"}])
def test_a_list_with_a_level_and_a_design_twice_over(ford, bots, played):
    short, level = (each.tweak({"max_rounds": 2}) for each in (ford, bf.load("ogre-den")))
    designs = [short, short] if isinstance(bots, dict) else [level, short]
    bf.report(designs, 4, bots=bots)
    assert set(played.values()) == {1}


@pytest.mark.usefixtures("undrawn")
def test_a_dungeon_that_holds_out_plays_only_longer_campaigns_for_that(dungeon, played):
    assert "The long run" in bf.report(dungeon.tweak({"cycles": 1}), 4).html
    assert set(played.values()) == {1}


def test_a_chart_is_drawn_once_while_matches_are_played_and_keeps_its_error(ford):
    drawn = []

    def draw(title, ax):
        drawn.append(title)
        ax.set_title(title.upper())
        return ax

    with using_waits():
        good, bad = (chart(draw, title, size=(3, 2)) for title in ("wins", None))
        assert not drawn
        bf.train(ford.tweak({"max_rounds": 7}), seed=25, effort=0.001)
    assert drawn == ["wins", None]
    assert (good.image.alt, len(drawn)) == ("WINS", 2)
    with pytest.raises(AttributeError):
        _ = bad.image
