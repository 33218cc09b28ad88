from datetime import timedelta

from roomy_cli import retention
from roomy_core.db import select
from roomy_core.ids import new_id
from roomy_core.tables.calls import llm_calls
from roomy_core.tables.schema import now
from tests.support.accounts import found_workspace


def call(days_old):
    words = dict.fromkeys(("scope", "role", "provider", "model", "status"), "x")
    when = now() - timedelta(days=days_old)
    return (
        words
        | {"id": new_id(), "call_id": new_id(), "name": f"{days_old} days"}
        | {"fallback": False, "latency_ms": 1, "started_at": when}
    )


async def test_old_call_records_go_from_every_workspace_and_recent_ones_stay(new_database, dialect, monkeypatch):
    monkeypatch.setattr(retention, "_BATCH", 2)
    db, workspaces = await new_database(dialect), (new_id(), new_id())
    for workspace_id in workspaces:
        async with db.write(workspace_id) as tx:
            await found_workspace(tx, "Test", new_id(), operator=False)
            await tx.add(llm_calls, *map(call, (0, 89, 91, 92, 93, 94, 400)))

    assert await retention.prune_calls(db, now() - timedelta(days=90)) == 10

    for workspace_id in workspaces:
        async with db.read(workspace_id) as tx:
            assert {row.name for row in await tx.all(select(llm_calls))} == {"0 days", "89 days"}
