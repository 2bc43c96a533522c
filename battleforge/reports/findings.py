"""What a run says about balance, in plain sentences, and only where its intervals support it."""

import pandas as pd

from battleforge.analysis.overview import estimate_text, number_text
from battleforge.analysis.results import Results
from battleforge.core.targets import verdict

NOTABLY_UNDECIDED = 0.05


def undecided_findings(summary: pd.DataFrame) -> list[str]:
    share, low, _ = summary.loc["undecided"].to_numpy()
    if low <= NOTABLY_UNDECIDED:
        return []
    return [f"{number_text('undecided', share)} of matches reach the round limit undecided."]


def target_table(results: Results) -> pd.DataFrame:
    summary, rows = results.summary(), []
    for metric, target in results.design.targets.items():
        value, low, high = summary.loc[metric].to_numpy()
        wanted = " to ".join(number_text(metric, end) for end in target)
        rows.append(
            (metric, wanted, estimate_text(metric, value, low, high), verdict(target, low, high))
        )
    return pd.DataFrame(rows, columns=["metric", "target", "measured", "verdict"])
