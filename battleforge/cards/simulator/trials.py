"""The trial fights in which a bot finds out, from the rules alone, what things are worth.

It times a hero who only attacks, adds each status to a fight and sees what changes, and tries each
reward in decks like those of a run. Every comparison is on the same fixed seeds.
"""

from itertools import product

import numpy as np

from battleforge.cards.model.limits import MAX_ENEMIES, MAX_NUMBER
from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import MEASURED_ROUNDS, Knowledge, Styles
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import NONE
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.cards.simulator.playout import TRIAL, Batch
from battleforge.cards.simulator.runner import Player, Simulator
from battleforge.cards.simulator.styles import StyleRows, changing_columns
from battleforge.core.dice import match_seed

SEEDS = 24  # for each measure in a fight
MOST_ACTIONS = 200  # in one, or an endless combination would take very long
LEVELS = (1, 3)
LEAST_THREAT = 0.1  # of the usual enemy's, so that a harmless one is still worth defeating
PROMISED_DAMAGE = 0.7  # of what a status would deal, since damage now is sure
HASTES, HASTE_TRIALS = (1.0, 0.7, 1.4, 0.45, 0.25), 192
HASTE_DOUBT = 1.5  # in standard errors
PAIR_DOUBT = 40.0  # in trial fights
_SEED = 0x7E1A15


