import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from roomy_cli.failures import reported
from roomy_cli.options import DataDirOption, JsonOption
from roomy_cli.terminal import note, one_line, print_json
from roomy_core.errors import Conflict

app = typer.Typer(help="Move a workspace between installations, as one archive.", no_args_is_help=True)

_SECONDS = 1800
_OUTCOMES = {
    "added": "Imported “{}”.",
    "copied": "Imported “{}” beside the other state of it that was already here.",
    "unchanged": "“{}” was already here, exactly as in the archive.",
}


@app.command("export")
def export_workspace(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as books.roomy.zip, or - for standard output.")],
    novel: Annotated[str | None, typer.Option("--novel", "-n", help="Only this novel: its id or title.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    data_dir: DataDirOption = None,
) -> None:
    """Write the novels, World, conversations and reviews to an archive."""
    from tempfile import NamedTemporaryFile

    from roomy_cli.choose import choose_novel
    from roomy_cli.client import Api

    with reported():
        if file.exists() and not force:
            raise Conflict("file_exists", f"{file} exists. Choose another name, or add --force.")
        api = Api(data_dir)
        params = {"novel_id": choose_novel(list(api.items("/novels")), novel)} if novel else {}
        with api.stream("GET", "/workspace/export", params=params, timeout=_SECONDS) as response:
            if str(file) == "-":
                sys.stdout.buffer.writelines(response.iter_bytes())
                return
            # A broken download must not take the place of the last good archive.
            with NamedTemporaryFile(dir=file.parent, suffix=".part", delete=False) as draft:
                try:
                    draft.writelines(response.iter_bytes())
                    draft.flush()
                    os.fsync(draft.fileno())
                    Path(draft.name).replace(file)
                finally:
                    Path(draft.name).unlink(missing_ok=True)
        note(f"Wrote {file}, {file.stat().st_size:,} bytes.")


@app.command("import")
def import_workspace(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An archive from `roomy workspace export` or the app.")],
    as_json: JsonOption = False,
    data_dir: DataDirOption = None,
) -> None:
    """Add an archive to the workspace, and print its novels' ids. Nothing that is there is changed."""
    from roomy_cli.client import Api

    with reported(), file.open("rb") as source:
        files = {"file": ("workspace.zip", source)}
        arrival = Api(data_dir).call("POST", "/workspace/import", files=files, timeout=_SECONDS)
    if as_json:
        print_json(arrival)
        return
    for novel in arrival["novels"]:
        note(_OUTCOMES[novel["outcome"]].format(novel["title"]))
        print(one_line(novel["id"]))
    if not arrival["novels"]:
        note("The archive holds no novel.")
    if skipped := arrival["specialists_skipped"]:
        note(f"These specialists were not imported, because the workspace has its own or is full: {', '.join(skipped)}")
