"""What a chapter asks of which players, and for whom each answer holds."""

from collections.abc import Iterator, Sequence

import pandas as pd

from battleforge.analysis.findings.findings import Answer, Asked, Finding, Question
from battleforge.analysis.findings.questions import PATCH, patch_questions
from battleforge.analysis.findings.revealed import of_stronger
from battleforge.analysis.findings.scope import Scope, Standing
from battleforge.analysis.results.band_words import GOOD_BANDS, TRAINED, WEAK_BANDS
from battleforge.reports.page.context import OWN, VARIANT, GamePages, ReportContext


def questions(context: ReportContext, game: GamePages) -> list[Question]:
    """Those of stronger players come first, so that the limit on findings leaves them in."""
    stronger = [band for band in context.bands.stronger if band in GOOD_BANDS]
    asked = []
    for place, band in enumerate(stronger):  # the weaker play more matches, and so take precedence
        players = Asked(band, context.runner_of(band), precedence=len(stronger) - place)
        asked += [of_stronger(each, players, context.runner) for each in _own(context, game, band)]
    own = Asked(context.bands.own, context.runner)
    usual = (*_own(context, game, own.band), *game.questions)
    asked += [each._replace(asked_of=own) for each in usual]
    return sorted(asked, key=lambda each: not each.topic.startswith(PATCH))


def _own(context: ReportContext, game: GamePages, band: str) -> Iterator[Question]:
    sample = context.by_band[band]
    if context.baseline is not None:
        yield from patch_questions(context.play(band, [context.baseline.design], OWN)[0], sample)
    yield from game.own_questions(sample)


def findings(context: ReportContext, told: Sequence[Answer]) -> list[Finding]:
    """What a patch did comes first, and then what holds for good players."""

    def rank(pair: tuple[Answer, Finding]) -> tuple[bool, Standing]:
        answer, finding = pair
        standing = Standing.HOLDS if finding.scope is None else finding.scope.standing
        return not answer.question.topic.startswith(PATCH), standing

    found = [(answer, _finding(context, answer)) for answer in told]
    return [finding for _, finding in sorted(found, key=rank)]


def _finding(context: ReportContext, answer: Answer) -> Finding:
    question, found = answer
    band = context.bands.own if question.asked_of is None else question.asked_of.band
    known = [each.design for each in (context.sample, context.baseline) if each is not None]
    is_own = all(design in known for design in question.designs)
    budget = OWN if is_own else VARIANT
    others = {
        other: answer.opinion(
            context.play(other, question.designs, budget, question.usage, question.parts)
        )
        for other in (context.judges if is_own and not question.usage else context.quick_judges)
        # Many designs are dear, and a novice's view of them would change no advice.
        if other != band and not (question.parts > 1 and other in WEAK_BANDS)
    }
    scope = Scope(context.judges, band, others) if others else None
    advice = ""
    if band != context.bands.own:
        advice = f"{_leaders_style(context, answer)} {question.advice}".strip()
    return Finding(question.words(found), answer.as_told(found), scope, advice=advice)


def _leaders_style(context: ReportContext, answer: Answer) -> str:
    """How the favoured team most often plays, once it is trained."""
    if not answer.question.is_sided or TRAINED not in context.by_band:
        return ""
    team = context.sample.design.team_ids[answer.found.value < 0.5]
    words = context.bands.training.styles.loc[team, "words"]
    return f"Its usual trained style {pd.Series(words).iloc[0]}."
