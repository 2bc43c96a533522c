"""The tabbed pages of an editor, and those that are made from a file model."""

from collections.abc import Callable, Container, Mapping
from functools import partial
from html import escape
from typing import Any, Protocol, get_origin

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import KeyPath, fields_of
from battleforge.widgets.controls import HTML
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.groups import Forms, is_document
from battleforge.widgets.forms.rows import Control
from battleforge.widgets.parts import Chip, Chips, Part, box, set_visible


class Page(Part, Protocol):
    def refresh(self) -> None: ...


Pages = Mapping[str, Callable[[], Page]]


class Tabs:
    """A page is built when it is first opened, and only the open one is kept up to date."""

    def __init__(self, session: EditSession[Any], pages: Pages) -> None:
        self._makers = pages
        self._pages: dict[str, Page] = {}
        self.title = next(iter(pages))
        self.counts: dict[str, int] = {}  # shown after a title
        self._bar = Chips(lambda title: session.do(partial(self.open, title)))
        self._body = box("bf-pages")
        self.widget = box("bf-tabs", self._bar.add_class("bf-tab-bar"), self._body)

    def open(self, title: str) -> None:
        self.title = title

    @property
    def open_titles(self) -> list[str]:
        """Its own, and those of the tabs inside that."""
        page = self._pages.get(self.title)
        return [self.title, *(page.open_titles if isinstance(page, Tabs) else ())]

    def refresh(self) -> None:
        if self.title not in self._pages:
            self._pages[self.title] = self._makers[self.title]()
        self._pages[self.title].refresh()
        for title, page in self._pages.items():
            set_visible(page.widget, title == self.title)
        self._body.children = [page.widget for page in self._pages.values()]
        labels = {t: f"{t} ({self.counts[t]})" if self.counts.get(t) else t for t in self._makers}
        self._bar.show(map(Chip, labels, labels.values()), [self.title])


class FormPage:
    def __init__(self, make: Callable[[], Control], path: KeyPath, note: str = "") -> None:
        self._control, self._path = make(), path
        heading = [HTML(escape(note)).add_class("bf-heading")] if note else []
        self.widget = box("bf-page", *heading, self._control.widget)

    def refresh(self) -> None:
        self._control.show(self._path)


def model_pages(
    forms: Forms, model: Any, path: KeyPath = (), apart: Container[str] = ()
) -> dict[str, Callable[[], Page]]:
    """A page for each table by id, inner document and field set `apart`, and one for the rest."""
    pages: dict[str, Callable[[], Page]] = {}
    paged = [
        f
        for f in fields_of(model)
        if f.name in apart or get_origin(f.annotation) is FrozenDict or is_document(f)
    ]
    # A file defines its parts before the things that are made of them, which matter most.
    for field in reversed(paged):
        title, place = field.hint.label.capitalize(), (*path, field.name)
        if is_document(field):
            pages[title] = partial(Tabs, forms.session, model_pages(forms, field.annotation, place))
        else:
            pages[title] = partial(FormPage, partial(forms.control, field), place, field.hint.help)
    rest = partial(forms.form, model, lambda field: field not in paged)
    return pages | {"General": partial(FormPage, rest, path)}
