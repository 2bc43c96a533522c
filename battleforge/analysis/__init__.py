"""Designs in, DataFrames out."""

from battleforge.analysis.cards import engine as _cards  # noqa: F401
from battleforge.analysis.cards import parameters as _card_dials  # noqa: F401 - plugs a game in
from battleforge.analysis.raid import engine as _raid  # noqa: F401
from battleforge.analysis.raid import parameters as _raid_dials  # noqa: F401
from battleforge.analysis.running.simulation import simulate
from battleforge.analysis.tactics import counterparts as _tactics_counterparts  # noqa: F401
from battleforge.analysis.tactics import engines as _tactics  # noqa: F401
from battleforge.analysis.tactics import parameters as _tactics_dials  # noqa: F401

__all__ = ["simulate"]
