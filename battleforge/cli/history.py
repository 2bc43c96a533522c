"""`battleforge history`."""

from typing import Annotated

import typer

from battleforge.cli.shared import plain_errors


def history(
    file: Annotated[str, typer.Argument(help="A file that was saved, or a name such as ford.")],
    restore: Annotated[
        int | None, typer.Option(metavar="VERSION", help="Put this version back.")
    ] = None,
) -> None:
    """List the earlier versions of a file, or bring one back.

    Every save keeps what it replaces, and so does restoring.
    """
    from battleforge.files.editing import restoring
    from battleforge.files.editing.save_target import short_path

    with plain_errors():
        path = restoring.named_file(file)
        if restore is not None:
            typer.echo("\n".join(restoring.restore(path, restore)))
            return
        versions = restoring.earlier_versions(path)
    typer.echo("version  saved                 kept as")
    for each in versions:
        typer.echo(f"{each.number:>7}  {each.saved:%d %b %Y %H:%M:%S}  {short_path(each.path)}")
    typer.echo(f"To bring back the newest: {restoring.restore_command(path)}")
