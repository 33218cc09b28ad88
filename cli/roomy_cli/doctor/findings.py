from typing import Literal, NamedTuple


class Finding(NamedTuple):
    status: Literal["ok", "warn", "FAIL"]
    subject: str
    detail: str
    """Unless all is well, it names the fix."""
