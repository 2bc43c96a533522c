"""The `battleforge` command. Each subcommand imports what it needs, so that `--help` is quick."""

import io
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import indent
from typing import Annotated, Any

import typer

from battleforge.core.documents import Document
from battleforge.core.errors import BattleForgeError, InvalidDesignError, UsageError
from battleforge.core.protocols import Bots, Design, Match
from battleforge.core.words import bulleted, counted, listed, with_article

EXIT_INVALID, EXIT_BAD_INPUT, EXIT_INTERRUPTED = 1, 2, 130

app = typer.Typer(
    help="Design combat games: tweak, play, simulate and report.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

DesignName = Annotated[str, typer.Argument(help="A name such as ford, or a .toml file.")]
DesignNames = Annotated[list[str], typer.Argument(help="Names such as ford, or files.")]
Matches = Annotated[int, typer.Option("-n", "--matches", help="How many matches to play.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same results.")]
BotNames = Annotated[
    str, typer.Option("--bots", help="A bot such as random, or by team: red=greedy,blue=random.")
]


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except BattleForgeError as error:
        typer.echo(str(error), err=True)
        is_invalid = isinstance(error, InvalidDesignError)
        raise typer.Exit(EXIT_INVALID if is_invalid else EXIT_BAD_INPUT) from None
    except KeyboardInterrupt:
        typer.echo("Interrupted.", err=True)
        os._exit(EXIT_INTERRUPTED)  # a tidy exit would race with a compile still under way


def _for_each(names: list[str], passes: Callable[[str], bool]) -> None:
    """One bad file does not hide the others. The exit code is the worst of them."""
    worst = 0
    for name in names:
        try:
            with _plain_errors():
                worst = max(worst, 0 if passes(name) else EXIT_INVALID)
        except typer.Exit as stop:
            worst = max(worst, stop.exit_code)
    raise typer.Exit(worst)


def _load(name: str) -> Any:
    from battleforge.files.loading import load

    return load(name)


def _design(name: str) -> Design:
    return _as_design(name, _load(name))


def _as_design(name: str, design: object) -> Design:
    if not isinstance(design, Design):
        raise UsageError(f"{name} is {_kind(design)}. Name a design, such as ford.")
    return design


def _kind(loaded: object) -> str:
    return with_article(loaded.NOUN if isinstance(loaded, Document) else "match")


def _bots(text: str) -> Bots:
    if "=" not in text and "," not in text:
        return text
    if not all("=" in part for part in text.split(",")):
        raise UsageError(f"--bots {text}: name each bot's team, as in red=greedy,blue=random.")
    pairs = (part.rpartition("=") for part in text.split(","))
    return {team.strip(): bot.strip() for team, _, bot in pairs}


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[str, typer.Argument(metavar="[DIR]", help="The workspace.")] = "workspace",
) -> None:
    """Copy the notebooks and data into a workspace, and open JupyterLab there.

    Files that are already there are never replaced. Options after DIR, such as --port=8890 or
    --no-browser, go to JupyterLab.
    """
    from battleforge.files.disk import as_path
    from battleforge.files.workspace import prepare_workspace

    options = context.args
    if folder.startswith("-"):
        folder, options = "workspace", [folder, *options]
    with _plain_errors():
        workspace = as_path(folder).absolute()
        prepared = prepare_workspace(workspace)
    typer.echo(f"Workspace {workspace}: copied {counted(len(prepared.copied), 'new file')}.")
    if prepared.kept:
        typer.echo(f"Kept your own {listed(prepared.kept)}. Delete one to get a fresh copy.")
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={workspace}"]
    command += [f"--LabApp.default_url=/lab/tree/{prepared.first_notebook.as_posix()}", *options]
    sys.stdout.flush()
    os.chdir(workspace)
    if os.name == "nt":  # Windows has no real exec
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)


@app.command()
def validate(
    designs: DesignNames,
    catalog: Annotated[
        str | None, typer.Option(help="Check army lists against this catalog, not their own.")
    ] = None,
) -> None:
    """List every rule that the designs, catalogs or army lists break."""
    from battleforge.armies import ArmyList

    with _plain_errors():
        chosen = None if catalog is None else _load(catalog)

    def validate_one(name: str) -> bool:
        loaded, points = _load(name), ""
        if isinstance(loaded, ArmyList):
            loaded = loaded if chosen is None else loaded.using(chosen)
            points = f" ({loaded.cost().total:,} of {counted(loaded.points_limit, 'point')})"
        violations = [] if isinstance(loaded, Match) else loaded.validate()
        verdict = counted(len(violations), "problem") if violations else "valid"
        typer.echo(f"{name}: {verdict}{points}{bulleted(violations)}")
        if isinstance(loaded, ArmyList) and (faults := loaded._catalog().validate()):
            count = counted(len(faults), "problem")
            typer.echo(f"  Its catalog has {count}, so do not trust this:{bulleted(faults)}")
        return not violations

    _for_each(designs, validate_one)


