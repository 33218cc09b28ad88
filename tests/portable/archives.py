"""Archives as plain data, `{path: [record, …]}`, and the routes that move them."""

import io
import json
import zipfile
from pathlib import Path

from tests.support.author import expect
from tests.support.documents import zipped

MANIFEST = "roomy-workspace.json"
# Model-written, with a record in every file. It is never regenerated: every later release must open it.
VERSION_1 = Path(__file__).with_name("version-1.roomy.zip").read_bytes()


def members(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def content(archive):
    files = members(archive)
    return {name: [json.loads(line) for line in files[name].splitlines()] for name in files if name != MANIFEST}


def packed(records, **manifest):
    about = {"format": "roomy-portable-workspace", "version": 1, "files": {k: len(v) for k, v in records.items()}}
    lines = {name: "".join(json.dumps(row) + "\n" for row in rows) for name, rows in records.items()}
    return zipped(lines | {MANIFEST: json.dumps(about | manifest)})


def edited(part, line=0, /, **changes):
    records = content(VERSION_1)
    records[f"novels/1/{part}.jsonl" if part != "specialists" else "specialists.jsonl"][line].update(changes)
    return packed(records)


async def export(author, **params):
    response = await author.get("/workspace/export", params=params)
    assert (response.status_code, response.headers["content-type"]) == (200, "application/zip"), response.text
    return response.content


async def bring(author, archive, status=201):
    return expect(await author.post("/workspace/import", files={"file": ("books.roomy.zip", archive)}), status)
