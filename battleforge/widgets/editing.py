"""`edit`: the way in to the design studio."""

from typing import Any

from battleforge.core.dispatch import by_game
from battleforge.widgets.studio.editor import Editor
from battleforge.widgets.studio.editor_parts import parts_for
from battleforge.widgets.tactics.studio.opening import new_scenario


def edit(design: object = None) -> Any:
    """The design studio in JupyterLab, for a design or a catalog; with neither, a blank scenario.

    A panel simulates the design again after every edit. The editor's `value` is always the
    design as it stands. No file changes until you press Save, and unsaved work is offered back
    if the cell is run again or the kernel restarts.

    A blank scenario comes with an offer of five more starting points, each with its own rules.
    An army list opens in the list builder, and an army catalog at its prices.
    """
    return Editor(parts_for(new_scenario()), is_new=True) if design is None else editor_for(design)


@by_game
def editor_for(design: Any) -> Any:
    return Editor(parts_for(design))