@app.command()
def simulate(
    design: DesignName,
    n: Matches = 10_000,
    seed: Seed = 0,
    bots: BotNames = "greedy",
    threads: Annotated[int | None, typer.Option(help="By default, all cores.")] = None,
) -> None:
    """Let bots play a design, and print who wins."""
    with _plain_errors():
        loaded = _design(design)
        from battleforge import analysis

        typer.echo(analysis.simulate(loaded, n, seed, _bots(bots), threads=threads, units=False))


@app.command()
def check(
    designs: DesignNames,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on an unclear target too.")
    ] = False,
    n: Matches = 10_000,
    seed: Seed = 0,
    bots: BotNames = "greedy",
) -> None:
    """Test designs against their [targets]. Exits with 1 if one is missed."""
    failing = ("missed", "unclear") if strict else ("missed",)

    def check_one(name: str) -> bool:
        design = _load(name)
        if isinstance(design, Document) and not isinstance(design, Design):  # as from data/*.toml
            if violations := design.validate():
                raise InvalidDesignError(name, violations)
            typer.echo(f"{name}: passes ({_kind(design)} has no targets)")
            return True
        design = _as_design(name, design)
        from battleforge.analysis import checks

        table = checks.check(design, n, seed, _bots(bots))
        verdict = checks.worst(table["verdict"]) if len(table) else "no targets"
        passes = verdict not in failing
        typer.echo(f"{name}: {'passes' if passes else 'FAILS'} ({verdict})")
        if len(table):
            typer.echo(indent(repr(table), "  "))
        return passes

    _for_each(designs, check_one)


@app.command()
def report(
    designs: DesignNames,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="By default, the first design's name with .html."),
    ] = None,
    n: Matches = 10_000,
    seed: Seed = 0,
    bots: BotNames = "greedy",
    baseline: Annotated[
        list[str] | None, typer.Option(help="The earlier version: once for each design, in order.")
    ] = None,
    commentary: Annotated[str, typer.Option(help="Your own words, for the top.")] = "",
    tables: Annotated[
        Path | None, typer.Option(help="Export the tables to an .xlsx file, or a folder of CSV.")
    ] = None,
) -> None:
    """Write a balance report as one HTML page."""
    with _plain_errors():
        loaded, earlier = [*map(_design, designs)], [*map(_design, baseline or ())] or None
        from battleforge.reports import reporting

        # The paths are checked before the simulation, and not after it.
        target = reporting.report_path(output or f"{Path(designs[0]).stem}.html")
        export = tables and reporting.export_path(tables)
        page = reporting.report(
            loaded, n, seed, _bots(bots), baseline=earlier, commentary=commentary
        )
        typer.echo(f"Wrote {page.save(target)}")
        if export:
            typer.echo(f"Wrote {page.export(export)}")


@app.command("import")
def import_file(
    file: Annotated[
        Path, typer.Argument(help="A unit table (.csv, .tsv, .xlsx) or a map (.tmx, .tmj, .json).")
    ],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="By default, the file's name with .toml.")
    ] = None,
    base: Annotated[
        str | None, typer.Option(help="The catalog or scenario to build on. By default, standard.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=HEADING", help="Tables: a heading of your own, as in health=w."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="Tables: the sheet to read.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="Tables: such as cp1252, if letters come out wrong.")
    ] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Tables: import the sound rows, list the rest.")
    ] = False,
    terrain: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TILES=TERRAIN", help="Maps: as in 30=forest, 1-9=water or rest=open."
        ),
    ] = None,
    crop: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="Maps: the part to take.")
    ] = None,
) -> None:
    """Make a catalog from a unit table, or a scenario draft from a Tiled map.

    It also brings back a catalog that was saved as .xlsx. If the output replaces a different
    file, that is kept beside it as .bak.
    """
    from battleforge.files.importing.conversion import convert

    with _plain_errors():
        imported = convert(
            file,
            output or Path(f"{file.stem}.toml"),
            base=base,
            columns=_pairs("--column", column, "health=w"),
            sheet=sheet,
            encoding=encoding,
            skip_bad_rows=skip_bad_rows,
            terrain=_pairs("--terrain", terrain, "30=forest"),
            crop=crop and _crop(crop),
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


def _crop(text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise UsageError(f"--crop {text}: give x, y, width and height, as in 0,0,12,12.") from None


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may lack a letter
    app(prog_name="battleforge")
