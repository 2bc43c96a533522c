"""What `train` returns, and the bots that rest on it."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from battleforge.analysis.results.study_table import TextDisplay, readable
from battleforge.analysis.results.summary_text import INTERVALS
from battleforge.analysis.training.appraisal import style_texts
from battleforge.analysis.training.arena import is_for_one_player
from battleforge.core.arguments import whole_number
from battleforge.core.bot_names import MAX_BUDGET
from battleforge.core.protocols import Bot, TrainedBot
from battleforge.core.styles import Learnt


class _CanSearch(TrainedBot):
    def expert(self, budget: int | None = None) -> "Expert":
        """For `bots=`: the expert that searches on top of this, as `"expert:600"` would."""
        assert isinstance(self, Training | Retrained)
        return Expert(
            self, None if budget is None else whole_number("budget", budget, 1, MAX_BUDGET)
        )


@dataclass(frozen=True, repr=False)
class Training(TextDisplay, _CanSearch):
    """How to play one design, for `bots=`. On a variant of the design, it keeps these habits.

    `styles` has each team's styles, with the `share` of matches in which it picks each, how much
    it `wins` with it, and its `words`. `gains` says how many more points of each match a team
    could still take with a fresh best reply to the other's mix. `matches` is what it all cost.
    A game for one player has one style, and its gain is that of more practice.
    """

    design: Any = field(compare=False)
    seed: int
    effort: float
    matches: int
    styles: pd.DataFrame = field(compare=False)
    gains: pd.DataFrame = field(compare=False)
    _learnt: Learnt
    _is_from_a_pool: bool

    @property
    def _name(self) -> str:
        return "trained"

    @property
    def _settings(self) -> list[str]:
        settings = [f"seed {self.seed}"] * (self.seed != 0)
        settings += [f"effort {self.effort:.3g}"] * (self.effort != 1)
        return settings + ["retrained"] * self._is_from_a_pool

    def _shown(self) -> list[str | pd.DataFrame]:
        is_alone = is_for_one_player(self.design)
        picking = "" if is_alone else "Each team picks one of its styles for a match. "
        return [
            f"{self.design.title}: trained in {self.matches:,} matches, seed {self.seed}. "
            f"{picking}{INTERVALS}",
            style_texts(self.styles, is_alone),
            "What it could still gain with more practice:"
            if is_alone
            else "What a team could still gain, by learning to beat just these styles:",
            readable(self.gains),
        ]


@dataclass(frozen=True)
class Retrained(_CanSearch):
    """Players who adapt: each design that they play is trained afresh, from this one's pool."""

    start: Training

    @property
    def _name(self) -> str:
        return "trained"

    @property
    def _settings(self) -> list[str]:
        return [*dict.fromkeys([*self.start._settings, "retrained"])]


@dataclass(frozen=True)
class Expert(TrainedBot):
    training: Training | Retrained
    budget: int | None = None

    @property
    def _name(self) -> str:
        return "expert" if self.budget is None else f"expert:{self.budget}"

    @property
    def _settings(self) -> list[str]:
        return self.training._settings

    def __repr__(self) -> str:
        return f"<{self._name}, for bots=>"


def named_bot(name: str, training: Training) -> Bot:
    """What a name such as "trained" or "expert:600" means, given this training."""
    kind, _, budget = name.partition(":")
    return training if kind == "trained" else training.expert(int(budget) if budget else None)


def basis_of(bot: Bot) -> Bot:
    """The training that an expert rests on. Any other bot is its own."""
    return bot.training if isinstance(bot, Expert) else bot
