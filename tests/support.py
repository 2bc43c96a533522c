"""What several test modules need."""

from collections import Counter
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from unittest.mock import patch

import battleforge as bf
from battleforge.core.protocols import unlabelled
from battleforge.tactics.grid.grids import SQUARE
from battleforge.tactics.rules.actions import Attack, Move
from battleforge.tactics.rules.events import Rolled
from benchmarks.examples import example_battle

ROOT = Path(__file__).parents[1]
# Frozen copies, so that a balance change in data/ breaks no test of the rules.
FIXTURES = Path(__file__).parent / "fixtures"
FROZEN = Path(__file__).parent / "frozen"  # as earlier releases saved them; never edited
# Trouble for HTML, for matplotlib's mathematics, and for its font.
MARKUP = '<img/src=x/onerror=alert(1)>$\\frac$&"騎'


def unit(unit_id, archetype, x, y, **stats):
    return {"id": unit_id, "archetype": archetype, "at": [x, y], **stats}


def arena(red, blue, rows=("........",) * 8, objective=None, rounds=2, **changes):
    """A scenario on the standard catalog, with just these units, wherever they are put."""
    victory = {"condition": "eliminate_all"}
    if objective:
        victory = {"condition": "hold_objective", "objective": objective, "rounds": rounds}
    teams = {
        name: {"zone": [each["at"] for each in units], "units": units}
        for name, units in (("red", red), ("blue", blue))
    }
    rules = {"board_size": [1, 32], "square_board": False, "team_size": [1, 16]}
    layout = {"map": "\n".join(rows), "teams": teams, "victory": victory, "rules": rules}
    changes = {path.replace("__", "."): value for path, value in changes.items()}
    return bf.load(FIXTURES / "clearing.toml").tweak(layout | changes)


def skirmish(red, blue, rows=("........",) * 8, **changes):
    """Like `arena`, under the skirmish rules. A scout may carry any weapon."""
    catalog = bf.load(FIXTURES / "skirmish.toml")
    weapons = dict(catalog.weapons) | changes.pop("weapons", {})
    armed = {"weapons": weapons, "archetypes__scout__weapons": [*weapons], "rules__skirmish": True}
    return arena(red, blue, rows, **armed | changes)


def own_battle(name):
    """Five a side, on the frozen copy of one of the five catalogs with their own combat."""
    return example_battle(bf.load(FIXTURES / f"{name}.toml"))


def own_clash(name, changes=None, **tiles):
    """That battle, with these units moved to these tiles."""
    battle = own_battle(name)
    moved = {f"units.{key}.at": [*tile] for key, tile in tiles.items()}
    zones = {
        f"teams.{team}.zone": [[*tiles.get(each.id, each.at)] for each in side.units]
        for team, side in battle.teams.items()
    }
    return battle.tweak(zones | moved | (changes or {}))


def effect(kind, value, turns=None, affects=None):
    return {"type": kind, "value": value, "turns": turns, "affects": affects}


def ability(*effects, target="tile", **keys):
    return {"range": 9, "target": target, "effects": effects, **keys}


def scouts_with(**abilities):
    """The changes that give every scout these abilities."""
    added = {f"abilities__{name}": each for name, each in abilities.items()}
    return added | {"archetypes__scout__abilities": [*abilities]}


def played(match, *actions):
    for action in actions:
        match = match.apply(action)
    return match


def rolls(match):
    return [die for step in match._steps for die in step.all_of(Rolled)]


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def plain_bot(match, rng):
    """The yardstick: hit a random neighbour, or else close in. It uses no abilities."""
    actions = match.legal_actions()
    if attacks := [action for action in actions if isinstance(action, Attack)]:
        return rng.choice(attacks)
    objective = match.design.victory.objective
    enemies = [each.at for each in match.units if each.is_alive and each.team != match.active_team]

    def gap(tile):
        return min(SQUARE.distance(tile, goal) for goal in ([objective] if objective else enemies))

    gaps = {each.id: gap(each.at) for each in match.units}
    moves = [a for a in actions if isinstance(a, Move) and gap(a.to) < gaps[a.unit]]
    if not moves:
        return "end"
    mover = rng.choice(moves).unit
    moves = [move for move in moves if move.unit == mover]
    nearest = min(gap(move.to) for move in moves)
    return rng.choice([move for move in moves if gap(move.to) == nearest])


@contextmanager
def counting_matches():
    """How often each match of a run is played, by design, bots and seed."""
    from battleforge.analysis.running import scheduler  # slow, and most tests need none of it

    counts, usual = Counter(), scheduler._Job

    def job(position, design, run, engine, unplayed):
        players = unlabelled(design), *engine.bot_names.items()
        counts.update(product([players], run.seeds().tolist()))
        return usual(position, design, run, engine, unplayed)

    with patch.object(scheduler, "_Job", job):
        yield counts
