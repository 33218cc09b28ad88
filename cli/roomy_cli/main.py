import typer

from roomy_cli.commands import migrate, serve, up

# Plain help, because loading Rich takes longer than all the rest. Plain tracebacks show no local variables.
app = typer.Typer(
    help="A novelist's editor that has read the book.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(up.up)
app.command()(serve.serve)
app.command()(migrate.migrate)
