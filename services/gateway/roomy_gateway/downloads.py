from urllib.parse import quote


def attachment(name: str, extension: str) -> dict[str, str]:
    """Headers for a download named after a user's text."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name[:100], safe='')}.{extension}"}
