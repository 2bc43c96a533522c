"""The first waits and the bots' speed in this checkout, against those of an earlier commit.

    python -m benchmarks.earlier COMMIT

Each version runs in processes of its own, on its own bundled scenarios. They take turns, and each
figure is a median.
"""

import subprocess
import sys
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from benchmarks.waits import ROOT, first_result, process_seconds

SCENARIOS = ("clearing", "ford", "old-keep", "ruins", "frost-gate")
MATCHES = {"random": 300, "greedy": 600}
REPEATS = 11
COMPILES = 3
PROCESS_PAIRS = 7  # two processes of the same code can differ by 4% for as long as they run

# For each line that it reads, it prints the actions played in a second of processor time.
WORKER = """
import sys, time
import battleforge as bf

for line in sys.stdin:
    name, bots, n = line.split()
    design, began = bf.load(name), time.process_time()
    matches = bf.simulate(design, int(n), 1, bots, threads=1, progress=False).matches
    print(matches["actions"].sum() / (time.process_time() - began), flush=True)
"""


def started_in(checkout: Path | str) -> "subprocess.Popen[str]":
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", WORKER], cwd=checkout, text=True, **pipes)


def rate(worker: "subprocess.Popen[str]", name: str, bots: str) -> float:
    print(name, bots, MATCHES[bots], file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def ratios(earlier: Path | str) -> Iterator[tuple[str, float]]:
    with started_in(earlier) as old, started_in(ROOT) as new:
        for bots, name in product(MATCHES, SCENARIOS):
            orders = [(old, new), (new, old)] * (1 + REPEATS // 2)
            rounds = [{each: rate(each, name, bots) for each in order} for order in orders]
            for each in rounds[1:]:  # the first may compile
                yield f"{bots} on {name}", each[new] / each[old]


def first_waits(earlier: Path) -> None:
    def both(cache: str) -> list[float]:
        return [process_seconds(first_result(), cache, each) for each in (earlier, ROOT)]

    with TemporaryDirectory() as folder:
        cold = [both(f"{folder}/{number}") for number in range(COMPILES)]
        warm = [both(f"{folder}/0") for _ in range(REPEATS)]
    for label, pairs in (("With the compile", cold), ("In a later process", warm)):
        old, new = map(median, zip(*pairs, strict=True))
        ratio = median(new / old for old, new in pairs)
        print(f"{label}: {new:.2f} s against {old:.2f} s, or {ratio:.2f} of it")


def compare(earlier: Path | str) -> None:
    found = defaultdict(list)
    for _ in range(PROCESS_PAIRS):
        for case, ratio in ratios(earlier):
            found[case].append(ratio)
    for case, values in found.items():
        low, middle, high = quantiles(values)
        print(f"{case}: {middle:.3f} (quartiles {low:.3f} to {high:.3f})")


@contextmanager
def exported(commit: str) -> Iterator[Path]:
    """A folder with that commit's files. A folder that already has them saves a compile."""
    if Path(commit, "battleforge").is_dir():
        yield Path(commit).resolve()
        return
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder)
        yield Path(folder)


if __name__ == "__main__":
    with exported(sys.argv[1]) as earlier:
        first_waits(earlier)
        compare(earlier)
