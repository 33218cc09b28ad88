from datetime import datetime
from typing import Literal

from roomy_core.errors import RoomyError
from roomy_core.tables.schema import now
from roomy_gateway.shapes import Reply


class Durability(Reply):
    """Whether what is committed has also reached the snapshot store."""

    state: Literal["off", "saved", "saving", "failing"] = "off"
    confirmed_at: datetime | None = None
    """When the store last confirmed a snapshot, since Roomy started."""
    code: str | None = None
    """While failing: `snapshot_store_failed`, `snapshot_diverged` or `snapshot_copy_failed`."""
    detail: str | None = None

    def changed(self) -> None:
        if self.state != "failing":
            self.state = "saving"

    def confirmed(self) -> None:
        self.state, self.confirmed_at, self.code, self.detail = "saved", now(), None, None

    def failed(self, error: RoomyError) -> None:
        self.state, self.code, self.detail = "failing", error.code, error.detail
