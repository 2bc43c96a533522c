"""For which players a finding holds."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.band_words import GOOD_BANDS, WEAK_BANDS, players_text
from battleforge.core.text.words import capitalised

Agreement = Literal["agrees", "disagrees", "cannot tell"]


class Opinion(NamedTuple):
    """What one band makes of a finding."""

    verdict: Agreement
    figure: str
    bot: str


class Standing(IntEnum):
    """With good players. Findings are told in this order."""

    HOLDS = 0
    UNKNOWN = 1
    MIXED = 2
    CASUAL_ONLY = 3


class Scope(NamedTuple):
    bands: Sequence[str]  # all that there are, weakest first
    own: str  # the one whose figure the finding gives
    others: Mapping[str, Opinion]  # of those that were asked

    def _those_who(self, verdict: Agreement) -> list[str]:
        verdicts = {self.own: "agrees"} | {band: o.verdict for band, o in self.others.items()}
        return [band for band in self.bands if verdicts.get(band) == verdict]

    @property
    def standing(self) -> Standing:
        holds = any(band in GOOD_BANDS for band in self._those_who("agrees"))
        if any(band in GOOD_BANDS for band in self._those_who("disagrees")):
            return Standing.MIXED if holds else Standing.CASUAL_ONLY
        return Standing.HOLDS if holds else Standing.UNKNOWN

    @property
    def label(self) -> str:
        holding, failing = self._those_who("agrees"), self._those_who("disagrees")
        if len(holding) == len(self.bands):
            return "Holds for all players"
        if self.standing == Standing.MIXED and DEFAULT_BOT not in failing:
            return f"Not for {players_text(failing, 'or')}"
        is_limited = any(band not in WEAK_BANDS for band in failing)
        return f"{'Only' if is_limited else 'Holds'} for {players_text(holding)}"

    @property
    def remark(self) -> str:
        """The other bands' figures. Those of weak players are news only if they disagree."""
        first, *rest = [
            (players_text([band]), opinion)
            for band, opinion in self.others.items()
            if band not in WEAK_BANDS or opinion.verdict == "disagrees" or len(self.others) == 1
        ]
        clauses = [f"for {first[0]} it is {first[1].figure}"]
        clauses += [f"for {players} {opinion.figure}" for players, opinion in rest]
        text = f"{capitalised('; '.join(clauses))}."
        if doubtful := [band for band in self._those_who("cannot tell") if band not in WEAK_BANDS]:
            text += f" That does not settle it{f' for {players_text(doubtful)}' * bool(rest)}."
        return text
