"""Players who adapt to each variant that a study tries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from battleforge.analysis.engines.engine import Means
from battleforge.analysis.results.band_words import TRAINED
from battleforge.analysis.running.scheduler import train_all
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.training.trainer import needs_training, ready
from battleforge.analysis.training.training import Expert, Retrained, Training, basis_of
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bot, Bots, Design, TrainedBot, has_player
from battleforge.core.text.words import shown

TRAINING_LUCK = "The intervals cover the luck of the matches, and not that of the training."


def with_retraining(runner: StudyRunner, retrain: bool) -> StudyRunner:
    """With each `Training` to be trained again. Nothing is trained yet, so it can size a study."""
    if not isinstance(retrain, bool):
        raise UsageError(f"retrain must be True or False, not {shown(retrain)}.")
    if not retrain:
        return runner
    if not any(map(_learns, _each(runner.bots))):
        raise UsageError(
            'retrain=True needs bots that learn. Add bots="trained" or bots="expert", or pass '
            "what bf.train gave."
        )
    return _changed(
        runner, lambda basis: Retrained(basis) if isinstance(basis, Training) else basis
    )


def runners_for(runner: StudyRunner, designs: Sequence[Design], retrain: bool) -> list[StudyRunner]:
    """For the variants of each design."""
    if not (retrain and designs):
        return [runner] * len(designs)
    tasks = [partial(retraining_from, runner, each, len(designs) > 1) for each in designs]
    return train_all(tasks, designs[0], runner.means)


def retraining_from(
    runner: StudyRunner, design: Design, is_one_of_many: bool, means: Means | None = None
) -> StudyRunner:
    """It trains this design now, and each variant later, from this one's pool.

    Among several designs, a `Training` of another one lends only its seed and effort.
    """
    if not has_player(design) or design.validate():  # a draft has no variant to play
        return runner
    means = means or runner.means

    def own(basis: Bot) -> Bot:
        start = basis.start if isinstance(basis, Retrained) else basis
        if not isinstance(start, Training):
            return basis
        if is_one_of_many and start.design.id != design.id:
            again = ready(TRAINED, design, means, start.seed, start.effort)
            assert isinstance(again, Training)
            start = again
        return Retrained(start)

    named = _changed(runner, lambda bot: ready(bot, design, means) if isinstance(bot, str) else bot)
    return _changed(named, own)


def training_note(bots: Bots, retrain: bool = False) -> str:
    """For a caption: what the bots had learnt when they played a variant."""
    sentences = []
    for bot in filter(_learns, _each(bots)):
        basis = basis_of(bot)
        if retrain or isinstance(basis, Retrained):
            sentences.append(
                "The bots were retrained for each variant, from the original's styles."
            )
        elif isinstance(basis, Training):
            sentences.append(f"The bots kept the habits that they learnt on {basis.design.title}.")
        else:
            sentences.append("The bots were trained from scratch for each variant.")
    return " ".join([*dict.fromkeys(sentences), TRAINING_LUCK]) if sentences else ""


def _each(bots: Bots) -> list[Bot]:
    return [*bots.values()] if isinstance(bots, Mapping) else [bots]


def _learns(bot: Bot) -> bool:
    return isinstance(bot, TrainedBot) or needs_training(bot)


def _changed(runner: StudyRunner, change: Callable[[Bot], Bot]) -> StudyRunner:
    """With a change to each bot, or to the training that an expert rests on."""

    def changed(bot: Bot) -> Bot:
        if not isinstance(bot, Expert):
            return change(bot)
        training = change(bot.training)
        assert isinstance(training, Training | Retrained)
        return replace(bot, training=training)

    if isinstance(runner.bots, Mapping):
        return runner.using({team: changed(bot) for team, bot in runner.bots.items()})
    return runner.using(changed(runner.bots))