class Trials:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._design = simulator, simulator.encoding.design
        self.rows = StyleRows(simulator.encoding)
        self._usual = self.rows.rows(np.zeros((1, len(self.rows.traits))), 0)
        self._columns = np.array(changing_columns(simulator.encoding), np.int64)
        self._amounts = np.array([*map(self._usual_amount, self._columns)], np.float64)
        self._toughest = int(self._design.enemies["highest"].max(initial=1))

    def _usual_amount(self, column: int) -> int:
        """The commonest that an effect gives, where that is a plain number."""
        encoding, stat = self._simulator.encoding, self._simulator.encoding.columns[column]
        if isinstance(encoding.encounter.stats.fighter.get(stat), bool):
            return 1
        effects = (each for each in encoding.in_play.effects if (each.stat or each.type) == stat)
        given = sorted(each.value for each in effects if isinstance(each.value, int) and each.value)
        return given[len(given) // 2] if given else 1

    def ignorance(self) -> Knowledge:
        """Enough to attack by."""
        cards, rounds = len(self._design.cards), MEASURED_ROUNDS + 1
        return Knowledge(
            pace=self._toughest / 3,
            threat=np.tile(np.arange(rounds, dtype=float), (len(self._design.enemies), 1)),
            columns=self._columns,
            amounts=self._amounts,
            stats=np.zeros((2, len(self._columns), 2, 1 + len(LEVELS), rounds)),
            gains=np.zeros(cards),
            costs=np.ones(cards),
            by_gain=np.arange(cards),
            quality=np.zeros(cards),
            drafts=np.zeros((3, cards, 1)),
            pairs=np.zeros((cards, cards)),
            copies=np.zeros(cards),
        )

    def of_fights(self) -> Knowledge:
        knows = self.ignorance()
        if len(self._design.groups):
            knows = self._with_cards(self._with_race(knows))
            knows = self._with_cards(self._with_race(self._with_stats(knows)))
        return knows

    def _decks(self, count: int) -> Array:
        """As a run might have them half way, or else the one that the fight begins with."""
        design, decks = self._design, np.tile(self._design.deck, (count, 1))
        if design.rewards.any():
            rng, fights = (
                np.random.default_rng(_SEED),
                sum(design.floors["kind"] == codes.FIGHT_FLOOR),
            )
            picks = rng.integers(0, max(1, fights - 1), count, endpoint=True)
            decks += rng.multinomial(picks, design.rewards / design.rewards.sum())
        return decks

    def _alone(self, kinds: Array) -> Array:
        return np.column_stack([kinds, np.full((len(kinds), MAX_ENEMIES - 1), NONE)])

    def _groups(self, count: int) -> Array:
        """The floors' pools in turn, each as often as there are rewards before it."""
        design = self._design
        fights = design.floors[design.floors["kind"] == codes.FIGHT_FLOOR]
        pools = [design.lists[each["first_group"] : each["end_group"]] for each in fights]
        later = [pool for step in range(1, len(pools)) for pool in pools[: step - 1 : -1]]
        pools = later or pools or [np.zeros(1, np.int64)]
        chosen = (pools[at % len(pools)] for at in range(count))
        return design.groups[[pool[at // len(pools) % len(pool)] for at, pool in enumerate(chosen)]]

    def _batch(self, decks: Array, groups: Array, copies: int, is_timed: bool) -> Batch:
        """The same fights, so many times over."""
        count = len(decks) * copies
        seeds = np.tile(match_seed(_SEED, np.arange(len(decks), dtype=np.uint64)), copies)
        trials = np.zeros(count, TRIAL)
        if is_timed:  # with so much health that nobody falls in a round
            trials["rounds"] = MEASURED_ROUNDS
            for key, health in (
                ("hero", self._design.fighters[-1, codes.HEALTH]),
                ("enemy", self._toughest),
            ):
                trials[f"{key}_health"] = min(3 * health + 30, MAX_NUMBER * 3 // 4)
        return self._simulator.batch(seeds)._replace(
            trials=trials,
            most_actions=MOST_ACTIONS,
            decks=np.tile(decks, (copies, 1)),
            groups=np.tile(groups, (copies, 1)),
            by_round=np.zeros((count, MEASURED_ROUNDS, 2)),
        )

    def _totals(self, knows: Knowledge, batch: Batch, copies: int, styles: Styles) -> Array:
        """`[copy, the enemies' loss or the hero's, rounds]`."""
        general = styles.general.copy()
        general[:, buffers.URGENCY] = 0
        self._simulator.play(Player("greedy", knows, styles._replace(general=general), 2, 2), batch)
        by_round = batch.by_round.reshape(copies, -1, MEASURED_ROUNDS, 2).mean(axis=1)
        return np.pad(by_round.cumsum(axis=1), ((0, 0), (1, 0), (0, 0))).swapaxes(1, 2)

    def _with_race(self, knows: Knowledge) -> Knowledge:
        general, kinds = self._usual.general.copy(), len(self._design.enemies)
        general[:, [buffers.OWN_HEALTH, buffers.QUALITY]] = 0
        batch = self._batch(self._decks(SEEDS), self._alone(np.zeros(SEEDS, int)), kinds, True)
        batch.groups[:, 0] = np.repeat(np.arange(kinds), SEEDS)
        dealt, lost = self._totals(
            knows, batch, kinds, self._usual._replace(general=general)
        ).swapaxes(0, 1)
        each_round = np.diff(lost)
        each_round = np.maximum(each_round, LEAST_THREAT * max(1.0, each_round.mean()))
        # Rounds differ by the enemy's pattern, and a fight may be anywhere in that.
        rounds = np.arange(MEASURED_ROUNDS) - (MEASURED_ROUNDS - 1) / 2
        mean = each_round.mean(axis=1, keepdims=True)
        growth = np.clip(
            (each_round * rounds).sum(axis=1, keepdims=True) / (rounds**2).sum(), 0, mean / 4
        )
        threat = np.pad((mean + growth * rounds).cumsum(axis=1), ((0, 0), (1, 0)))
        pace = max(dealt[:, -1].mean() / MEASURED_ROUNDS, self._toughest / 50)
        return knows._replace(pace=float(pace), threat=threat)

    def _with_stats(self, knows: Knowledge) -> Knowledge:
        stats, kinds = knows.stats.copy(), np.arange(SEEDS) % len(self._design.enemies)
        tried = [*product(range(len(self._columns)), range(len(LEVELS)))]
        for side, groups in enumerate((self._groups(SEEDS), self._alone(kinds)) if tried else ()):
            batch = self._batch(self._decks(SEEDS), groups, 1 + len(tried), True)
            for trials, (stat, level) in zip(
                batch.trials.reshape(-1, SEEDS)[1:], tried, strict=True
            ):
                trials["side"], trials["column"] = side, self._columns[stat]
                trials["amount"] = self._amounts[stat] * LEVELS[level]
            usual, *others = self._totals(knows, batch, 1 + len(tried), self._usual)
            for totals, (stat, level) in zip(others, tried, strict=True):
                stats[side, stat, :, 1 + level] = (totals - usual) * [[PROMISED_DAMAGE], [-1]]
        return knows._replace(stats=stats)

    def _with_cards(self, knows: Knowledge) -> Knowledge:
        """From the first plays that the bot considers, in decks that share out every card."""
        design, cards = self._design, len(self._design.cards)
        decks = self._decks(max(2 * SEEDS, cards))
        decks[np.arange(cards), np.arange(cards)] += decks.sum(axis=0) == 0
        batch = self._batch(decks, self._groups(len(decks)), 1, False)
        simulator = self._simulator
        tries, gains, costs = simulator.play(Player("greedy", knows, self._usual), batch).T
        gains, costs = np.maximum(0, gains / np.maximum(1, tries)), costs / np.maximum(1, tries)
        # A turn is short of cards and of energy, so a card is set against the usual for both.
        per_energy = (gains @ decks.sum(axis=0)) / max(1, costs @ decks.sum(axis=0))
        surplus = np.maximum(gains - per_energy * costs / 2, 0)
        comes_back = design.cards["goes_to"] == codes.DISCARD_PILE
        usual = np.average(surplus, weights=decks.sum(axis=0) * comes_back + 1e-9)
        return knows._replace(
            gains=gains,
            costs=costs,
            by_gain=np.argsort(-gains / (costs + 0.01), kind="stable"),
            quality=(surplus - usual) * comes_back * design.hand_size / 2,
        )

    def best_haste(self, knows: Knowledge) -> float:
        """How much to make of the enemies' threat, and so whether to attack or to block."""
        if not len(self._design.groups):
            return HASTES[0]
        batch = self._batch(
            self._decks(HASTE_TRIALS), self._groups(HASTE_TRIALS), len(HASTES), False
        )
        styles = Styles(*(np.repeat(each, len(batch.seeds), axis=0) for each in self._usual))
        styles.general[:, buffers.THREAT] *= np.repeat(HASTES, HASTE_TRIALS)
        self._simulator.play(Player("greedy", knows, styles), batch)
        won, full = batch.results["winner"] == codes.HERO, self._design.fighters[-1, codes.HEALTH]
        outcomes = (self._margins(knows, batch) + won * full).reshape(len(HASTES), -1)
        behind = outcomes[np.round(outcomes.mean(axis=1), 6).argmax()] - outcomes
        # Those that luck cannot tell apart are blended, or a small patch could flip the choice.
        luck = np.maximum(behind.std(axis=1) / np.sqrt(HASTE_TRIALS), 1e-6)
        weights = np.exp(-behind.mean(axis=1) / (HASTE_DOUBT * luck))
        return round(float(np.exp(np.average(np.log(HASTES), weights=weights))), 3)

    def _margins(self, knows: Knowledge, batch: Batch) -> Array:
        """The health that each fight left, less what finishing it would have cost."""
        unfinished = batch.results["enemy_health"] * knows.threat[:, 2].mean() / 2 / knows.pace
        return np.asarray(batch.results["health_left"] - unfinished)

    def with_drafts(self, knows: Knowledge, fights: int, is_thorough: bool) -> Knowledge:
        """Each change to a deck is tried in so many fights. A thorough bot goes by them all."""
        design, floors, cards = (
            self._design,
            {*self._design.floors["kind"]},
            len(self._design.cards),
        )
        options = [(buffers.TAKING, card) for card in np.flatnonzero(design.rewards)]
        owned = np.flatnonzero(design.deck + design.rewards)
        if codes.REST_FLOOR in floors:
            options += [(buffers.UPGRADING, c) for c in owned if design.cards["upgrade"][c] != NONE]
        if codes.REMOVE_FLOOR in floors:
            options += [(buffers.REMOVING, card) for card in owned]
        if not options or not len(design.groups):
            return knows
        decks, drafts, pairs = self._decks(fights), np.zeros((3, cards, fights)), knows.pairs.copy()
        batch = self._batch(decks, self._groups(fights), 1 + len(options), False)
        for changed, (use, card) in zip(
            batch.decks.reshape(-1, fights, cards)[1:], options, strict=True
        ):
            # A deck that lacks the card is given what the card would become, or else the card.
            has_it = changed[:, card] > 0
            changed[:, card] += {buffers.TAKING: 1, buffers.UPGRADING: -1 * has_it}.get(
                use, 1 - 2 * has_it
            )
            if use == buffers.UPGRADING:
                changed[:, design.cards["upgrade"][card]] += has_it
        self._simulator.play(Player("greedy", knows, self._usual, 2, 2), batch)
        usual, *others = self._margins(knows, batch).reshape(-1, fights)
        spread = decks - decks.mean(axis=0)
        for outcomes, (use, card) in zip(others, options, strict=True):
            gains, has_it = outcomes - usual, decks[:, card] > 0
            if use == buffers.TAKING and is_thorough:
                pairs[card] = (
                    spread.T @ (gains - gains.mean()) / ((spread**2).sum(axis=0) + PAIR_DOUBT)
                )
            if use == buffers.UPGRADING and has_it.any():
                gains = np.resize(gains[has_it], fights)
            drafts[use, card] = (
                np.where(has_it, gains, -gains) if use == buffers.REMOVING else gains
            )
        means = drafts.mean(axis=2, keepdims=True)
        # No run of luck makes anybody want a card that only does harm.
        drafts = means if is_thorough else np.where(means < 0, means, drafts)
        pairs = np.round((pairs + pairs.T) / 2, 6)
        return knows._replace(drafts=drafts, pairs=pairs, copies=decks.mean(axis=0))
