"""What stronger players show of a design, and a report's own bots do not."""

from battleforge.analysis.findings.findings import Asked, Question, depth
from battleforge.analysis.results.band_words import players_text
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import beyond, region_of
from battleforge.analysis.statistics.intervals import Estimate, difference
from battleforge.core.model.targets import is_share

# Two trainings of one design differ by about this much, however many matches they then play.
NOTABLE = 0.05
WIDE_GAP = 0.15  # for it to be news, where both show the same thing


def of_stronger(question: Question, asked: Asked, own: StudyRunner) -> Question:
    """It holds only if their figure is clearly further in than that of the `own` bots."""
    samples = own.play(question.designs, question.n, "Weighing the findings", question.usage)

    def is_news(found: Estimate, risk: float) -> bool:
        region = region_of(found, question.regions)
        if region is None or not is_share(str(question.figure.metric)):
            return False
        usual = question.measure(samples, risk)
        gap = WIDE_GAP if region_of(usual, [region]) else NOTABLE
        is_further = depth(found.value, region) > max(NOTABLE, depth(usual.value, region))
        return is_further and region_of(difference(found, usual), beyond(0, gap)) is not None

    def words(found: Estimate) -> str:
        headline, _, rest = question.words(found).rpartition(": ")
        return f"{headline} among {players_text([asked.band])}: {rest}"

    return question._replace(words=words, asked_of=asked._replace(is_news=is_news))
