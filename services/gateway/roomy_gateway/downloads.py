from urllib.parse import quote

MEDIA_TYPES = {
    "txt": "text/plain; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def attachment(name: str, extension: str) -> dict[str, str]:
    """Headers for a download named after a user's text."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name[:100], safe='')}.{extension}"}
