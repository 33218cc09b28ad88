from collections.abc import Iterator
from contextlib import ExitStack
from urllib.parse import quote

from fastapi.responses import StreamingResponse

MEDIA_TYPES = {
    "txt": "text/plain; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def attachment(name: str, extension: str) -> dict[str, str]:
    """Headers for a download named after a user's text."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name[:100], safe='')}.{extension}"}


def streamed(
    pieces: Iterator[bytes], size: int, media_type: str, headers: dict[str, str], files: ExitStack
) -> StreamingResponse:
    """A download that takes over the `files` that its pieces come from, and closes them at its end."""

    def then_close(owned: ExitStack) -> Iterator[bytes]:
        with owned:
            yield from pieces

    return StreamingResponse(then_close(files.pop_all()), 200, {"Content-Length": str(size), **headers}, media_type)
