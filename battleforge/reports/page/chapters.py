"""A report's chapter on one design: the verdict, the findings and the sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

from battleforge.analysis.findings.findings import Answer, Finding, answers, checked
from battleforge.analysis.findings.questions import PATCH, patch_questions
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.results.endings import difficulty_text
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import bot_text, distinct_titles
from battleforge.analysis.studies.comparison import Comparison, Pair
from battleforge.analysis.studies.starters import DECISIVE_START_WARNING, SETTLES
from battleforge.core.drawing.shapes import Picture
from battleforge.core.protocols import has_player
from battleforge.core.text.words import listed
from battleforge.reports.page.blocks import Image, Section, still_image
from battleforge.reports.page.context import GamePages, ReportContext, game_pages
from battleforge.reports.page.replay import typical_section
from battleforge.reports.page.sections import comparison_section
from battleforge.reports.page.verdicts import Targets, advice, targets

THUMBNAIL_PIXELS = 340


@dataclass(frozen=True)
class Chapter:
    title: str
    context: ReportContext
    game: GamePages
    picture: Image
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
        return difficulty_text(self.context.sample)

    @property
    def in_short(self) -> str:
        """The verdict, and then the advice or else the first finding."""
        verdict = f"{self.difficulty} {self.targets.words}".lstrip()
        if not (told := self.advice or self.findings):
            return verdict
        if SETTLES in told[0].text:
            verdict = verdict.removesuffix(DECISIVE_START_WARNING)
        doubt = " The second bot disagrees." * (told[0].second_bot == "disagrees")
        return f"{verdict} {told[0].text}{doubt}"

    @property
    def second_bot(self) -> str:
        """Its name, if there was anything to ask it."""
        design = self.context.sample.design
        is_asked = self.targets.table is not None or any(each.second_bot for each in self.findings)
        if not (is_asked and has_player(design)):
            return ""
        return bot_text(self.context.second.engine(design).bot_names, design)


def chapters(
    contexts: Sequence[ReportContext], baselines: Sequence[Sample | None]
) -> list[Chapter]:
    advised = [advice(each) for each in contexts]
    games = [game_pages(each.sample.design, each) for each in contexts]
    asked = [
        [*(() if baseline is None else patch_questions(baseline, context.sample)), *game.questions]
        for context, baseline, game in zip(contexts, baselines, games, strict=True)
    ]
    titles = distinct_titles([each.sample.design for each in contexts])
    told = answers(asked, contexts[0].runner)
    parts = zip(titles, contexts, baselines, games, advised, told, strict=True)
    return [_chapter(position, *each) for position, each in enumerate(parts)]


def _chapter(
    position: int,
    title: str,
    context: ReportContext,
    baseline: Sample | None,
    game: GamePages,
    advised: list[Finding],
    told: list[Answer],
) -> Chapter:
    design = context.sample.design
    sections = [*game.sections, typical_section(context.results, game, f"match{position}")]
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
        targets=targets(context),
        advice=advised,
        findings=_findings(context, told),
        facts=[*(text for key, text in game.otherwise.items() if key not in topics), *game.facts],
        warnings=[each.message for each in design.warnings()],
        sections=[each for each in sections if each.blocks],
        left_out=listed(f"“{each.title}”" for each in sections if not each.blocks),
        fingerprints=[parameters_of(each).fingerprint() for each in versions],
    )


def _findings(context: ReportContext, told: list[Answer]) -> list[Finding]:
    """What a patch did comes first, and what the second bot disputes last."""
    ranked = []
    if any(answer.question.designs for answer in told):
        context.second_sample()
    for answer in told:
        n = len(context.second_sample()) if answer.question.usage else context.second_matches
        finding = checked(answer, context.second, n)
        is_patch = answer.question.topic.startswith(PATCH)
        ranked.append((0 if is_patch else 1 + (finding.second_bot == "disagrees"), finding))
    return [finding for _, finding in sorted(ranked, key=itemgetter(0))]


def _thumbnail(picture: Picture, title: str) -> Image:
    """Small enough to sit beside the findings, unless it is a long strip."""
    is_strip = picture.width >= 2 * picture.height
    return still_image(picture, title, None if is_strip else THUMBNAIL_PIXELS)
