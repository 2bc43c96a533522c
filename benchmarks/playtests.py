"""How often `studies.playtests` names the band that really played, on matches saved from bots.

Each band plays 20 matches against `greedy`, as if it were a person, on each team of each design.
"""

import sys
import tempfile
from pathlib import Path
from time import perf_counter

import pandas as pd

import battleforge as bf
from battleforge.analysis.playtests.likeness import CANNOT_TELL
from battleforge.core.bot_names import BANDS
from battleforge.core.protocols import Setup, with_setup

DESIGNS = ("ford", "shrine", "ambush")
MATCHES = 20
ANSWERS = ("named alone", "among two or three", CANNOT_TELL, "wrong")


def scored(answer: str, band: str) -> str:
    named = answer.replace(",", "").split()
    if answer == CANNOT_TELL:
        return answer
    if band not in named or "than" in named:
        return "wrong"
    return ANSWERS[len(named) > 1]


def trial(name: str, side: int, band: str, seed: int) -> list[dict[str, object]]:
    design = bf.load(name)
    team, rival = design.team_ids[side], design.team_ids[1 - side]
    # Another training than the study's own, which would know its habits exactly.
    training = bf.train(design, seed=1, progress=False)
    bot = {"trained": training, "expert": training.expert()}.get(band, band)
    results = bf.simulate(design, MATCHES, seed, {team: bot}, progress=False)
    with tempfile.TemporaryDirectory() as folder:
        for at in range(MATCHES):
            match = with_setup(results.replay(at), Setup(bots={rival: "greedy"}))
            bf.save(match, Path(folder, f"{at}.json"))
        bf.train(design, progress=False)
        began = perf_counter()
        table = bf.studies.playtests(design, folder, seed=seed, progress=False)
        seconds = perf_counter() - began
    answers = [("one match", each) for each in table.matches[f"played_like.{team}"]]
    answers.append((f"{MATCHES} matches", table.sides["played_like"].iloc[0]))
    print(f"{name}, {band} as {team}: {answers[-1][1]} ({seconds:.0f} s)", file=sys.stderr)
    return [
        {"from": size, "band": band, "answer": scored(answer, band), "seconds": seconds}
        for size, answer in answers
    ]


if __name__ == "__main__":
    cases = [(name, side, band) for name in DESIGNS for side in (0, 1) for band in BANDS]
    rows = pd.DataFrame(row for at, case in enumerate(cases) for row in trial(*case, seed=at))
    counts = pd.crosstab([rows["from"], rows["band"]], rows["answer"])
    print(counts.reindex(columns=ANSWERS, fill_value=0).to_string())
    seconds = rows["seconds"]
    print(f"A study takes {seconds.min():.0f} to {seconds.max():.0f} s, once the bots are trained.")
