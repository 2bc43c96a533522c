import pickle
import subprocess
import sys

import pytest

import battleforge as bf

DESIGN = "it.validate(), it.warnings(), it._picture(), it.start()"
MATCH = "it.apply(it.legal_actions()[0]).log, it._picture()"


@pytest.mark.parametrize(
    ("name", "is_started", "calls"),
    [
        ("jaw-worm", False, f"{DESIGN}, it.tweak({{'max_rounds': 1}}).solve()"),
        ("jaw-worm", True, MATCH),
        ("starter-dungeon", False, f"{DESIGN}, it._replay_figures(it.start())"),
        ("starter-dungeon", True, f"{MATCH}, it.apply('start').advance(100)"),
        (
            "borderlands",
            False,
            "it.validate(), it.warnings(), it.new_list('A', 9), it._repr_html_()",
        ),
        ("border-watch", False, "it.cost(), it.validate(), it.warnings(), it.roster().text"),
    ],
)
def test_supplied_methods_work_after_unpickling_in_a_fresh_process(name, is_started, calls):
    it = bf.load(name).start() if is_started else bf.load(name)
    script = f"import pickle, sys; it = pickle.load(sys.stdin.buffer); print(ascii(({calls})))"
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(it))
    assert printed.decode().strip() == ascii(eval(calls))
