"""ipywidgets' controls, without the Layout and Style that each would open. CSS does their work.

Those are two in three of a page's widget models. JupyterLab waits only two seconds for a model
after a reload, and shows "model not found" if it is still building them by then.
"""

from typing import TYPE_CHECKING, Self

import ipywidgets
from traitlets import Any, HasTraits


class _Bare(HasTraits):
    layout = Any().tag(sync=True)
    style = Any().tag(sync=True)

    if TYPE_CHECKING:

        def add_class(self, name: str) -> Self: ...


class Box(_Bare, ipywidgets.Box): ...  # type: ignore[misc]


class Button(_Bare, ipywidgets.Button): ...  # type: ignore[misc]


class Checkbox(_Bare, ipywidgets.Checkbox): ...  # type: ignore[misc]


class Dropdown(_Bare, ipywidgets.Dropdown): ...  # type: ignore[misc]


class HTML(_Bare, ipywidgets.HTML): ...  # type: ignore[misc]


class IntSlider(_Bare, ipywidgets.IntSlider): ...  # type: ignore[misc]


class Text(_Bare, ipywidgets.Text): ...  # type: ignore[misc]


class Textarea(_Bare, ipywidgets.Textarea): ...  # type: ignore[misc]
