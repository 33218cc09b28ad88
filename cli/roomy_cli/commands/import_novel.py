import os
from pathlib import Path
from typing import Annotated

import typer

from roomy_cli.failures import reported
from roomy_cli.options import DataDirOption, JsonOption
from roomy_cli.terminal import note, one_line, print_json
from roomy_core.errors import TooLarge
from roomy_core.limits import UPLOAD_BYTES


def import_novel(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="DOCX, ODT, EPUB, Markdown or plain text.")],
    as_json: JsonOption = False,
    data_dir: DataDirOption = None,
) -> None:
    """Import a manuscript as a new novel, and print its id."""
    from roomy_cli.client import Api

    with reported():
        with file.open("rb") as source:
            content = source.read(UPLOAD_BYTES + 1)
        if len(content) > UPLOAD_BYTES:
            raise TooLarge("upload_too_large", f"{file} is larger than the limit of {UPLOAD_BYTES >> 20} MB.")
        name = os.fsencode(file.name).decode(errors="replace")
        novel = Api(data_dir).call("POST", "/novels", files={"file": (name, content)}, timeout=600)
    if as_json:
        print_json(novel)
        return
    chapters = f"{novel['chapter_count']} chapter{'' if novel['chapter_count'] == 1 else 's'}"
    note(f"Imported “{novel['title']}”: {chapters}, {novel['words']:,} words.")
    for notice in novel["report"]:
        note(f"- {notice['detail']}")
    print(one_line(novel["id"]))
