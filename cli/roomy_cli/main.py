import sys
from typing import Annotated

import typer

from roomy_cli.commands import ask, dead_letters, doctor, import_novel, migrate, novels, serve, up, workspace

# httpx loads its own command line, with Rich and Pygments, unless that import fails. It is half of httpx's start-up.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]

# Plain help, because loading Rich takes longer than all the rest. Plain tracebacks show no local variables.
app = typer.Typer(
    help="A novelist's editor that has read the book.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("roomy-chat"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the release and exit.")] = False,
) -> None: ...


app.command()(up.up)
app.command("import")(import_novel.import_novel)
app.command()(ask.ask)
app.command()(novels.novels)
app.add_typer(workspace.app, name="workspace")
app.command()(serve.serve)
app.command()(migrate.migrate)
app.command("dead-letters")(dead_letters.dead_letters)
app.command()(doctor.doctor)
