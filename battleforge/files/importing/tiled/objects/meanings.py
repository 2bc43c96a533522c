"""What an object stands for and whose it is, from its class, properties, name and layers."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from battleforge.core.text.cells import keyword
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.tiled.models import Layer
from battleforge.files.importing.tiled.objects.markers import Marker
from battleforge.files.importing.tiled.project import CustomTypes, Properties
from battleforge.tactics.model.catalog import Catalog

_WORDS = {
    "unit": "unit units character characters actor actors",
    "zone": "zone zones deployment deploy spawn spawns start",
    "objective": "objective objectives",
    "reach": "reach exit exits escape",
    "score": "score scoring",
    "defeat": "defeat",
    "survive": "survive",
    "goal": "goal goals",
    "team": "team teams faction",
}
ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_GOALS = ("reach", "score", "defeat", "survive")
_VAGUE = ("goal", "team", "zone")  # as in `score zone`, another word says more
_IDLE = {
    "object",
    "objects",
    "layer",
    "group",
    "area",
    "point",
    "points",
    "tile",
    "tiles",
    "entities",
}
ARCHETYPE_KEYS = ("archetype", "unit_type", "unit", "class", "type", "kind")
TEAM_KEYS = ("team", "side", "faction", "owner")


class Meaning(NamedTuple):
    role: str  # one of `_WORDS`
    archetype: str = ""
    teams: Sequence[str] = ()  # the words that may name its team, the likeliest first
    has_own_team: bool = False  # whether a property gives the first of those


def _words(text: object) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(text))  # as in DeploymentZone
    return [word for word in keyword(spaced).split("_") if word]


def _role_in(texts: Iterable[object]) -> str:
    roles = [ROLES[word] for text in texts for word in _words(text) if word in ROLES]
    return min(roles, key=lambda role: (role in _VAGUE, role == "team"), default="")


def team_in(text: str) -> str:
    """`Red units` gives `red`, `Team 2` gives `team_2`, and `Object Layer 1` nothing."""
    words = _words(text)
    rest = [word for word in words if word not in ROLES and word not in _IDLE]
    if all(map(str.isdecimal, rest)):
        is_numbered_team = rest and any(ROLES.get(word) == "team" for word in words)
        return id_of(" ".join(["team", *rest])) if is_numbered_team else ""
    return id_of(text if rest == words else " ".join(rest))


def matching(text: object, names: Collection[str]) -> str | None:
    """The name that this is, in any letter case, and with spaces or dashes for underscores."""
    if str(text) in names:
        return str(text)
    bare = "".join(_words(id_of(str(text))))
    return next((name for name in names if "".join(_words(id_of(name))) == bare), None)


class Reader:
    def __init__(self, catalog: Catalog, types: CustomTypes) -> None:
        self._catalog, self._types = catalog, types

    def of_layer(self, layer: Layer) -> Properties:
        return self._types.properties(layer.kind, layer)

    def teams_of(self, lineage: Sequence[Layer]) -> tuple[list[str], list[str]]:
        """Those that a layer or its groups give as a property, and those that they are named."""
        given = [team for layer in lineage for team in _given_teams(self.of_layer(layer))]
        return given, [team for layer in lineage if (team := team_in(layer.name))]

    def meaning(self, marker: Marker) -> Meaning | None:
        """None for decoration."""
        archetype = self._archetype(marker)
        if not (role := "unit" if archetype else _role(marker)):
            return None
        of_layers, layers = self.teams_of(marker.lineage)
        if given := [*_given_teams(marker.properties), *of_layers]:
            return Meaning(role, archetype, given[:1], has_own_team=True)
        # As in a unit of the class `enemy`, or a zone that is named `red`.
        own = [marker.kind] if role == "unit" else [marker.name, marker.kind]
        own = [team_in(each) for each in own if not matching(each, self._catalog.archetypes)]
        teams = [*own, *layers] if role == "team" else [*layers, *own]
        return Meaning(role, archetype, [*filter(None, teams)])

    def _archetype(self, marker: Marker) -> str:
        names = [marker.kind]
        if _role_in([marker.kind]) in ("", "unit") or "spawn" in _words(marker.kind):
            said = [marker.properties[key] for key in ARCHETYPE_KEYS if key in marker.properties]
            names = [*map(str, said), marker.kind]
            if "archetype" not in marker.properties:
                names += [marker.name, marker.name.rstrip("0123456789 _-#")]
        found = (matching(name, self._catalog.archetypes) for name in names if name)
        return next(filter(None, found), "")


def _role(marker: Marker) -> str:
    """Of an object that names no archetype."""
    given = marker.properties
    said = [given[key] for key in (*ARCHETYPE_KEYS, "goal") if key in given]
    layers = [text for layer in marker.lineage for text in (layer.kind, layer.name)]
    # With a class of its own, a `start sign` on the layer `goals` is still decoration.
    hints = (
        [marker.name, *layers] if not marker.kind else [marker.name] * (not team_in(marker.name))
    )
    of_hints = (
        role
        for hint in hints
        if (role := _role_in([hint])) and (role != "team" or hint is marker.name)
    )
    role = _role_in([marker.kind]) or _role_in(said) or next(of_hints, "")
    if "archetype" in given or (not role and any(_given_teams(given))):
        return "unit"
    if role in ("goal", "objective", "zone"):
        keys = [key for key in _GOALS if key in given and (role != "zone" or key == "score")]
        exact = _role_in([*said, *keys, *[marker.name] * (role == "goal")])
        if exact in (*_GOALS, "objective"):
            return exact
        if role == "goal" or (role == "objective" and given.keys() & {"unit", "units"}):
            return "reach"
    return role


def _given_teams(properties: Properties) -> Iterator[str]:
    return filter(None, (id_of(str(properties[key])) for key in TEAM_KEYS if key in properties))
