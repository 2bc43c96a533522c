"""The `battleforge` command. Each subcommand imports what it needs, so that `--help` is quick."""

import io
import sys

import typer

from battleforge.cli import history, importing, lab, simulating, validating

app = typer.Typer(
    help="Design combat games: tweak, play, simulate and report.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(lab.lab)
app.command()(validating.validate)
app.command()(simulating.simulate)
app.command()(simulating.check)
app.command()(simulating.report)
app.command("import")(importing.import_file)
app.command()(history.history)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may lack a letter
    app(prog_name="battleforge")
