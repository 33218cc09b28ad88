import gc
from typing import Annotated, Literal

import typer

from roomy_cli.failures import reported


def serve(
    service: Annotated[Literal["gateway", "orchestrator", "specialist-worker", "llm-router"], typer.Argument()],
) -> None:
    """Run one service of a hosted installation.

    It is set up through ROOMY_* variables, writes JSON logs to stderr and drains on SIGTERM.
    """
    gc.disable()  # Loading makes no garbage. `until_signal` turns it on again.
    from roomy_cli.hosted import hosted
    from roomy_cli.process import run, until_signal

    with reported():
        run(until_signal(hosted(service)))
