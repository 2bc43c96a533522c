"""`python -m battleforge.cli.warm_up` compiles every kernel that is not in the cache yet."""

import os
import subprocess
import sys

import battleforge as bf
from battleforge.files.workspace import BUNDLED

# One for each kernel, with those first that a newcomer needs first.
RUNS = (
    ("ford", "greedy"),
    ("ford", "search:1"),
    ("bridgehead", "greedy"),
    ("jaw-worm", "random"),
    ("ruins", "greedy"),
)
NICENESS = 10  # after the first, so that the page and a designer's own cells come first


def start() -> None:
    """In the background, and silently: whatever goes wrong shows when a kernel is needed."""
    subprocess.Popen(
        [sys.executable, "-m", __spec__.name],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def compile_all() -> None:
    for position, (name, bots) in enumerate(RUNS):
        if position == 1 and hasattr(os, "nice"):
            os.nice(NICENESS)
        bf.simulate(bf.load(BUNDLED / "data" / f"{name}.toml"), 1, bots=bots, progress=False)
    bf.exact.duels(bf.load(BUNDLED / "data" / "armour.toml"))


if __name__ == "__main__":
    compile_all()
