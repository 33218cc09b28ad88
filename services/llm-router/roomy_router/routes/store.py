"""Operators' overrides and the audit trail."""

from collections.abc import Sequence

from roomy_core.db import Row, Tx, delete, select
from roomy_core.ids import new_id
from roomy_core.tables.calls import route_changes, route_overrides
from roomy_core.text import clean

Pair = tuple[str, str]
"""Primary and fallback; empty where there is none."""

_OVERRIDES = select(route_overrides)


async def overrides(tx: Tx) -> dict[str, Pair]:
    return {row.id: (row.primary_target, row.fallback_target or "") for row in await tx.all(_OVERRIDES)}


async def set_override(tx: Tx, scope: str, pair: Pair | None) -> None:
    await tx.run(delete(route_overrides).filter_by(id=scope))
    if pair:
        await tx.add(route_overrides, {"id": scope, "primary_target": pair[0], "fallback_target": pair[1] or None})


async def record_change(tx: Tx, actor: str, action: str, subject: str, old: Pair, new: Pair) -> None:
    targets = zip(("old_primary", "old_fallback", "new_primary", "new_fallback"), old + new, strict=True)
    change = {"id": new_id(), "actor": clean(actor), "action": action, "subject": subject}
    await tx.add(route_changes, change | dict(targets))


async def changes(tx: Tx, before: str, limit: int) -> Sequence[Row]:
    latest = select(route_changes).order_by(route_changes.c.id.desc()).limit(limit)
    return await tx.all(latest.where(route_changes.c.id < clean(before)) if before else latest)
