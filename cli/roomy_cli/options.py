"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DataDirOption = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        envvar="ROOMY_DATA_DIR",
        metavar="DIR",
        help="Where `roomy up` keeps its data. The default is your system's folder for application data.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
