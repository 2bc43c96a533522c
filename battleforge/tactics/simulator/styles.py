"""From the styles that training finds to the rows of weights that the simulator reads."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from battleforge.core.dice import splitmix64
from battleforge.core.styles import Mix, Trait, amounts_of, picked
from battleforge.tactics.simulator.bots.buffers import style_type_for
from battleforge.tactics.simulator.bots.lookahead.features import feature_names
from battleforge.tactics.simulator.bots.weights import (
    ENEMY_WEIGHTS,
    FRIEND_WEIGHTS,
    OWN_COMBAT,
    UNIT_WEIGHTS,
    Weights,
)
from battleforge.tactics.simulator.encoding.encoder import Encoding
from battleforge.tactics.simulator.encoding.layout import Array, State

# A trait is ("weights", name), ("units", id, name), ("abilities", id), ("goals", number) or
# ("stats", name). Its amount is the logarithm of a factor, or for these two, so many steps.
STEPS = {"together": 0.4, "stats": 0.15}
_STYLE_STREAM = 0x57F1E57F1E57F1E5
# The weights that are learnt, where a design has use for them.
_ALWAYS = (
    *("presence", "finishing_damage", "kill", "caution", "shared_danger", "fatal_danger"),
    *("approach", "better_target", "together", "tile_noise"),
)
_HEALING = ("heal", "healed_damage")
_SCORING = ("goal_approach", "goal_last_move", "losing_urgency")
_GOALS = ("deciding_damage", "late_safety", "hurry", "runner", "guard_lead")
_SKIRMISH = ("charge_threat", "holding_back", "clear_shot", "prefers_shooting", "hiding")
_OWN_COMBAT = ("joint_danger", "lost_turn", "counter", "late_counter")


class StyleRows:
    """Turns styles into the simulator's rows, for one scenario."""

    def __init__(self, encoding: Encoding, opening: State) -> None:
        self._encoding, self._type = encoding, style_type_for(encoding.design, opening)
        self._teams = {unit.id: team for team, unit in encoding.scenario.placements()}
        self._stats = encoding.own.changing[: self._type["stats"].shape[0]]
        self._slot_teams = np.repeat(
            opening.units["team"], opening.units["end_ability"] - opening.units["first_ability"]
        )
        self.features = feature_names([*self._teams], self._stats)
        self._columns: list[Trait] = [
            *(("weights", name) for name in Weights._fields),
            *(("units", unit, name) for unit in self._teams for name in UNIT_WEIGHTS.names or ()),
            *(("abilities", name) for name in encoding.ability_ids),
            *(("goals", str(number)) for number in range(self._type["goals"].shape[0])),
            *(("stats", name) for name in self._stats),
        ]
        self.usual = self.with_weights(
            OWN_COMBAT if encoding.scenario.catalog.combat else Weights()
        )

    def with_weights(self, weights: Weights) -> Array:
        row = np.ones(len(self._columns))
        row[: len(weights)], row[len(row) - len(self._stats) :] = weights, 0
        return row

    def traits(self, side: int) -> list[Trait]:
        """Those that can matter to this team."""
        return [*dict.fromkeys(self._traits(side))]

    def _traits(self, side: int) -> Iterator[Trait]:
        design, scenario = self._encoding.design, self._encoding.scenario
        goals, names = len(design.goals.listed), [*_ALWAYS]
        names += _HEALING * bool(design.abilities["heal"].any() or design.own.has_scripts)
        names += ["saving_uses"] * bool(design.abilities["is_limited"].any())
        names += [*_SCORING, "point_scorer" if goals else "scorer"] * design.goals.scores_rounds
        names += _GOALS * bool(goals) + _SKIRMISH * design.is_skirmish
        names += _OWN_COMBAT * design.own.has_combat
        yield from (("weights", name) for name in names)
        has_posts = design.goals.scores_rounds or design.goals.winning_tiles.any()
        for unit, team in self._teams.items():
            own = FRIEND_WEIGHTS if team == scenario.team_ids[side] else ENEMY_WEIGHTS
            yield from (("units", unit, name) for name in own if has_posts or name != "goal")
        slots = zip(self._encoding.ability_ids, self._slot_teams, strict=True)
        yield from (("abilities", name) for name, team in slots if team == side)
        numbers = range(goals + (scenario.victory.objective is not None))
        yield from (("goals", str(number)) for number in numbers)
        yield from (("stats", name) for name in self._stats)

    def rows(self, traits: Sequence[Trait], amounts: Array) -> Array:
        """From `[style, trait]`. A trait that this scenario lacks is passed over."""
        if not traits:
            return np.tile(self.usual, (len(amounts), 1))
        places = {trait: at for at, trait in enumerate(traits)}
        padded = np.column_stack([amounts, np.zeros(len(amounts))])
        spread = padded[:, [places.get(column, -1) for column in self._columns]]
        steps = np.array([_step(column) for column in self._columns])
        rows = np.where(steps > 0, self.usual + steps * spread, self.usual * np.exp(spread))
        # Rounded, since the last digits of `exp` differ between processors.
        rows = np.where(spread == 0, self.usual, rows.astype(np.float32))
        weights = rows[:, : len(Weights._fields)].T
        damage, finishing = map(Weights._fields.index, ("damage", "finishing_damage"))
        weights[finishing] = np.maximum(weights[finishing], weights[damage])
        return np.ascontiguousarray(rows)

    def drawn(self, mix: Mix, side: int, seeds: Array) -> Array:
        """A row for the match with each seed, or just one if they are all the same."""
        traits = [*dict.fromkeys(trait for style in mix.styles for trait in style)]
        if not traits:
            return self.usual[None]
        if len(mix.styles) == 1 and not mix.variety:
            seeds = np.zeros(1, np.uint64)
        numbers = (seeds[:, None] << 14) + np.arange(1 + len(traits), dtype=np.uint64)
        chances = (splitmix64(_STYLE_STREAM + side, numbers) >> 11) / 2**53
        amounts = amounts_of(mix.styles, traits)[picked(mix.shares, chances[:, 0])]
        return self.rows(traits, amounts + mix.variety * np.sqrt(3) * (2 * chances[:, 1:] - 1))

    def value(self, by_feature: Mapping[str, Sequence[float]]) -> Array:
        """`[acting team, feature]`."""
        return np.array([by_feature.get(name, (0.0, 0.0)) for name in self.features]).T.copy()


def _step(trait: Trait) -> float:
    return STEPS.get(trait[1] if trait[0] == "weights" else trait[0], 0.0)
