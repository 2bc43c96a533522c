"""The bots' speed in this checkout, as a share of their speed in an earlier commit.

    python -m benchmarks.earlier COMMIT

Each version runs in a process of its own, on its own bundled scenarios. They take turns, and each
figure is a median.
"""

import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
SCENARIOS = ("clearing", "ford", "old-keep", "ruins", "frost-gate")
MATCHES = {"random": 300, "greedy": 600}
REPEATS = 41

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


def compare(earlier: Path | str) -> None:
    with started_in(earlier) as old, started_in(ROOT) as new:
        for bots in MATCHES:
            for name in SCENARIOS:
                orders = [(old, new), (new, old)] * (1 + REPEATS // 2)
                rounds = [{each: rate(each, name, bots) for each in order} for order in orders]
                ratios = [each[new] / each[old] for each in rounds[1:]]  # the first may compile
                low, _, high = quantiles(ratios)
                print(f"{bots} on {name}: {median(ratios):.3f} (quartiles {low:.3f} to {high:.3f})")


if __name__ == "__main__":
    archive = subprocess.check_output(["git", "archive", sys.argv[1]], cwd=ROOT)
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder)
        compare(folder)
