"""BattleForge: tweak a number, play it inline, simulate thousands of matches, read the report."""

from typing import TYPE_CHECKING

from battleforge.core.collector import imported
from battleforge.core.errors import (
    BattleForgeError,
    FileFormatError,
    IllegalActionError,
    InvalidDesignError,
    UnknownCatalogError,
    Violation,
)

if TYPE_CHECKING:
    from battleforge import armies, exact, imports, plots, raid, studies
    from battleforge.analysis import simulate
    from battleforge.analysis.studies.comparison import compare
    from battleforge.analysis.studies.sweeps import sweep
    from battleforge.analysis.training.trainer import train
    from battleforge.analysis.tuning.study import tune
    from battleforge.files.loading import load
    from battleforge.files.saving import save
    from battleforge.reports import report
    from battleforge.widgets import edit, play

__all__ = [
    "BattleForgeError",
    "FileFormatError",
    "IllegalActionError",
    "InvalidDesignError",
    "UnknownCatalogError",
    "Violation",
    "armies",
    "compare",
    "edit",
    "exact",
    "imports",
    "load",
    "play",
    "plots",
    "raid",
    "report",
    "save",
    "simulate",
    "studies",
    "sweep",
    "train",
    "tune",
]

# Loaded on first use: pandas, matplotlib and the widgets take seconds to import.
_SUBMODULES = ("armies", "exact", "imports", "plots", "raid", "studies")
_MODULE_OF = {
    "load": "files.loading",
    "save": "files.saving",
    "simulate": "analysis",
    "compare": "analysis.studies.comparison",
    "sweep": "analysis.studies.sweeps",
    "tune": "analysis.tuning.study",
    "train": "analysis.training.trainer",
    "report": "reports",
    "play": "widgets",
    "edit": "widgets",
}


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        return imported(name)
    if name in _MODULE_OF:
        return getattr(imported(_MODULE_OF[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
