"""`battleforge import`."""

from pathlib import Path
from typing import Annotated

import typer

from battleforge.cli.shared import plain_errors
from battleforge.core.errors import UsageError, bulleted
from battleforge.core.text.words import counted


def import_file(
    file: Annotated[
        Path,
        typer.Argument(
            help="A table of units or cards (.csv, .tsv, .xlsx) or a map (.tmx, .tmj, .json)."
        ),
    ],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="By default, the file's name with .toml.")
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            help="The catalog, scenario, encounter or run to build on. By default, standard."
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=HEADING", help="Tables: a column's heading or letter, as in health=w."
        ),
    ] = None,
    default: Annotated[
        list[str] | None,
        typer.Option(metavar="STAT=VALUE", help="Tables: for units without one, as in speed=4."),
    ] = None,
    scale: Annotated[
        list[str] | None,
        typer.Option(metavar="STAT=FACTOR", help="Tables: multiply and round, as in speed=10."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="Tables: the sheet to read.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="Tables: such as cp1252, if letters come out wrong.")
    ] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Tables: import the sound rows, list the rest.")
    ] = False,
    own_stats: Annotated[
        bool, typer.Option("--own-stats", help="Tables: keep the other columns as your own stats.")
    ] = False,
    own_combat: Annotated[
        bool,
        typer.Option(
            "--own-combat", help="Tables: that, and start combat rules for you to fill in."
        ),
    ] = False,
    weapons: Annotated[
        str | None,
        typer.Option(metavar="FILE|SHEET", help="Tables: another, with a row for each weapon."),
    ] = None,
    terrain: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TILES=TERRAIN", help="Maps: as in 30=forest, 1-9=water or rest=open."
        ),
    ] = None,
    layer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=TERRAIN", help="Maps: as in walls=blocking, collision=show or roofs=hide."
        ),
    ] = None,
    crop: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="Maps: the part to take.")
    ] = None,
    shift: Annotated[
        str | None,
        typer.Option(metavar="X,Y", help="Maps: how far to move the base's units and zones."),
    ] = None,
) -> None:
    """Make a catalog from a unit table, or a scenario from a Tiled map.

    If the base or the output is an encounter or a run, the table gives it its cards. It also brings
    back a catalog or an encounter that was saved as .xlsx. A file that the output replaces is kept:
    see `battleforge history`.
    """
    from battleforge.files.importing.conversion import convert

    with plain_errors():
        imported = convert(
            file,
            output or Path(f"{file.stem}.toml"),
            base=base,
            columns=_pairs("--column", column, "health=w"),
            defaults=_pairs("--default", default, "speed=4"),
            scale=_pairs("--scale", scale, "speed=10"),
            sheet=sheet,
            encoding=encoding,
            skip_bad_rows=skip_bad_rows,
            own_stats=own_stats,
            own_combat=own_combat,
            weapons=weapons,
            terrain=_pairs("--terrain", terrain, "30=forest"),
            layers=_pairs("--layer", layer, "walls=blocking"),
            crop=_numbers("--crop", crop, "x, y, width and height, as in 0,0,12,12"),
            shift=_numbers("--shift", shift, "the tiles to the right and down, as in 0,4"),
        )
    typer.echo("\n".join(imported.notes))
    if violations := imported.design.validate():
        count = counted(len(violations), "problem")
        typer.echo(f"It has {count} to mend before play:{bulleted(violations)}")


def _pairs(flag: str, texts: list[str] | None, example: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts or ():
        key, sign, value = (part.strip() for part in text.partition("="))
        if not sign:
            raise UsageError(f"{flag} {text}: write it as in {flag} {example}.")
        if pairs.setdefault(key, value) != value:
            raise UsageError(f"{flag} gives {key} both {pairs[key]} and {value}. Keep one.")
    return pairs


def _numbers(flag: str, text: str | None, wanted: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")] if text else []
    except ValueError:
        raise UsageError(f"{flag} {text}: give {wanted}.") from None
