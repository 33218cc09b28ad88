import gc
from typing import Annotated

import typer

from roomy_cli.failures import reported
from roomy_cli.options import DataDirOption


def up(
    port: Annotated[
        int, typer.Option(min=0, max=65535, envvar="ROOMY_PORT", metavar="N", help="0 picks a free one.")
    ] = 8000,
    data_dir: DataDirOption = None,
) -> None:
    """Start Roomy on this computer, and print the sign-in link."""
    from roomy_cli.data_dir import DataDir

    folder = DataDir(data_dir)
    with reported(), folder.claimed():
        gc.disable()  # Loading makes no garbage. `until_signal` turns it on again.
        from roomy_cli.personal import personal
        from roomy_cli.process import run, until_signal

        run(until_signal(personal(folder, port)))
