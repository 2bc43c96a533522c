"""What the subcommands share: loading by name, plain errors and exit codes."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from battleforge.core.errors import BattleForgeError, InvalidDesignError, UsageError
from battleforge.core.model.documents import Document
from battleforge.core.protocols import Design
from battleforge.core.text.words import with_article

EXIT_INVALID, EXIT_BAD_INPUT, EXIT_INTERRUPTED = 1, 2, 130

DesignName = Annotated[str, typer.Argument(help="A name such as ford, or a .toml file.")]
DesignNames = Annotated[list[str], typer.Argument(help="Names such as ford, or files.")]


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except BattleForgeError as error:
        typer.echo(str(error), err=True)
        is_invalid = isinstance(error, InvalidDesignError)
        raise typer.Exit(EXIT_INVALID if is_invalid else EXIT_BAD_INPUT) from None
    except KeyboardInterrupt:
        typer.echo("Interrupted.", err=True)
        os._exit(EXIT_INTERRUPTED)  # a tidy exit would race with a compile still under way


def for_each(names: list[str], passes: Callable[[str], bool]) -> None:
    """One bad file does not hide the others. The exit code is the worst of them."""
    worst = 0
    for name in names:
        try:
            with plain_errors():
                worst = max(worst, 0 if passes(name) else EXIT_INVALID)
        except typer.Exit as stop:
            worst = max(worst, stop.exit_code)
    raise typer.Exit(worst)


def load_named(name: str) -> Any:
    from battleforge.files.loading import load

    return load(name)


def load_design(name: str) -> Design:
    return as_design(name, load_named(name))


def as_design(name: str, design: object) -> Design:
    if not isinstance(design, Design):
        raise UsageError(f"{name} is {kind_of(design)}. Name a design, such as ford.")
    return design


def kind_of(loaded: object) -> str:
    return with_article(loaded.NOUN if isinstance(loaded, Document) else "match")
