"""A report's chapter on one design: the verdict, the findings and the sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from battleforge.analysis.findings.findings import Answer, Finding, answers
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.results.band_words import CHOSEN, TRAINED, adjective, players_text
from battleforge.analysis.results.endings import difficulty_text
from battleforge.analysis.results.summary_text import bot_text, distinct_titles
from battleforge.analysis.running.waiting import meanwhile
from battleforge.analysis.studies.band_runs import train_ahead
from battleforge.analysis.studies.comparison import Comparison, Pair
from battleforge.analysis.studies.starters import DECISIVE_START_WARNING, SETTLES
from battleforge.core.drawing.shapes import Picture
from battleforge.core.protocols import unlabelled
from battleforge.core.text.words import listed
from battleforge.reports.page.advice import advice
from battleforge.reports.page.blocks import Image, Section, still_image
from battleforge.reports.page.context import GamePages, ReportContext, begin_pages, game_pages
from battleforge.reports.page.findings import findings, questions
from battleforge.reports.page.replay import typical_section
from battleforge.reports.page.sections import comparison_section
from battleforge.reports.page.skill import SkillPages, skill_pages
from battleforge.reports.page.verdicts import Targets, targets

THUMBNAIL_PIXELS = 340


@dataclass(frozen=True)
class Chapter:
    title: str
    context: ReportContext
    game: GamePages
    picture: Image
    skill: SkillPages | None  # none if the design has no player
    targets: Targets
    advice: Sequence[Finding]  # on the targets that are missed
    findings: Sequence[Finding]
    facts: Sequence[str]
    warnings: Sequence[str]
    sections: Sequence[Section]
    left_out: str  # the titles of those that need more matches
    fingerprints: Sequence[str]  # the design's, and then its baseline's

    @property
    def difficulty(self) -> str:
        own, text = self.context.bands.own, difficulty_text(self.context.sample)
        return (
            text if own == CHOSEN else text.replace("The player", f"The {adjective(own)} player", 1)
        )

    @property
    def in_short(self) -> str:
        """The headline and the verdict, and then the advice or else the first finding."""
        opening = self.difficulty if self.skill is None else self.skill.headline
        verdict = f"{opening} {self.targets.words}".lstrip()
        if not (told := self.advice or self.findings):
            return verdict
        if SETTLES in told[0].text:
            verdict = verdict.removesuffix(DECISIVE_START_WARNING)
        scope = "" if told[0].scope is None else f" {told[0].scope.label}."
        return f"{verdict} {told[0].text}{scope}"

    @property
    def own_players(self) -> str:
        own = self.context.bands.own
        return "" if own == CHOSEN or self.skill is None else f"{players_text([own])}: "

    @property
    def other_bots(self) -> str:
        context = self.context
        others = (each for band, each in context.by_band.items() if band != context.bands.own)
        return ", ".join(bot_text(each.bots, each.design) for each in others)

    @property
    def habits(self) -> str:
        """What to know of the trained players, if there are any."""
        if self.skill is None or TRAINED not in self.context.by_band:
            return ""
        context, learnt = self.context, "this design"
        if unlabelled(context.bands.training.design) != unlabelled(context.sample.design):
            learnt = "another version of this design"
        elif context.baseline is not None:
            runner = context.runner_of(TRAINED)
            if runner.for_design(context.baseline.design).bots != runner.bots:
                learnt = "each of the two versions"
        return (
            f"Trained players learnt {learnt} once, and keep those habits in every variant that "
            "was tried."
        )


def chapters(contexts: Sequence[ReportContext]) -> list[Chapter]:
    for each in contexts:
        meanwhile(partial(getattr, each, "single_steps"))
    train_ahead([each.bands for each in contexts])
    for each in contexts:  # not sooner, since charts would hold up a training
        meanwhile(partial(begin_pages, each.sample.design, each))
    skills = [skill_pages(each) for each in contexts]
    advised = [advice(each) for each in contexts]
    games = [game_pages(each.sample.design, each) for each in contexts]
    titles = distinct_titles([each.sample.design for each in contexts])
    told = answers([*map(questions, contexts, games)], contexts[0].runner)
    parts = zip(titles, contexts, skills, games, advised, told, strict=True)
    return [_chapter(position, *each) for position, each in enumerate(parts)]


def _chapter(
    position: int,
    title: str,
    context: ReportContext,
    skill: SkillPages | None,
    game: GamePages,
    advised: list[Finding],
    told: list[Answer],
) -> Chapter:
    design, baseline = context.sample.design, context.baseline
    sections = [*game.sections, typical_section(context.results, game, f"match{position}")]
    if skill is not None:
        sections.insert(0, skill.section)
    if baseline is not None:
        table = Comparison.between([Pair(baseline, context.sample)], context.runner, is_list=False)
        sections.insert(0, comparison_section(table))
    topics = {answer.question.topic for answer in told}
    versions = [design] if baseline is None else [design, baseline.design]
    return Chapter(
        title=title + " (tweaked)" * design.is_tweaked,
        context=context,
        game=game,
        picture=_thumbnail(design._picture(), title),
        skill=skill,
        targets=targets(context),
        advice=advised,
        findings=[*game.certain, *findings(context, told)],
        facts=[*(text for key, text in game.otherwise.items() if key not in topics), *game.facts],
        warnings=[each.message for each in design.warnings()],
        sections=[each for each in sections if each.blocks],
        left_out=listed(f"“{each.title}”" for each in sections if not each.blocks),
        fingerprints=[parameters_of(each).fingerprint() for each in versions],
    )


def _thumbnail(picture: Picture, title: str) -> Image:
    """Small enough to sit beside the findings, unless it is a long strip."""
    is_strip = picture.width >= 2 * picture.height
    return still_image(picture, title, None if is_strip else THUMBNAIL_PIXELS)
