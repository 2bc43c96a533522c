"""Training a board's bots in the background, so that the page stays alive."""

import asyncio

from battleforge.analysis.engines.engine import Means
from battleforge.analysis.playtests.saved_bots import SavedBot, made_ready
from battleforge.analysis.running.background import LongJob
from battleforge.analysis.training.trainer import needs_training
from battleforge.core.protocols import Bot, unlabelled
from battleforge.tactics.model.scenario import Scenario


class Trainings:
    """One goes on if whatever asked for it is undone, since it will be wanted again."""

    def __init__(self) -> None:
        self._jobs: dict[tuple[Bot, Scenario], LongJob[Bot]] = {}

    def start(self, bot: Bot, design: Scenario) -> LongJob[Bot] | None:
        """None for a bot that needs no training."""
        if not (isinstance(bot, SavedBot) or needs_training(bot)):
            return None
        if (bot, design) not in self._jobs:
            self._jobs[bot, design] = LongJob(
                lambda stop: made_ready(bot, design, Means(stop=stop)), unlabelled(design)
            )
        return self._jobs[bot, design]

    def is_ready(self, bot: Bot, design: Scenario) -> bool:
        return (job := self.start(bot, design)) is None or job.future.done()

    def result(self, bot: Bot, design: Scenario) -> Bot:
        """It waits, so a page must first await `wait_for`."""
        return bot if (job := self.start(bot, design)) is None else job.future.result()

    async def wait_for(self, bot: Bot, design: Scenario) -> None:
        if (job := self.start(bot, design)) is not None:
            await asyncio.shield(asyncio.wrap_future(job.future))

    def stop(self) -> None:
        for job in self._jobs.values():
            job.cancel()
        self._jobs.clear()
