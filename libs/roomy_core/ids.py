import os
import time
from uuid import UUID

_latest = 0


def new_id() -> str:
    """A version 7 UUID. Ids from one process sort in order of creation, so an id can serve as a cursor."""
    global _latest
    _latest = max(_latest + 1, (time.time_ns() << 12) // 1_000_000)
    millis, fraction = divmod(_latest, 1 << 12)
    random = int.from_bytes(os.urandom(8)) >> 2
    return str(UUID(int=millis << 80 | 7 << 76 | fraction << 64 | 2 << 62 | random))
