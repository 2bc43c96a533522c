"""What a game gives the editor. A game that gives nothing gets forms made from its file model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from battleforge.analysis.running.forecast import Reading
from battleforge.core.dispatch import by_game
from battleforge.core.drawing.shapes import Picture
from battleforge.core.errors import UsageError, Violation
from battleforge.core.model.documents import Document
from battleforge.core.model.editing import Edits
from battleforge.core.protocols import Bots
from battleforge.core.text.words import shown
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.parts import Part
from battleforge.widgets.studio.changes_page import ChangesPage
from battleforge.widgets.studio.pages import Pages, Tabs, model_pages

CHANGES, RULES = "Changes", "Rules"


class Stage(Part, Protocol):
    """The picture of a design, beside its forms."""

    def refresh(self, reading: Reading | None) -> None: ...
    def hint(self) -> str:
        """What the status line says when there is no notice."""

    def still(self) -> Picture: ...


class Example(Part, Protocol):
    """A design's rules at work. It takes the stage's place beside the pages that hold formulas."""

    def show(self, page: str) -> None: ...


class Start(NamedTuple):
    """Something that a new design may begin as."""

    summary: str
    make: Callable[[], Document]


@dataclass
class EditorParts:
    session: EditSession[Any]
    pages: Pages
    stage: Stage | None = None
    opponent: Bots | None = None  # whom a playtest is against
    metrics: Sequence[str] = ("undecided", "rounds")  # in the live panel, after the win shares
    aside: Callable[[], str] = str  # HTML for the panel of a catalog that has no problems
    css: str = ""
    hint: str = "A changed value is marked, and the arrow beside it resets it."  # beside no stage
    example: Callable[[Sequence[str]], Example | None] = lambda titles: None  # for the open tabs
    warnings: Callable[[], Sequence[Violation]] = tuple  # besides the document's own
    starts: Mapping[str, Start] = field(default_factory=dict)  # what New offers
    tabs: Tabs = field(init=False)

    def __post_init__(self) -> None:
        self.tabs = Tabs(self.session, {**self.pages, CHANGES: lambda: ChangesPage(self.session)})


@by_game
def parts_for(design: object) -> EditorParts:
    raise UsageError(
        f'edit takes a design or a catalog, as in bf.edit(bf.load("ford")), not {shown(design)}.'
    )


@parts_for.register
def _forms_alone(design: Document) -> EditorParts:
    session = EditSession(design, Edits())
    return EditorParts(session, model_pages(Forms(session), type(design)))
