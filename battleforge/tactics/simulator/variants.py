"""Narrower kernels, for the designs and bots that leave much of the simulator unused.

Each is one more compile for whoever needs it, so there are few.
"""

from battleforge.compiler.recipes import GENERAL, Variant
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design
from battleforge.tactics.simulator.playout import Players

USUAL_TILES = 256  # the standard rules allow 16x16

_NO_SKIRMISH = {"is_skirmish": False, "has_weapons": False}
_NO_FORMULAS = {
    **dict.fromkeys(("has_scripts", "has_combat", "has_free_strikes", "uses_groups"), False),
    **dict.fromkeys(("moments", "ground_triggers"), 0),
}
_STANDARD_BATTLEFIELD = {
    **dict.fromkeys(("is_hex", "has_slants", "through_friends", "has_zone_of_control"), False),
    **dict.fromkeys(("costs_change", "reach_changes", "has_listed", "has_behaviour"), False),
    "has_plain_moves": True,
    "turn_order": codes.SIDES,
    "moves_a_turn": 2,
}
_INSTANT_EFFECTS = {"has_shoves": False, "has_lasting": False}
_STANDARD = _NO_SKIRMISH | _NO_FORMULAS | _STANDARD_BATTLEFIELD | _INSTANT_EFFECTS
_OWN_COMBAT = _NO_SKIRMISH | {"has_scripts": True, "has_combat": True}

VARIANTS = (
    Variant("standard", (*_STANDARD.items(), ("looks_ahead", False)), USUAL_TILES),
    Variant("standard-lookahead", (*_STANDARD.items(),), USUAL_TILES),
    Variant("own-combat", (*_OWN_COMBAT.items(),), USUAL_TILES),
    GENERAL,
)


def narrowest_variant(design: Design, players: Players) -> Variant:
    facts = design._asdict() | design.own._asdict() | design.goals._asdict() | players._asdict()
    return next(
        variant
        for variant in VARIANTS
        if design.width * design.height <= variant.most_tiles
        and all(facts[name] == value for name, value in variant.fixed)
    )
