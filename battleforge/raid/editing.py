"""What the forms must know about a dungeon."""

from dataclasses import replace

from battleforge.core.model.editing import Edits
from battleforge.core.model.fields import Hint, KeyPath
from battleforge.core.model.file_model import FileModel
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.pieces import KINDS
from battleforge.raid.registry_tables import PIECES


class DungeonEdits(Edits[Dungeon]):
    def hint(self, document: Dungeon, path: KeyPath, hint: Hint) -> Hint:
        """The menus of the path also offer what has been registered."""
        hint = super().hint(document, path, hint)
        for kind in KINDS:
            if path[0] == "path" and path[-1] == kind:
                known = {**document._ruleset.pieces[kind], **PIECES[kind]}
                return replace(hint, choices=tuple(known))
        return hint

    def append(self, document: Dungeon, rows: KeyPath, model: type[FileModel]) -> Dungeon:
        """A new room goes before the core."""
        if rows != ("path",) or not (rooms := document._ruleset.for_sale["room"]):
            return super().append(document, rows, model)
        return self.set(
            document, rows, [*document.path[:-1], {"room": rooms[0].id}, *document.path[-1:]]
        )
