"""What a saved match calls its bot, and the bot that such a name stands for."""

import re
from dataclasses import dataclass

from battleforge.analysis.engines.engine import Means
from battleforge.analysis.training.trainer import LEAST_EFFORT, MOST_EFFORT, ready
from battleforge.analysis.training.training import Expert, Training
from battleforge.core.dice import MASK_64
from battleforge.core.protocols import Bot, Design, TrainedBot, unlabelled

_SETTINGS = re.compile(
    r"(trained|expert(?::[1-9][0-9]{0,4})?) "
    r"\(seed ([0-9]{1,20}), effort ([0-9]{1,4}(?:\.[0-9]{1,24})?)\)"
)


@dataclass(frozen=True)
class SavedBot(TrainedBot):
    """One that a file names. Training it again with these settings gives the very same bot."""

    kind: str
    seed: int
    effort: float

    @property
    def _name(self) -> str:
        return self.kind

    @property
    def _settings(self) -> list[str]:
        return [f"seed {self.seed}", f"effort {self.effort}"]


def saved_name(bot: Bot, design: Design) -> str:
    """A file cannot hold a function. The brackets tell its name from a built-in bot's."""
    if isinstance(bot, str):
        return bot
    if not isinstance(bot, TrainedBot):
        return f"{getattr(bot, '__name__', type(bot).__name__)}()"
    basis = bot.training if isinstance(bot, Expert) else bot
    if isinstance(basis, SavedBot) or (
        isinstance(basis, Training)
        and unlabelled(basis.design) == unlabelled(design)
        and not basis._is_from_a_pool
    ):
        is_usual = (basis.seed, basis.effort) == (0, 1)
        return bot._name + f" (seed {basis.seed}, effort {basis.effort})" * (not is_usual)
    return f"{bot._name} (from another design)"


def saved_bot(name: str) -> SavedBot | None:
    """None unless the name has the settings of a training."""
    if (found := _SETTINGS.fullmatch(name)) is None:
        return None
    bot = SavedBot(found[1], int(found[2]), float(found[3]))
    return bot if bot.seed <= MASK_64 and LEAST_EFFORT <= bot.effort <= MOST_EFFORT else None


def made_ready(bot: Bot, design: Design, means: Means) -> Bot:
    """As `ready`, but for a saved one too."""
    if isinstance(bot, SavedBot):
        return ready(bot.kind, design, means, bot.seed, bot.effort)
    return ready(bot, design, means)
