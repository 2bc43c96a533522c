"""Small pieces that every widget uses."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection, Coroutine, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from html import escape
from importlib.resources import files
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ipywidgets import DOMWidget, Widget
from jinja2 import Environment, StrictUndefined

from battleforge.analysis.running.background import LongJob
from battleforge.analysis.running.waiting import Stop
from battleforge.compiler.cache import is_compiling
from battleforge.core.errors import BattleForgeError
from battleforge.widgets.controls import Box, Button, Dropdown

T = TypeVar("T")
W = TypeVar("W", bound=Widget)
Act = Callable[[], str | None]  # it may return something to say

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
TELLING_SECONDS = 0.25
STALE = "bf-stale"  # the CSS class of a widget from an earlier run of its cell


class Notice(NamedTuple):
    """What a status line says."""

    text: str
    is_refusal: bool = False

    @classmethod
    def of(cls, error: Exception) -> "Notice":
        is_ours = isinstance(error, BattleForgeError)
        return cls(str(error) if is_ours else f"{type(error).__name__}: {error}", True)

    def html(self) -> str:
        kind, text = "bf-message bf-refused" if self.is_refusal else "bf-message", escape(self.text)
        return f'<div class="{kind}" role="status" title="{text}"><span>{text}</span></div>'


class Reporter:
    """Holds the notice for a status line. A widget sets the callbacks that show it."""

    def __init__(self) -> None:
        self.notice: Notice | None = None
        self.on_change: Callable[[], None] = lambda: None
        self.on_failure: Callable[[], None] = lambda: None  # if `on_change` itself raises

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Redraw afterwards. An exception in a callback would show nowhere, so it is caught."""
        try:
            try:
                yield
            except Exception as error:
                self.notice = Notice.of(error)
            self.on_change()
        except Exception as error:
            self.notice = Notice.of(error)
            self.on_failure()


def resource(name: str) -> str:
    return files("battleforge.widgets").joinpath(name).read_text(encoding="utf-8")


def macros(name: str, **helpers: object) -> dict[str, Any]:
    """The macros of a template, by name. They escape whatever a designer wrote."""
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.filters["with_code"] = with_code
    return vars(environment.from_string(resource(name), helpers).module)


def with_code(text: str) -> str:
    """As HTML. A message puts code between backticks."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def box(kind: str, *children: Widget) -> Box:
    return Box(children).add_class(kind)


def button(label: str, on_click: Callable[[], object], **options: str) -> Button:
    made = Button(description=label, **options)
    made.on_click(lambda _: on_click())
    return made


def repeating(made: Button) -> Button:
    """For a button that people press fast on purpose. Any other takes a double click as one."""
    return made.add_class("bf-repeats")


def set_class(widget: DOMWidget, name: str, is_on: object) -> None:
    (widget.add_class if is_on else widget.remove_class)(name)


def set_visible(widget: DOMWidget, is_visible: object) -> None:
    set_class(widget, "bf-hidden", not is_visible)


def close_all(widget: Widget) -> None:
    """`close` alone leaves a widget's children, layout and style open."""
    parts = [
        *getattr(widget, "children", ()),
        *(getattr(widget, n, None) for n in ("layout", "style")),
    ]
    widget.close()
    for part in parts:
        if isinstance(part, Widget):
            close_all(part)


def watch_views(widget: DOMWidget, on_change: Callable[[bool], None]) -> None:
    """Say whether a page shows it. Running its cell again would leave its tasks going unseen."""
    widget._view_count = 0
    widget.observe(
        lambda change: on_change(change.new > 0 and STALE not in widget._dom_classes), "_view_count"
    )


def has_event_loop() -> bool:
    """Not outside a notebook, where there is nobody to watch."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def start_task(work: Callable[[], Coroutine[Any, Any, None]]) -> "asyncio.Task[None] | None":
    return asyncio.create_task(work()) if has_event_loop() else None


async def in_background(call: Callable[[Stop], T], key: Hashable = None) -> T:
    """On a thread of low priority. Cancelling the task that waits for it stops it too."""
    job = LongJob(call, key)
    try:
        return await asyncio.wrap_future(job.future)
    finally:
        job.cancel()


async def telling_of_compiles(work: Awaitable[T], tell: Callable[[], object]) -> T:
    """While it waits, `tell` is called whenever `is_compiling` changes."""
    future, told = asyncio.ensure_future(work), False
    try:
        while not future.done():
            await asyncio.wait([future], timeout=TELLING_SECONDS)
            if not future.done() and told != (told := is_compiling()):
                tell()
        return future.result()
    finally:
        future.cancel()


class UserInput:
    """Tells a person's change to a widget from one that Python makes to show a value."""

    def __init__(self) -> None:
        self._is_ignored = False

    @contextmanager
    def ignored(self) -> Iterator[None]:
        self._is_ignored = True
        try:
            yield
        finally:
            self._is_ignored = False

    def listen(self, widget: W, on_input: Callable[[Any], object], trait: str = "value") -> W:
        widget.observe(lambda change: self._is_ignored or on_input(change.new), trait)
        return widget


class Part(Protocol):
    @property
    def widget(self) -> Widget: ...


P = TypeVar("P", bound=Part)


class Pool(Generic[P]):
    """A box with a part for each position. They are reused, since closed widgets leak."""

    def __init__(self, kind: str, make: Callable[[int], P]) -> None:
        self._make, self._parts = make, list[P]()
        self.widget = box(kind).add_class("bf-form")

    def take(self, count: int) -> list[P]:
        self._parts += map(self._make, range(len(self._parts), count))
        self.widget.children = [part.widget for part in self._parts[:count]]
        return self._parts[:count]


class Chip(NamedTuple):
    key: Any
    label: str
    tooltip: str = ""
    kind: str = ""  # a CSS class


class Chips(Box):
    """A row of buttons, some of them lit. They are reused, since closed widgets leak."""

    def __init__(self, on_pick: Callable[[Any], object]) -> None:
        super().__init__()
        self.add_class("bf-chips")
        self._on_pick = on_pick
        self._chips: list[Chip] = []
        self._lit: Collection[object] = ()
        self._buttons: list[Button] = []

    def show(self, chips: Iterable[Chip], lit: Collection[object] = ()) -> None:
        chips = list(chips)
        if (chips, lit) == (self._chips, self._lit):
            return
        self._chips, self._lit = chips, lit
        while len(self._buttons) < len(self._chips):
            self._buttons.append(button("", partial(self._pick, len(self._buttons))))
        for each, chip in zip(self._buttons, self._chips, strict=False):
            with each.hold_sync():
                each.description, each.tooltip = chip.label, chip.tooltip or chip.label
                each._dom_classes = (*chip.kind.split(), *(["bf-on"] if chip.key in lit else []))
        self.children = self._buttons[: len(self._chips)]

    def _pick(self, position: int) -> None:
        if position < len(self._chips):
            self._on_pick(self._chips[position].key)


class Menu(Dropdown):
    """A dropdown that reports only what a person picks."""

    def __init__(self, on_pick: Callable[[Any], object], tooltip: str | None = None) -> None:
        super().__init__(tooltip=tooltip)
        self._keys: list[object] = []
        self._input = UserInput()
        self._input.listen(self, lambda at: at is None or on_pick(self._keys[at]), "index")

    def show(self, options: Iterable[tuple[object, str]], chosen: object) -> None:
        """Each option is a key and its label."""
        options = list(options)
        self._keys = [key for key, _ in options]
        with self._input.ignored():
            self.options = tuple((label, at) for at, (_, label) in enumerate(options))
            self.index = self._keys.index(chosen) if chosen in self._keys else None
