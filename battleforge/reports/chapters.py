"""A report's chapter on one design: the verdict, the findings and the sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import pandas as pd

from battleforge.analysis.checks import judged, opposed, target_texts, worst
from battleforge.analysis.comparison import Comparison, Pair
from battleforge.analysis.dials import dials_of
from battleforge.analysis.findings import Answer, Finding, answers, checked
from battleforge.analysis.overview import bot_text, distinct_titles, metric_label
from battleforge.analysis.questions import PATCH, patch_questions
from battleforge.analysis.samples import Sample
from battleforge.analysis.starters import COIN_TOSS, coin_toss_note
from battleforge.core.shapes import Picture
from battleforge.core.words import capitalised, listed
from battleforge.reports.blocks import Image, Section, Table, in_words, still
from battleforge.reports.inquiry import GamePages, Inquiry, game_pages
from battleforge.reports.replay import typical_section
from battleforge.reports.sections import comparison_section

PORTRAIT_PIXELS = 340


@dataclass(frozen=True)
class Targets:
    verdict: str  # "none" if there are no targets
    words: str
    table: Table | None = None


@dataclass(frozen=True)
class Chapter:
    title: str
    inquiry: Inquiry
    game: GamePages
    picture: Image
    targets: Targets
    findings: Sequence[Finding]
    facts: Sequence[str]
    sections: Sequence[Section]
    fingerprints: Sequence[str]  # the design's, and then its baseline's

    @property
    def second_bot(self) -> str:
        """Its name, if there was anything to ask it."""
        if self.targets.table is None and not any(each.second_bot for each in self.findings):
            return ""
        return bot_text(self.inquiry.second.engine(self.inquiry.sample.design).bot_names)


def chapters(inquiries: Sequence[Inquiry], baselines: Sequence[Sample | None]) -> list[Chapter]:
    games = [game_pages(each.sample.design, each) for each in inquiries]
    asked = [
        [*(() if baseline is None else patch_questions(baseline, inquiry.sample)), *game.questions]
        for inquiry, baseline, game in zip(inquiries, baselines, games, strict=True)
    ]
    titles = distinct_titles([each.sample.design for each in inquiries])
    parts = zip(titles, inquiries, baselines, games, answers(asked, inquiries[0].lab), strict=True)
    return [_chapter(position, *each) for position, each in enumerate(parts)]


def _chapter(
    position: int,
    title: str,
    inquiry: Inquiry,
    baseline: Sample | None,
    game: GamePages,
    told: list[Answer],
) -> Chapter:
    design = inquiry.sample.design
    sections = [*game.sections, typical_section(inquiry.results, game.draw, f"match{position}")]
    if baseline is not None:
        table = Comparison.between([Pair(baseline, inquiry.sample)], inquiry.lab, is_list=False)
        sections.insert(0, comparison_section(table))
    topics = {answer.question.topic for answer in told}
    versions = [design] if baseline is None else [design, baseline.design]
    return Chapter(
        title=title + " (tweaked)" * design.is_tweaked,
        inquiry=inquiry,
        game=game,
        picture=_portrait(design._picture(), title),
        targets=_targets(inquiry),
        findings=_findings(inquiry, told),
        facts=[*(text for key, text in game.otherwise.items() if key not in topics), *game.facts],
        sections=sections,
        fingerprints=[dials_of(each).fingerprint() for each in versions],
    )


def _findings(inquiry: Inquiry, told: list[Answer]) -> list[Finding]:
    """What a patch did comes first, and what the second bot disputes last."""
    ranked = []
    for answer in told:
        n = inquiry.second_matches(len(answer.question.designs))
        finding = checked(answer, inquiry.second, n)
        is_patch = answer.question.topic.startswith(PATCH)
        ranked.append((0 if is_patch else 1 + (finding.second_bot == "disagrees"), finding))
    return [finding for _, finding in sorted(ranked, key=itemgetter(0))]


def _portrait(picture: Picture, title: str) -> Image:
    """Small enough to sit beside the findings, unless it is a long strip."""
    return still(picture, title, PORTRAIT_PIXELS if picture.width < 2 * picture.height else None)


def _targets(inquiry: Inquiry) -> Targets:
    design, second = inquiry.sample.design, inquiry.second
    if not design.targets:
        return Targets("none", "This design sets no targets, so there is none to meet or miss.")
    check = judged(inquiry.sample, inquiry.lab)
    (sample,) = second.play([design], inquiry.second_matches(1), "Asking a second bot")
    other, verdict = judged(sample, second), worst(check["verdict"])
    named = listed(map(metric_label, check.index[check["verdict"] == verdict]))
    words = {
        "met": "The target is met." if len(check) == 1 else f"All {len(check)} targets are met.",
        "missed": f"{capitalised(_count(check, verdict))} missed: {named}.",
        "unclear": f"Nothing is missed, but {_count(check, verdict)} too close to call: {named}.",
    }[verdict]
    if differing := opposed(check, other):
        which = listed(map(metric_label, differing))
        words += f" The second bot disagrees{f' on the {which}' * (which != named)}."
    if verdict != "missed" and coin_toss_note(inquiry.sample):
        words += COIN_TOSS
    rows = target_texts(check).rename(columns={"value": "measured"})
    rows["second bot"] = target_texts(other).get("value", "")
    data = check.join(pd.DataFrame(other).loc[:, "value":].add_prefix("second_bot_"))
    return Targets(verdict, words, Table(in_words(rows), data=data, name="Targets"))


def _count(check: pd.DataFrame, verdict: str) -> str:
    count = int((check["verdict"] == verdict).sum())
    if len(check) == 1:
        return "the target is"
    return f"{count} of {len(check)} targets {'is' if count == 1 else 'are'}"
