"""`battleforge lab`."""

import os
import subprocess
import sys
from typing import Annotated

import typer

from battleforge.cli.shared import plain_errors
from battleforge.core.text.words import counted, listed


def lab(
    context: typer.Context,
    folder: Annotated[str, typer.Argument(metavar="[DIR]", help="The workspace.")] = "workspace",
) -> None:
    """Copy the notebooks and data into a workspace, and open JupyterLab there.

    Files that are already there are never replaced. Options after DIR, such as --port=8890 or
    --no-browser, go to JupyterLab.
    """
    from battleforge.cli import warm_up
    from battleforge.files.disk import as_path
    from battleforge.files.workspace import FIRST_NOTEBOOK, TUTORIAL, prepare_workspace

    options = context.args
    if folder.startswith("-"):
        folder, options = "workspace", [folder, *options]
    with plain_errors():
        workspace = as_path(folder).absolute()
        prepared = prepare_workspace(workspace)
    typer.echo(f"Workspace {workspace}: copied {counted(len(prepared.copied), 'new file')}.")
    if prepared.kept:
        typer.echo(f"Kept your own {listed(prepared.kept)}. Delete one to get a fresh copy.")
    if prepared.first_notebook != FIRST_NOTEBOOK:
        typer.echo(f"The new notebooks are in {TUTORIAL}, with data of their own.")
    warm_up.start()
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={workspace}"]
    command += [f"--LabApp.default_url=/lab/tree/{prepared.first_notebook.as_posix()}", *options]
    sys.stdout.flush()
    os.chdir(workspace)
    if os.name == "nt":  # Windows has no real exec
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)
