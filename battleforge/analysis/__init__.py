"""Designs in, DataFrames out."""

# Importing these registers each game's engine, parameters and wording.
import battleforge.analysis.cards.arena
import battleforge.analysis.cards.engine
import battleforge.analysis.cards.parameters
import battleforge.analysis.raid.arena
import battleforge.analysis.raid.engine
import battleforge.analysis.raid.parameters
import battleforge.analysis.tactics.arena
import battleforge.analysis.tactics.counterparts
import battleforge.analysis.tactics.engines
import battleforge.analysis.tactics.parameters
import battleforge.analysis.tactics.wording  # noqa: F401
from battleforge.analysis.running.simulation import simulate

__all__ = ["simulate"]
