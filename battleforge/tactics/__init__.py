"""Grid tactics: two teams take turns on a grid."""

# These supply the models' methods.
from battleforge.tactics import picture  # noqa: F401
from battleforge.tactics.model.changes import tweaks  # noqa: F401
from battleforge.tactics.odds import attacks  # noqa: F401
from battleforge.tactics.rules import play  # noqa: F401
from battleforge.tactics.sheets import frames  # noqa: F401
from battleforge.tactics.text import catalog_html, descriptions  # noqa: F401
from battleforge.tactics.validation import scenario_checks, warnings  # noqa: F401
