import numpy as np

from battleforge.core.dice import bot_seed, match_seed, splitmix64


def test_splitmix64_gives_the_reference_outputs():
    assert [splitmix64(0, index) for index in range(3)] == [
        0xE220A8397B1DCDAF,
        0x6E789E6AA1B965F4,
        0x06C45D188009454F,
    ]


def test_arrays_and_ints_agree():
    indices = np.arange(50, dtype=np.uint64)
    for run_seed in (0, 1, 2**64 - 1):
        seeds = match_seed(run_seed, indices)
        assert seeds.tolist() == [match_seed(run_seed, index) for index in range(50)]
        assert bot_seed(seeds).tolist() == [bot_seed(seed) for seed in seeds.tolist()]


def test_neighbouring_runs_share_no_match_and_seeds_fit_48_bits():
    indices = np.arange(10_000, dtype=np.uint64)
    seeds = np.concatenate([match_seed(run_seed, indices) for run_seed in range(5)])
    assert len(set(seeds.tolist())) == 50_000
    assert 2**47 < seeds.max() < 2**48
