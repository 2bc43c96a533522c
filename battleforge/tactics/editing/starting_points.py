"""The bundled scenarios that have their own rules, from which a new design may start."""

from battleforge.core.model.documents import UNTITLED, Source
from battleforge.tactics.model.scenario import Scenario

STARTING_POINTS = {
    "twin-fords": "Fantasy on hexes: retaliation, zones of control",
    "bridgehead": "Modern war: a damage chart, and bases to take",
    "the-gate": "Heroes: critical hits, and guards to get past",
    "ogre-den": "Role-playing: a d20, initiative and monsters",
    "relay": "Miniatures: squads take turns, and score points",
}


def as_new(scenario: Scenario) -> Scenario:
    """With no name and no file. Its catalog still extends what it did."""
    return scenario.tweak({"id": UNTITLED, "name": None})._with_source(Source())
