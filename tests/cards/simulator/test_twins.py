"""The compiled rules against the Python ones, after every action of generated designs."""

import os
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import battleforge as bf
from battleforge.cards.model.run import Gift
from battleforge.cards.rules.match import Tally
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.packing import notation
from battleforge.cards.simulator.players import VERSIONS, Players
from tests.cards.generated import any_encounter, any_run
from tests.cards.support import KILN, KILN_RUN

DESIGNS = int(os.environ.get("BATTLEFORGE_CARD_DESIGNS", "120"))
MOST_ACTIONS = 60
PILES = ("hand", "draw_pile", "discard_pile", "exhaust_pile")


def compiled_state(players, seed, actions):
    """After so many of the random bot's, with those and the ones that it has next."""
    simulator, ids = players.simulator, players.simulator.encoding.card_ids
    trace = np.zeros(actions, np.int64)
    batch = simulator.batch(np.array([seed]))._replace(trace=trace, most_actions=actions)
    simulator.play(players.player("random"), batch)
    bot, _ = simulator._idle.get()
    simulator._idle.put((bot, _))
    game, status = bot.game, bot.game.status[0]
    numbers = simulator.encoding.columns
    numbers = {
        key: at for at, key in enumerate(numbers) if not key.startswith(("its", "id", "clan"))
    }
    state = {
        "fighters": [
            {key: int(row[at]) for key, at in numbers.items()}
            for row in game.cells[: status["fighters"]]
        ],
        **{pile: tuple(np.repeat(ids, game.counts[at, :-1])) for at, pile in enumerate(PILES)},
        "on_top": tuple(ids[card] for card in game.on_top[: status["on_top"]]),
        **{key: status[key] for key in ("energy", "round", "played", "drawn", "rolled")},
        "tally": Tally(*(status[key] for key in Tally._fields)),
        "winner": [*KILN.team_ids, None][status["winner"]],
        "reason": [*codes.REASONS, None][status["reason"]],
    }
    taken = [notation(each, ids) for each in trace[: batch.results["actions"][0]].tolist()]
    return state, taken, bot.actions.tolist()


def python_state(fight, like):
    return {
        "fighters": [{key: each[key] for key in like["fighters"][0]} for each in fight._fighters],
        **{key: getattr(fight, key) for key in like if hasattr(fight, key)},
        "rolled": fight._rolled,
        "tally": fight._tally,
    }


def check_every_action(design, seed):
    players, fight = Players(design), design.start(seed=seed)
    ids = players.simulator.encoding.card_ids
    for count in range(MOST_ACTIONS):
        state, taken, listed = compiled_state(players, seed, count)
        fight = fight.apply(taken[-1]) if count else fight
        assert state == python_state(fight, state), (seed, taken)
        if fight.is_over:
            break
        legal = [*map(str, fight.legal_actions())]
        ending = [] if not fight.choice else ["end"]  # it is listed last, but never taken
        assert [notation(each, ids) for each in listed[: len(legal + ending)]] == legal + ending
    return fight


def test_twins_agree_after_every_action_and_every_ending_is_reached():
    seen = Counter()
    for seed in range(DESIGNS):
        design = any_encounter(seed)
        assert design.validate() == []
        fight = check_every_action(design, seed)
        seen.update([fight.winner, fight.reason, *(action.kind for action in fight.history)])
    assert {*seen} >= {"hero", "enemy", "defeated", "round_limit", "play", "pick", "end"}


def test_twins_agree_on_the_kiln():
    deck = dict.fromkeys(KILN.cards, 1)
    design = KILN.tweak({"heroes.stoker.deck": deck, "heroes.stoker.relics": [*KILN.relics]})
    for seed in range(6):
        check_every_action(design, seed)


def following(results):
    """A bot that is a function, and makes the same choices."""
    histories = iter([results.replay(at).history for at in range(len(results.matches))])
    actions = (action for history in histories for action in history)
    return lambda match, rng: next(actions)


def check_tables(design, bot, n):
    results = bf.simulate(design, n, 1, bot, threads=1)
    again = bf.simulate(design, n, 1, following(results))
    pd.testing.assert_frame_equal(results.matches, again.matches)
    for name, table in results._engine.details().items():
        pd.testing.assert_frame_equal(table, again._engine.details()[name])
    return results


def test_twins_agree_on_whole_runs():
    endings, verbs = set(), set()
    for seed in range(DESIGNS // 4):
        design = any_run(seed)
        assert design.validate() == []
        results = check_tables(design, ("random", "novice")[seed % 2], 2)
        endings |= {*results.matches["reason"]}
        verbs |= {action.kind for action in results.replay(0).history}
    assert endings >= {"defeated", "round_limit", "finished"}
    assert verbs == {*codes.VERBS}


@pytest.mark.parametrize(
    "gift", [Gift(1, ()), Gift(2, ("ram", "ram")), Gift(1, None, ("apron",)), Gift(5, None, ())]
)
def test_twins_agree_on_gifts(gift):
    check_tables(KILN_RUN._with_gift(gift), "greedy", 1)


@pytest.mark.parametrize("bot", [name for name in VERSIONS if name not in ("random", "novice")])
def test_every_bot_plays_legally_and_replays(bot, few_trials):
    for seed in range(DESIGNS // 30):
        for design in (any_encounter(seed), any_run(seed)):
            chosen = {"search": "search:10"}.get(bot, bot)
            if bot in ("trained", "expert"):
                chosen = bf.train(design, effort=0.002)
            check_tables(design, chosen.expert(10) if bot == "expert" else chosen, 1)
