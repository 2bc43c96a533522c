"""Which pictures the words of an id suggest. It bears on nothing but pictures."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Literal

# A word that is listed twice suggests the earlier picture first. Each picture's name is a word too.
TERRAIN_WORDS = {
    "grass": "grassland meadow lawn",
    "plain": "steppe prairie savanna",
    "field": "heath moor pasture",
    "floor": "flagstone corridor room cave",
    "ash": "waste wasteland",
    "sand": "desert dune beach",
    "snow": "ice tundra",
    "trees": "tree wood woodland grove orchard jungle",
    "pines": "pine forest taiga wood",
    "hills": "hill slope highland",
    "mountains": "mountain ridge peak cliff crag",
    "swamp": "marsh bog fen mud",
    "crater": "pit foxhole trench",
    "village": "house hut farm hamlet camp",
    "town": "city building base factory",
    "road": "path street track trail highway",
    "bridge": "",
    "river": "stream water canal moat",
    "ford": "shallow shoal reef",
    "sea": "ocean lake water",
    "lava": "magma",
    "gate": "door portcullis",
    "wall": "rampart pillar",
    "rock": "bedrock stone",
    "tower": "mast pylon antenna",
    "fort": "fortress castle keep stronghold tower",
    "rubble": "debris scree boulder ruin rock stone",
}
UNIT_WORDS = {
    "axe": "axeman reaver brigand bandit berserker barbarian raider hatchet",
    "banner": "marshal captain commander general leader officer herald",
    "bat": "leech vampire",
    "book": "scholar sage scribe tome",
    "bow": "archer bowman ranger hunter poacher longbow shortbow crossbow crossbowman",
    "chalice": "priest priestess cleric healer monk bishop",
    "crown": "heir king queen prince princess lord lady emperor",
    "hood": "stalker rogue assassin spy",
    "dagger": "thief knife rogue assassin",
    "flame": "pyromancer fire elemental dragon",
    "giant": "troll brute titan golem club",
    "hat": "sorcerer sorceress wizard mage witch warlock",
    "helm": "ironclad knight paladin",
    "horns": "warlord chief chieftain demon minotaur",
    "horse": "lancer cavalry cavalier rider horseman knight",
    "hound": "dog wolf beast",
    "ogre": "orc goblin troll",
    "pike": "pikeman spearman spear halberdier lance",
    "shield": "castellan guard guardian sentinel warden",
    "skull": "skeleton zombie undead lich ghoul necromancer",
    "sword": "champion swordsman fighter warrior hero greatsword",
    "swords": "duellist duelist fencer mercenary",
    "bug": "swarm spider insect alien",
    "chevrons": "veteran sergeant elite",
    "cross": "medic doctor",
    "helicopter": "gunship chopper copter",
    "howitzer": "artillery cannon mortar",
    "jeep": "recon car truck buggy",
    "plane": "jet bomber aircraft",
    "rifle": "militia sniper gunner carbine",
    "rocket": "missile bazooka",
    "ship": "boat destroyer cruiser battleship frigate",
    "soldier": "rifles rifleman infantry trooper marine",
    "tank": "",
    "walker": "mech robot",
}

if TYPE_CHECKING:
    LookName = str
    GlyphName = str
else:
    LookName, GlyphName = Literal[*sorted(TERRAIN_WORDS)], Literal[*sorted(UNIT_WORDS)]


def suggested(key: str, table: Mapping[str, str]) -> Iterator[str]:
    """The best first. The last word counts most, as in `forest_road`, and a plural counts too."""
    for word in reversed(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", key)):
        for form in dict.fromkeys((word.lower(), word.lower().removesuffix("s"))):
            yield from (name for name, words in table.items() if form in (name, *words.split()))
