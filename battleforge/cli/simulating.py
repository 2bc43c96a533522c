"""The subcommands that let bots play: `simulate`, `check` and `report`."""

from pathlib import Path
from textwrap import indent
from typing import Annotated, NamedTuple

import typer

from battleforge.cli import shared
from battleforge.core.errors import InvalidDesignError, UsageError, bulleted
from battleforge.core.model.documents import Document
from battleforge.core.protocols import Bots, Design, level_player
from battleforge.core.text.words import counted

MOST_MATCHES_WITH_UNITS = 500_000  # a level says when its units fall, which takes their table

Matches = Annotated[int, typer.Option("-n", "--matches", help="How many matches to play.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same results.")]
BotNames = Annotated[
    str,
    typer.Option(
        "--bots",
        help="A bot such as novice, trained or expert, or by team: red=greedy,blue=random.",
    ),
]
BandNames = Annotated[
    str | None,
    typer.Option(help="Hold the targets for each of these players, as in greedy,trained,expert."),
]
AllowLarge = Annotated[
    bool, typer.Option("--allow-large", help="Go ahead even if it would take over half an hour.")
]


def _warn(name: str, loaded: object) -> None:
    if isinstance(loaded, Document) and (warnings := loaded.warnings()):
        typer.echo(f"{name}: {counted(len(warnings), 'warning')}{bulleted(warnings)}", err=True)


def _bots(text: str) -> Bots:
    if "=" not in text and "," not in text:
        return text
    if not all("=" in part for part in text.split(",")):
        raise UsageError(f"--bots {text}: name each bot's team, as in red=greedy,blue=random.")
    pairs = (part.rpartition("=") for part in text.split(","))
    return {team.strip(): bot.strip() for team, _, bot in pairs}


def simulate(
    design: shared.DesignName,
    n: Matches = 10_000,
    seed: Seed = 0,
    bots: BotNames = "greedy",
    threads: Annotated[int | None, typer.Option(help="By default, all cores.")] = None,
) -> None:
    """Let bots play a design, and print who wins."""
    with shared.plain_errors():
        loaded = shared.load_design(design)
        _warn(design, loaded)
        from battleforge import analysis

        units = level_player(loaded) is not None and n <= MOST_MATCHES_WITH_UNITS
        typer.echo(analysis.simulate(loaded, n, seed, _bots(bots), threads=threads, units=units))


class _Part(NamedTuple):
    passes: bool
    verdict: str
    details: str = ""


def _checks(design: object) -> list[_Part]:
    """Empty unless it has a tactics catalog with `[[checks]]`."""
    from battleforge.tactics.model.catalog import Catalog
    from battleforge.tactics.model.scenario import Scenario

    if not isinstance(design, Catalog | Scenario):
        return []
    if not (design.catalog if isinstance(design, Scenario) else design).checks:
        return []
    from battleforge.analysis.tactics.exact import checks

    table = checks.checks(design)
    passes = bool((table["verdict"] == "passes").all())
    return [_Part(passes, checks.tally(table), checks.checks_lines(table))]


def check(
    designs: shared.DesignNames,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on an unclear target too.")
    ] = False,
    n: Matches = 10_000,
    seed: Seed = 0,
    bots: BotNames = "greedy",
    bands: BandNames = None,
    allow_large: AllowLarge = False,
) -> None:
    """Test designs against their [targets] and [[checks]]. Exits with 1 if one fails."""
    names = None if bands is None else bands.replace(",", " ").split()
    failing = ("missed", "unclear") if strict else ("missed",)

    def check_one(name: str) -> bool:
        design = shared.load_named(name)
        _warn(name, design)
        if isinstance(design, Document) and not isinstance(design, Design):  # as from data/*.toml
            if violations := design.validate():
                raise InvalidDesignError(name, violations)
            parts = _checks(design) or [_Part(True, f"{shared.kind_of(design)} has no targets")]
        else:
            design = shared.as_design(name, design)
            from battleforge.analysis.studies import check_study, checks

            table = check_study.check(
                design, n, seed, _bots(bots), bands=names, allow_large=allow_large
            )
            targets = _Part(True, "no targets")
            if len(table):
                passes = checks.worst(table["verdict"]) not in failing
                targets = _Part(passes, check_study.in_short(table), repr(table))
            parts = [targets, *_checks(design)]
        passes, verdicts = all(p.passes for p in parts), "; ".join(p.verdict for p in parts)
        typer.echo(f"{name}: {'passes' if passes else 'FAILS'} ({verdicts})")
        for part in (part for part in parts if part.details):
            typer.echo(indent(part.details, "  "))
        return passes

    shared.for_each(designs, check_one)


def report(
    designs: shared.DesignNames,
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
    allow_large: AllowLarge = False,
) -> None:
    """Write a balance report as one HTML page."""
    with shared.plain_errors():
        loaded = [*map(shared.load_design, designs)]
        earlier = [*map(shared.load_design, baseline or ())] or None
        for name, design in zip(designs, loaded, strict=True):
            _warn(name, design)
        from battleforge.files.disk import as_path
        from battleforge.files.exports import require_exportable
        from battleforge.reports.page import reporting

        # The paths are checked before the simulation, and not after it.
        target = reporting.report_path(output or f"{Path(designs[0]).stem}.html")
        if tables:
            require_exportable(as_path(tables))
        page = reporting.report(
            loaded,
            n,
            seed,
            _bots(bots),
            baseline=earlier,
            commentary=commentary,
            allow_large=allow_large,
        )
        typer.echo(f"Wrote {page.save(target)}")
        if tables:
            typer.echo(f"Wrote {page.export(tables)}")
