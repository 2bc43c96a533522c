"""One sentence on how a design plays at each level of skill. It claims what the intervals show."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from battleforge.analysis.results.band_words import EXPERT, TRAINED, WEAK_BANDS, players_text
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import metric_label, number_text
from battleforge.analysis.statistics.claims import SLIGHT_LEAD, beyond, region_of
from battleforge.analysis.statistics.intervals import Estimate, estimate
from battleforge.analysis.training.arena import is_for_one_player
from battleforge.core.model.targets import shared_metrics
from battleforge.core.protocols import main_team
from battleforge.core.text.words import capitalised

EVEN = ((0.4, 0.6),)
STRONG_START = beyond(0.5, 0.2)
SHARP_FIGURE, WIDEST_FIGURE = 0.15, 0.2  # intervals; a wider one is told by its ends
FEW_UNDECIDED = 0.05
LEARNED_BANDS, KNOWING = (TRAINED, EXPERT), "once both sides know the map"

IS_EVEN, UNCLEAR, STAND_OFF = "even", "no side is clearly ahead", "end undecided"


class _Reading(NamedTuple):
    """The main thing to say of some bands' matches."""

    bands: tuple[str, ...]
    subject: str  # such as "whoever begins wins"
    shares: tuple[Estimate, ...] = ()  # how often, in each band
    counts_decided: bool = False  # whether many matches are left out of those

    @property
    def tenths(self) -> tuple[int, int]:
        """At least and at most."""
        told = [each if _width(each) > WIDEST_FIGURE else each[:1] for each in self.shares]
        tenths = [round(10 * figure) for each in told for figure in each] or [0]
        return min(tenths), max(tenths)

    def joined(self, other: "_Reading") -> "_Reading | None":
        """As one, if they would read much the same."""
        counts_decided = self.counts_decided or other.counts_decided
        both = _Reading(
            self.bands + other.bands, self.subject, self.shares + other.shares, counts_decided
        )
        least, most = both.tenths
        is_near = most - least <= 1 or self.tenths == other.tenths
        return both if self.subject == other.subject and is_near else None


def headline(samples: Mapping[str, Sample]) -> str:
    """`samples` are by band, weakest first."""
    first = next(iter(samples.values()))
    is_alone = len(first.bots) - len(first.design.fixed_teams) == 1
    return f"{capitalised(_difficulty(samples) if is_alone else _balance(samples))}."


def _difficulty(samples: Mapping[str, Sample]) -> str:
    readings: list[_Reading] = []
    for band, sample in samples.items():
        wins = sample.estimate(f"win_share.{main_team(sample.design)}")
        # A few matches that fit the band below would only blur its figure.
        below = readings[-1].shares[0] if readings else wins
        if _width(wins) <= max(SHARP_FIGURE, 2 * _width(below)) or wins.is_apart(below):
            readings.append(_Reading((band,), "", (wins,)))
    first, *others = _grouped(readings)
    if len(first.bands) == len(samples):
        return f"players win {_how_often(first)} at every level of skill{_besides_wins(samples)}"
    clauses = [f"{players_text(first.bands)} win {_how_often(first)}"]
    clauses += [f"{players_text(each.bands)} {_how_often(each)}" for each in others]
    return ", and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))


def own_metrics(sample: Sample) -> list[str]:
    """In a game for one player, those that say how well a match went, whoever won it."""
    design = sample.design
    own = {*design.metrics} - {*shared_metrics(design.team_ids)}
    return [each for each in sample.summary().index if each in own and is_for_one_player(design)]


def _besides_wins(samples: Mapping[str, Sample]) -> str:
    weakest, *_, strongest = samples
    for metric in own_metrics(samples[weakest]):
        ends = {band: samples[band].estimate(metric) for band in (weakest, strongest)}
        texts = {band: number_text(metric, each.value) for band, each in ends.items()}
        if ends[weakest].is_apart(ends[strongest]) and texts[weakest] != texts[strongest]:
            figures = (f"{text} for {players_text([band])}" for band, text in texts.items())
            return f"; skill shows in {metric_label(metric)}: {', and '.join(figures)}"
    return ""


def _width(share: Estimate) -> float:
    return share.high - share.low


