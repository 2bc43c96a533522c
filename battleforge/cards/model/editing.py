"""What has to follow an edit in a form, so that an encounter stays playable."""

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import FACES
from battleforge.core.model.editing import Edits
from battleforge.core.model.fields import KeyPath, value_at
from battleforge.core.model.file_model import Data


class EncounterEdits(Edits[Encounter]):
    def set(self, document: Encounter, path: KeyPath, value: object) -> Encounter:
        match path:
            case ("enemies", str(enemy), "pattern"):
                return self.tweak(document, _with_pattern(document, enemy, value))
            case (*_, "rolls") if not value:
                value = None
            case (*_, "effects", int(), "type") if value != "hit":
                return self.tweak(document, {path: value, (*path[:-1], "times"): 1})
        return super().set(document, path, value)

    def applies(self, document: Encounter, path: KeyPath) -> bool:
        value = value_at(document, path)  # one that is set by mistake must stay in reach
        match path:
            case ("enemies", str(enemy), *_, "rolls" | "loop_to" as key):
                wanted = "die" if key == "rolls" else "track"
                return value is not None or document.enemies[enemy].pattern == wanted
            case (*_, "effects", int(), "times"):
                return bool(value != 1 or value_at(document, (*path[:-1], "type")) == "hit")
        return True

    def new_entry(self, document: Encounter, table: KeyPath, like: str | None) -> Data:
        entry = super().new_entry(document, table, like)
        if table == ("heroes",) and like is None:
            entry["deck"] = dict.fromkeys(list(document.cards)[:1], document.rules.hand_size)
        return entry


def _with_pattern(encounter: Encounter, enemy: str, pattern: object) -> dict[KeyPath, object]:
    """A die's faces are shared out among the actions; the other patterns have none."""
    count, start = len(encounter.enemies[enemy].actions), ("enemies", enemy)
    values: dict[KeyPath, object] = {(*start, "pattern"): pattern}
    if pattern != "track":
        values[*start, "loop_to"] = None
    for position in range(count):
        faces = [face for at, face in enumerate(FACES) if at * count // len(FACES) == position]
        values[*start, "actions", position, "rolls"] = faces if pattern == "die" and faces else None
    return values
