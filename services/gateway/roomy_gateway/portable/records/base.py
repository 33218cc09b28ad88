"""What every line of an archive has in common."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import AwareDatetime, ConfigDict, Field, StringConstraints, TypeAdapter, with_config
from typing_extensions import TypedDict

UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Half of a database's integer, which leaves room to go on counting.
LARGEST = 2**30

Id = Annotated[str, StringConstraints(pattern=f"^{UUID}$")]
Count = Annotated[int, Field(ge=0, le=LARGEST)]
Time = Annotated[AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))]

exact = with_config(ConfigDict(extra="forbid", allow_inf_nan=False))


@exact
class Record(TypedDict):
    id: Id


@dataclass(frozen=True)
class Part:
    """One file of an archive: a table's rows, each with the fields of `record`."""

    name: str
    table: sa.Table
    record: Any
    # Columns that an import works out again. `workspace_id` and `novel_id` go without saying.
    derived: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    # Rows in which this column is null stay behind.
    only_with: str = "id"

    @cached_property
    def fields(self) -> list[str]:
        return list(self.record.__annotations__)

    @cached_property
    def shape(self) -> TypeAdapter[dict[str, Any]]:
        return TypeAdapter(self.record)

    @cached_property
    def parents(self) -> dict[str, sa.Table]:
        """The fields that name a row which must exist, other than the novel, and that row's table."""
        keys = (key for key in self.table.foreign_keys if key.parent.name not in ("workspace_id", "novel_id"))
        return {key.parent.name: key.column.table for key in sorted(keys, key=lambda key: key.parent.name)}

    @cached_property
    def json_fields(self) -> list[str]:
        return [name for name in self.fields if isinstance(self.table.c[name].type, sa.JSON)]
