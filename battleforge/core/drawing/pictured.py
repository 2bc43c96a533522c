"""A base for the designs and matches that draw themselves in a notebook."""

from battleforge.core.drawing.shapes import Picture
from battleforge.core.supplied import supplied


class Pictured:
    __slots__ = ()

    @supplied
    def _picture(self) -> Picture:
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: object) -> object:
        from battleforge.core.drawing.painter import mimebundle  # matplotlib is slow to load

        return mimebundle(self._picture())
