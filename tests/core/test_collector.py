import gc

import pytest

import battleforge as bf


@pytest.mark.parametrize("is_running", [True, False])
def test_the_garbage_collector_is_left_as_it_was_found(is_running):
    (gc.enable if is_running else gc.disable)()
    try:
        assert callable(bf.simulate)
        assert not hasattr(bf, "missing")
        assert gc.isenabled() == is_running
    finally:
        gc.enable()
