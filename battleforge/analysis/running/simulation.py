"""`simulate`: many matches of one design."""

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Run
from battleforge.analysis.results.results import Results
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.scheduler import play_one
from battleforge.analysis.statistics.intervals import matches_for
from battleforge.core.arguments import whole_number
from battleforge.core.dice import checked_seed
from battleforge.core.errors import UsageError
from battleforge.core.model.file_model import is_number
from battleforge.core.protocols import Bots, Design
from battleforge.core.text.words import shown

DEFAULT_MATCHES = 2_000
MAX_MATCHES = 50_000_000
MAX_THREADS = 1_024
FINEST_PRECISION, COARSEST_PRECISION = 0.0002, 0.25


def simulate(
    design: Design,
    n: int | None = None,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    precision: float | None = None,
    threads: int | None = None,
    executor: Workers | None = None,
    units: bool = True,
    progress: bool = True,
) -> Results:
    """Let bots play `n` matches of a design. The same `seed` always gives the same results.

    `n` is 2,000 by default. In its place, `precision=0.01` plays enough matches to know each win
    share to within a point either way.

    `bots` is `"novice"`, `"greedy"`, `"trained"` (it first learns this design), `"expert"` (the
    strongest, and far slower), `"search"`, `"random"`, what `train` returns, a
    function `(match, rng) -> action`, or a dict of these by team. The teams take turns to begin,
    unless the design fixes who does. The built-in bots of tactics and cards run on `threads` cores,
    by default all; all else runs on one. With an `executor`, from `concurrent.futures` or a Dask
    `Client`, its workers play instead. `units=False` leaves out the table of units, cards or raids,
    which saves most of the memory, and `progress=False` hides the progress bar.
    """
    run = Run(_match_count(n, precision), checked_seed(seed), bots, bool(units))
    doing = "Simulating" if progress else ""
    engine = play_one(design, run, executor, doing, checked_threads(threads))
    return Results(design, run, engine)


def checked_threads(threads: object) -> int | None:
    return None if threads is None else whole_number("threads", threads, 1, MAX_THREADS)


def checked_matches(n: object) -> int:
    return whole_number("n", n, 1, MAX_MATCHES)


def _match_count(n: int | None, precision: float | None) -> int:
    if precision is None:
        return checked_matches(DEFAULT_MATCHES if n is None else n)
    return matches_for(checked_precision(precision, n))


def checked_precision(precision: float, n: int | None) -> float:
    if n is not None:
        raise UsageError("Give n or precision, not both: precision picks the number of matches.")
    if not (is_number(precision) and FINEST_PRECISION <= precision <= COARSEST_PRECISION):
        raise UsageError(
            f"precision must be a share from {FINEST_PRECISION} to {COARSEST_PRECISION}, not "
            f"{shown(precision)}. For one point either way, write 0.01."
        )
    return float(precision)
