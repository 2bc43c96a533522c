"""The bundled catalogs that have their own combat, each with a battle to start a design from."""

from typing import NamedTuple


class StartingPoint(NamedTuple):
    summary: str
    top_rows: tuple[str, ...]  # half of a map, which is turned round to make the other
    team: tuple[str, ...]

    @property
    def rows(self) -> list[str]:
        return [*self.top_rows, *(row[::-1] for row in reversed(self.top_rows))]


STARTING_POINTS = {
    "marches": StartingPoint(
        "Fantasy: retaliation, resistances, day and night",
        ("...f....h.", "..........", ".v..f...f.", "..h....v..", "~~=..f..=."),
        ("ranger", "pikeman", "marshal", "ogre", "stalker"),
    ),
    "armour": StartingPoint(
        "Modern war: a damage chart, and artillery",
        ("..f..=..^.", ".T...=....", "...f.=.T..", ".^...=...f", "~~...=..f."),
        ("rifles", "rockets", "tank", "howitzer", "gunship"),
    ),
    "oath": StartingPoint(
        "Heroes: hit and critical chances, a weapon triangle",
        ("##......##", "..........", "..f....F..", ".F...f....", "...#....f."),
        ("poacher", "duellist", "heir", "lancer", "scholar"),
    ),
    "delve": StartingPoint(
        "Role-playing: a d20 against armour, free strikes",
        ("##......##", "#........#", "..r...#...", "..##....r.", "....r....."),
        ("hunter", "champion", "priest", "sorcerer", "hound"),
    ),
    "squads": StartingPoint(
        "Miniatures: squads that roll to hit, to wound and to save",
        ("..........", "..o...#...", ".....o...o", "..#.......", ".o....o..#"),
        ("militia", "veterans", "walker", "swarm", "militia"),
    ),
}
