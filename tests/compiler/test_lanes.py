import numba
import numpy as np

from battleforge.compiler.jit import compiling, inlined
from battleforge.compiler.lanes import WIDTH, block


def test_every_comparison_serves_a_block_as_it_does_a_tile():
    def compared(a, b):
        either = 64.0 * ((a < b) | (a == 0)) + 128.0 * ((a > b) & (b > 0))
        by_order = 1.0 * (a < b) + 2.0 * (a <= b) + 4.0 * (a > b) + 8.0 * (a >= b)
        is_odd = a == 1
        is_odd |= b == 1
        is_odd &= a != b
        either *= 1.0 + is_odd
        either /= 2.0
        return either + by_order + 16.0 * (a == b) + 32.0 * (a != b)

    formula = inlined(compared)

    def fill(left, right, found):
        found[block(0)] = formula(left[block(0)], right[block(0)])

    left, right, found = np.random.default_rng(1).integers(0, 3, (3, WIDTH)).astype(np.float32)
    with compiling():
        numba.njit(fill)(left, right, found)
    assert found.tolist() == compared(left, right).tolist()