def _balance(samples: Mapping[str, Sample]) -> str:
    readings = [_read(band, sample) for band, sample in samples.items()]
    if all(each.subject == UNCLEAR for each in readings):
        return "there are too few matches to tell who is ahead, at any level of skill"
    # The weakest players earn no clause of their own, and nor do a few matches that fit the rest.
    worth_telling = [each for each in readings if not _adds_nothing(each, readings, samples)]
    groups = _grouped(worth_telling)
    groups = [each for each in groups if {*each.bands} - {*WEAK_BANDS}] or groups
    if len(groups) > 2 and (outer := groups[0].joined(groups[-1])):
        groups = [outer, *groups[1:-1]]
    first, *others = groups
    if len(first.bands) == len(samples):
        return f"{_claim(first)} at every level of skill"
    text = f"{_claim(first)} {_for_whom(first)}"
    for before, group in zip(groups, others, strict=False):
        claim = "it is " * (group.subject == IS_EVEN) + _claim(group)
        is_more_of_it = before.subject == group.subject and group.shares
        text += f", and {_how_often(group)}" if is_more_of_it else f"; {claim}"
        text += f" {KNOWING if group.bands == LEARNED_BANDS else _for_whom(group)}"
    return text


def _read(band: str, sample: Sample) -> _Reading:
    """By the same intervals that a reader sees beside the headline."""
    undecided, lead = sample.estimate("undecided"), _first_teams_share(sample)
    if undecided.low > 0.5:
        return _Reading((band,), STAND_OFF, (undecided,))

    def leading(share: Estimate, subjects: Sequence[str]) -> _Reading:
        subject, won = (subjects[0], share) if share.value > 0.5 else (subjects[1], share.opposite)
        return _Reading((band,), subject, (won,), undecided.value > FEW_UNDECIDED)

    if sample.has_both_starters and region_of(start := sample.estimate(FIRST_MOVER), STRONG_START):
        return leading(start, ["whoever begins wins", "whoever goes second wins"])
    if region_of(lead, beyond(0.5)) and abs(lead.value - 0.5) > SLIGHT_LEAD:
        return leading(lead, [*map(_team_wins, sample.design.team_ids)])
    return _Reading((band,), IS_EVEN if region_of(lead, EVEN) else UNCLEAR)


def _first_teams_share(sample: Sample) -> Estimate:
    """Of the decided matches."""
    return estimate(sample.matches["winner"].dropna() == sample.design.team_ids[0])


def _team_wins(team: str) -> str:
    is_plural = team.endswith("s") and not team.endswith(("ss", "is", "os", "us"))
    return f"the {team} win" if is_plural and team.islower() else f"team {team} wins"


def _adds_nothing(
    reading: _Reading, readings: Sequence[_Reading], samples: Mapping[str, Sample]
) -> bool:
    """Whether it is unclear, and its figures fit those of the nearest band that is not."""
    if reading.subject != UNCLEAR:
        return False
    at = readings.index(reading)
    clear = (place for place, each in enumerate(readings) if each.subject != UNCLEAR)
    nearest = readings[min(clear, key=lambda place: abs(place - at))]
    own, other = (samples[each.bands[0]] for each in (reading, nearest))
    metrics = ["undecided", *[FIRST_MOVER] * own.has_both_starters]
    return not _first_teams_share(own).is_apart(_first_teams_share(other)) and not any(
        own.estimate(metric).is_apart(other.estimate(metric))
        for metric in metrics
        if nearest.subject != IS_EVEN
    )


def _grouped(readings: Sequence[_Reading]) -> list[_Reading]:
    """From the strongest down, since it matters most that those are told together."""
    groups: list[_Reading] = []
    for reading in reversed(readings):
        joined = reading.joined(groups[0]) if groups else None
        groups[: 0 if joined is None else 1] = [joined or reading]
    return groups


def _how_often(reading: _Reading) -> str:
    least, most = reading.tenths
    decided = " decided matches" * reading.counts_decided
    # A bound comes from the intervals, since rounding to the nearest would overstate it.
    floor = math.floor(10 * min(each.low for each in reading.shares))
    ceiling = math.ceil(10 * max(each.high for each in reading.shares))
    if least == 10 and floor >= 9:
        return f"nearly all{decided or ' matches'}"
    if most == 0 and ceiling <= 1:
        return "hardly any matches"
    if most == 10:
        return f"at least {floor} in 10{decided}"
    if least == 0:
        return f"at most {ceiling} in 10{decided}"
    joint = "or" if most - least == 1 else "to"
    return f"{least}{f' {joint} {most}' * (least < most)} in 10{decided}"


def _claim(reading: _Reading) -> str:
    if reading.subject == STAND_OFF:
        often = _how_often(reading)
        return f"{often}{' matches' * (not often.endswith('matches'))} {STAND_OFF}"
    return f"{reading.subject} {_how_often(reading)}" if reading.shares else reading.subject


def _for_whom(reading: _Reading) -> str:
    return f"{'for' if reading.subject == IS_EVEN else 'among'} {players_text(reading.bands)}"
