"""How well each bot builds, in the bundled dungeon and in generated ones."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from statistics import fmean
from time import process_time

import pandas as pd

import battleforge as bf
from battleforge.raid.dungeon import Dungeon

HELD_OUT_SEED = 2  # the bots' steps were chosen on the dungeons of seed 1
DUNGEONS = 24
MATCHES = {"novice": 200, "greedy": 200, "search": 40, "trained": 200}
METRICS = ["win_share.dungeon", "raids_repelled", "gold"]
CLEAR_GAP = 0.05  # of the raids


def generated(seed: int) -> Iterator[Dungeon]:
    """The parties grow about as fast as the rewards buy defense. No bot has a say in that."""
    rng, starter = Random(seed), bf.load("starter-dungeon")

    def entry(most: int) -> dict[str, int]:
        defense = rng.randint(1, most)
        return {"cost": round(rng.uniform(20, 40) * defense**1.15), "defense": defense}

    while True:
        reward, cycles = rng.randrange(200, 501, 50), rng.randint(8, 14)
        price = rng.randint(120, 350)
        changes: dict[str, object] = {
            "cycles": cycles,
            "max_rooms": rng.randint(6, 10),
            "economy.starter_gold": rng.randrange(300, 801, 50),
            "economy.base_reward": reward,
            "economy.loss_fraction": rng.choice([0.1, 0.25, 0.5]),
            "economy.refund_fraction": rng.choice([0.25, 0.5, 0.75]),
            "party.base_strength": rng.randint(4, 12),
            "party.increment": round(reward / 40 * rng.uniform(0.75, 1.2)),
            "party.spread": rng.randint(1, 8),
            "fittings.strongbox.cost": price,
            "fittings.strongbox.reward": round(price * rng.uniform(0.1, 0.4)),
        }
        for path, most in (
            *[("rooms.hall", 2), ("rooms.guardroom", 6), ("fittings.banner", 3)],
            *[("monsters.goblin", 5), ("monsters.troll", 16), ("traps.spikes", 6)],
        ):
            changes |= {f"{path}.{key}": value for key, value in entry(most).items()}
        for number in range(rng.randint(0, 4)):
            changes[f"{rng.choice(['monsters', 'traps'])}.extra{number}"] = entry(14)
        yield starter.tweak(changes)


def measured(dungeon: Dungeon) -> tuple[pd.DataFrame, float]:
    """Each bot's metrics, on seeds that training did not use, and the seconds that it took."""
    started = process_time()
    bf.train(dungeon, threads=1, progress=False)
    seconds = process_time() - started
    values = {
        bot: bf.simulate(dungeon, n, 1, bot, progress=False).summary()["value"][METRICS]
        for bot, n in MATCHES.items()
    }
    table = pd.DataFrame(values).T
    return table.assign(share_repelled=table["raids_repelled"] / dungeon.cycles), seconds


def main() -> None:
    starter = bf.load("starter-dungeon")
    for changes in ({}, {"party.increment": 8}, {"cycles": 15}):
        table, seconds = measured(starter.tweak(changes))
        print(f"starter-dungeon {changes}, trained in {seconds:.1f} s\n{table.round(3)}")
    tables, times = zip(*map(measured, islice(generated(HELD_OUT_SEED), DUNGEONS)), strict=True)
    print(f"{DUNGEONS} generated, trained in {fmean(times):.1f} s, and at most {max(times):.1f} s")
    print((sum(tables) / DUNGEONS).round(3))
    for rival in ("greedy", "search"):
        for metric in ("win_share.dungeon", "share_repelled"):
            gaps = pd.Series([table[metric]["trained"] - table[metric][rival] for table in tables])
            print(
                f"{metric}, trained less {rival}: from {gaps.min():+.2f} to {gaps.max():+.2f}; "
                f"ahead in {(gaps > CLEAR_GAP).sum()}, behind in {(gaps < -CLEAR_GAP).sum()}"
            )


if __name__ == "__main__":
    main()
