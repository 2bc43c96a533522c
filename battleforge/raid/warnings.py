"""Warnings: what a dungeon allows, but can never happen or be used."""

from battleforge.core.model.checks import Violations, fault_at, lookalikes
from battleforge.core.model.targets import target_warnings
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.pieces import KINDS
from battleforge.raid.registries import flat
from battleforge.raid.validation import FEWEST_ROOMS


@supplies(Dungeon._find_warnings)
def dungeon_warnings(dungeon: Dungeon) -> Violations:
    """Those about its rooms and prices wait until it is valid."""
    cycles = dungeon.cycles
    raids = cycles, f"a campaign has {counted(cycles, 'raid')}"
    yield from target_warnings(dungeon.targets, dungeon.team_ids, cycles, raids_repelled=raids)
    for kind in KINDS:
        yield from lookalikes(f"{kind}s", getattr(dungeon, f"{kind}s"))
    if not dungeon.validate():
        yield from _rooms(dungeon)
        yield from _prices(dungeon)


def _rooms(dungeon: Dungeon) -> Violations:
    built = {each.room for each in dungeon.path}
    for name, room in dungeon.rooms.items():
        if name not in built and room.role:
            problem = f"is not in the path, and no {room.role} can be built. Use it, or remove it."
            yield fault_at("never_used", f"rooms.{name}", problem)
        elif name not in built and dungeon.max_rooms == FEWEST_ROOMS:
            problem = f"can never be built, since max_rooms is {FEWEST_ROOMS}. Raise that."
            yield fault_at("never_used", f"rooms.{name}", problem)
        elif room.role == "core" and room.defense:
            problem = "never counts: a party that enters the core has won. Give it to another room."
            yield fault_at("no_effect", f"rooms.{name}.defense", problem)


def _prices(dungeon: Dungeon) -> Violations:
    ruleset = dungeon._ruleset
    if ruleset.reward_rule is not flat:  # a designer's own may pay anything
        return
    most, campaign = _most_gold(dungeon), counted(dungeon.cycles, "cycle")
    for kind in KINDS:
        owned = {getattr(room, kind) for room in ruleset.path}
        for piece in ruleset.for_sale[kind]:
            is_in_file = piece.id in getattr(dungeon, f"{kind}s")
            if is_in_file and piece.cost > most and piece.id not in owned:
                problem = (
                    f"is {piece.cost:,}, but a campaign of {campaign} never has more than {most:,} "
                    "gold to spend. Lower it, or raise economy.starter_gold or base_reward."
                )
                yield fault_at("never_used", f"{kind}s.{piece.id}.cost", problem)


def _most_gold(dungeon: Dungeon) -> int:
    """With every raid but the last repelled, the best fitting in each room, and everything sold."""
    ruleset, economy = dungeon._ruleset, dungeon.economy
    best_fitting = max((each.reward for each in ruleset.pieces["fitting"].values()), default=0)
    reward = economy.base_reward + (dungeon.max_rooms - 2) * best_fitting
    worth = sum(piece.cost for room in ruleset.path[1:-1] for piece in ruleset.contents(room))
    return economy.starter_gold + int(ruleset.refund * worth) + (dungeon.cycles - 1) * reward
