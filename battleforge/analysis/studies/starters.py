"""What studies say about who begins, which can matter more than any number."""

from collections.abc import Sequence

from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import number_text
from battleforge.analysis.statistics.claims import beyond, region_of
from battleforge.core.protocols import level_player, main_team
from battleforge.core.text.words import listed

DECISIVE_START = beyond(0.5, 0.3)
SETTLES = "begins all but settles the match"


def decisive_start_warning(titles: Sequence[str] = ()) -> str:
    """To follow a target that is met. Among several designs, it names those that it is about."""
    where = f" in {listed(titles)}," * bool(titles)
    return f" But{where} who {SETTLES}, and that is not balance."


DECISIVE_START_WARNING = decisive_start_warning()


def decisive_start_note(sample: Sample) -> str:
    """Nothing for a level, which is not meant to be even."""
    if not sample.has_both_starters or level_player(sample.design):
        return ""
    share = sample.estimate(FIRST_MOVER)
    if region_of(share, DECISIVE_START) is None:
        return ""
    return (
        f"Whoever begins wins {number_text(FIRST_MOVER, share.value)} of the decided matches, so "
        "even totals would not be balance."
    )


def starter_text(sample: Sample) -> str:
    """One team's win share for each starter, if there are two."""
    team = main_team(sample.design)
    metric = f"win_share.{team}"
    shares = [
        f"{number_text(metric, part.estimate(metric).value)} with {first} first"
        for first, part in sample.by_first().items()
    ]
    return f"Team {team} wins {listed(shares)}." if shares else ""
