"""Designs in, DataFrames out."""

from battleforge.analysis.cards import dials as _card_dials  # noqa: F401 - plugs a game in
from battleforge.analysis.cards import engine as _cards  # noqa: F401
from battleforge.analysis.raid import dials as _raid_dials  # noqa: F401
from battleforge.analysis.raid import engine as _raid  # noqa: F401
from battleforge.analysis.simulation import simulate
from battleforge.analysis.tactics import counterparts as _tactics_counterparts  # noqa: F401
from battleforge.analysis.tactics import dials as _tactics_dials  # noqa: F401
from battleforge.analysis.tactics import engines as _tactics  # noqa: F401

__all__ = ["simulate"]
