"""`battleforge validate`."""

from typing import Annotated

import typer

from battleforge.cli.shared import DesignNames, for_each, load_named, plain_errors
from battleforge.core.errors import bulleted
from battleforge.core.protocols import Match
from battleforge.core.text.words import counted


def validate(
    designs: DesignNames,
    catalog: Annotated[
        str | None, typer.Option(help="Check army lists against this catalog, not their own.")
    ] = None,
) -> None:
    """List every rule that the designs, catalogs or army lists break, and any warnings."""
    from battleforge.armies import ArmyList

    with plain_errors():
        chosen = None if catalog is None else load_named(catalog)

    def validate_one(name: str) -> bool:
        loaded, points = load_named(name), ""
        if isinstance(loaded, ArmyList):
            loaded = loaded if chosen is None else loaded.using(chosen)
            points = f" ({loaded.cost().total:,} of {counted(loaded.points_limit, 'point')})"
        violations = [] if isinstance(loaded, Match) else loaded.validate()
        verdict = counted(len(violations), "problem") if violations else "valid"
        typer.echo(f"{name}: {verdict}{points}{bulleted(violations)}")
        if not isinstance(loaded, Match) and (warnings := loaded.warnings()):
            typer.echo(f"{name}: {counted(len(warnings), 'warning')}{bulleted(warnings)}")
        if isinstance(loaded, ArmyList) and (faults := loaded._catalog().validate()):
            count = counted(len(faults), "problem")
            typer.echo(f"  Its catalog has {count}, so do not trust this:{bulleted(faults)}")
        return not violations

    for_each(designs, validate_one)
