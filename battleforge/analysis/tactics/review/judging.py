"""The chance of winning after each of a person's turns, and after each band's in its place."""

from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import cast

import numpy as np

from battleforge.analysis.playtests.likeness import JudgedTurn
from battleforge.analysis.playtests.sorting import Group
from battleforge.analysis.running.executors import core_count
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.tactics.players import Players
from battleforge.analysis.tactics.review.chances import Chances, Turn, outcome_of, turns_of
from battleforge.core.dice import match_seed
from battleforge.core.protocols import Bot
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match

# The more turns there are, the less each gets: their number then tells the bands apart.
FEWEST_TRIES, MOST_TRIES = 3, 15  # turns that each band plays from each position
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 16, 200  # after each of those
TRYING_SECONDS, PLAYOUT_SECONDS = 5.0, 15.0  # on one core, for a whole study at effort 1
ACTION_SECONDS = 1e-3  # for all the bands to choose one action, and the Python rules to play it


def judged_turns(
    scenario: Scenario,
    groups: Sequence[Group],
    bands: Mapping[str, Bot],
    runner: StudyRunner,
    effort: float,
) -> list[JudgedTurn]:
    """Without the turns of a match that was past saving, since those can show nothing."""
    chances = Chances(scenario, bands["trained"], np.zeros(1, np.bool_))
    by_file = {
        name: [each for each in turns_of(cast(Match, match)) if each[0].active_team in group.judged]
        for group in groups
        for name, match in group.matches.items()
    }
    turns = [(name, turn) for name, own in by_file.items() for turn in own]
    if not turns:
        return []
    trying = ACTION_SECONDS * sum(len(turn) - 1 for _, turn in turns)
    tries = int(max(FEWEST_TRIES, effort * min(MOST_TRIES, TRYING_SECONDS / trying)))
    playing = (2 + tries * len(bands)) * sum(map(chances.playout_seconds, by_file.values()))
    playouts = int(max(FEWEST_PLAYOUTS, effort * min(MOST_PLAYOUTS, PLAYOUT_SECONDS / playing)))
    seconds = tries * trying + playouts * playing
    runner.require_sensible("Judging these turns", scenario, 1, len(by_file), besides=seconds)
    judge = _Judge(chances, bands, runner.seed, tries, playouts)
    with ThreadPoolExecutor(core_count()) as pool:
        try:
            futures = [pool.submit(judge.judge, *each) for each in turns]
            found = [each.result() for each in runner.tracked(futures, "Judging turns", "turns")]
        finally:
            chances.stop[0] = True
            pool.shutdown(cancel_futures=True)
    return [*filter(None, found)]


class _Judge:
    """Threads may share it."""

    def __init__(
        self, chances: Chances, bands: Mapping[str, Bot], seed: int, tries: int, playouts: int
    ) -> None:
        self._chances, self._seed, self._tries, self._playouts = chances, seed, tries, playouts
        scenario = chances.scenario
        free = [team for team in scenario.team_ids if team not in scenario.fixed_teams]
        self._players = {
            team: {band: Players(scenario, {team: bot}) for band, bot in bands.items()}
            for team in free
        }

    def judge(self, file: str, turn: Turn) -> JudgedTurn | None:
        start, team = turn[0], turn[0].active_team
        seed = match_seed(self._seed ^ start.seed, len(start.history))
        before = self._chances.of(team, [start], match_seed(seed, 0), self._playouts)
        if before == 0:
            return None
        known: dict[object, float] = {}

        def chance(end: Match) -> float:
            """All get the same seeds, so that two turns which end alike get the same figure."""
            if (key := outcome_of(end)) not in known:
                known[key] = self._chances.of(team, [end], match_seed(seed, 1), self._playouts)
            return known[key]

        rerolled = [replace(start, seed=match_seed(seed, 2 + at)) for at in range(self._tries)]
        tries = {
            band: [chance(deque(players.take_turn(each), maxlen=1)[0]) for each in rerolled]
            for band, players in self._players[team].items()
        }
        return JudgedTurn(file, team, before, chance(turn[-1]), tries)
