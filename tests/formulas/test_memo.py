import numpy as np

from battleforge.compiler.kernels import entry_point
from battleforge.formulas.machine import memo


@entry_point
def noted(read_by, question, reads):
    memo.note_reads(read_by, question, reads)
    return memo.reads_of(read_by, question)


def test_questions_that_fall_on_one_place_keep_their_own_reads():
    """Or one would be keyed by cells that working it out changes, and never be found again."""
    read_by = np.zeros(8, memo.READ_BY)
    steps = [(1, 0b001), (9, 0b010), (1, 0b100), (9, 0)]
    assert [noted(read_by, *step) for step in steps] == [0b001, 0b010, 0b101, 0b010]
