"""Who is favoured in a scenario, and whether it pays to begin."""

from battleforge.analysis.overview import number_text
from battleforge.analysis.results import Results
from battleforge.analysis.statistics import estimate
from battleforge.reports.findings import undecided_findings

SLIGHT_LEAD = 0.05
DECISIVE_START = 0.8


def findings(results: Results) -> list[str]:
    summary, matches = results.summary(), results.matches
    one, other = results.design.team_ids

    def text(metric: str) -> str:
        return number_text(metric, summary["value"][metric])

    decided = matches["winner"].dropna()
    draws = undecided_findings(summary)
    if mutual := (matches["reason"] == "mutual_defeat").mean():
        share = number_text("undecided", mutual)
        draws = [f"{text('undecided')} of matches end undecided; in {share} both teams fall."]
    if decided.empty:
        return draws if mutual else ["No match was decided before the round limit."]
    lead = estimate(decided == one)
    if lead.low > 0.5 or lead.high < 0.5:
        ahead, behind = (one, other) if lead.value > 0.5 else (other, one)
        degree = "slightly favoured" if abs(lead.value - 0.5) < SLIGHT_LEAD else "favoured"
        sentences = [
            f"Team {ahead} is {degree}: it wins {text(f'win_share.{ahead}')} of matches, "
            f"and team {behind} {text(f'win_share.{behind}')}."
        ]
    else:
        sentences = [
            f"Neither team is clearly favoured: {one} wins {text(f'win_share.{one}')} of "
            f"matches, and {other} {text(f'win_share.{other}')}."
        ]
    if matches["first"].nunique() > 1:
        _, low, high = summary.loc["first_mover_share"].to_numpy()
        if low > 0.5 or high < 0.5:
            sentences.append(
                f"Going first is {'an advantage' if low > 0.5 else 'a handicap'}: the team that "
                f"begins wins {text('first_mover_share')} of the decided matches."
            )
        if low > DECISIVE_START or high < 1 - DECISIVE_START:
            sentences[-1] += " The coin toss all but settles it, however even the totals look."
    return [*sentences, *draws, f"A match lasts {text('rounds')} rounds on average."]
