from datetime import timedelta

from roomy_core import ledger
from roomy_core.db import delete, select
from roomy_core.tables.calls import call_tallies, llm_calls
from roomy_core.tables.schema import now
from roomy_gateway.operator.tallies import store_tallies
from tests.support.author import expect
from tests.support.operating import record_calls


async def test_usage_is_summed_across_workspaces_and_unpriced_is_not_zero(install):
    operator = await install()
    guest = await operator.guest()
    expect(await guest.patch("/workspace", json={"name": "Bea's"}), 200)
    past = now() - timedelta(days=3)
    failed = {"status": "failed", "input_tokens": 0, "cost_usd": None, "first_text_ms": None, "latency_ms": 30_000}
    unpriced = {"provider": "spare", "scope": "chapter", "fallback": True, "cost_usd": None, "latency_ms": 4000}
    await record_calls(
        operator.db, operator.workspace_id, {}, {"started_at": past}, {"started_at": past - timedelta(days=9)}
    )
    await record_calls(operator.db, guest.workspace_id, failed, unpriced)

    week = await operator.read("/operator/usage", by="provider")
    wanted = {"attempts": 4, "failures": 1, "cost_usd": 0.5, "unpriced": 1, "latency_ms": 2000, "fallback_rate": 1 / 3}
    assert week["total"].items() >= wanted.items()
    assert [(g["key"], g["total"]["cost_usd"], g["total"]["unpriced"]) for g in week["groups"]] == [
        ("lab", 0.5, 0),
        ("spare", None, 1),
    ]
    busy = {time[:10]: point["attempts"] for time, point in zip(week["times"], week["points"], strict=True)}
    assert (len(busy), busy[str(past.date())], sum(busy.values())) == (7, 1, 4)
    assert week["points"][0]["latency_ms"] is None

    by_workspace = await operator.read("/operator/usage", by="workspace", period="month")
    assert [(g["label"], g["total"]["attempts"]) for g in by_workspace["groups"]] == [("Test", 3), ("Bea's", 2)]
    day = await operator.read("/operator/usage", period="day", limit=1)
    assert (day["total"]["attempts"], day["groups"][0]["key"], day["groups_left_out"]) == (3, "chat", 1)

    # What is remembered of past days must neither hide a new call nor be counted twice.
    await record_calls(operator.db, guest.workspace_id, {})
    assert (await operator.read("/operator/usage", by="provider"))["total"]["cost_usd"] == 0.75


async def test_stored_sums_match_the_records_and_follow_late_deleted_and_erased_ones(install):
    operator = await install()
    db, guest = operator.db, await operator.guest()
    past = [{"started_at": now() - timedelta(hours=hours)} for hours in (0, 3, 23, 30, 100, 1000)]
    await record_calls(db, operator.workspace_id, *past)
    await record_calls(db, guest.workspace_id, *past[1:4])

    async def charts():
        views = [(by, period) for by in ("scope", "workspace") for period in ("week", "quarter")]
        return [await operator.read("/operator/usage", by=by, period=period) for by, period in views]

    async def attempts():
        (count,) = {chart["total"]["attempts"] for chart in (await charts())[1::2]}
        return count

    async def stored():
        async with db.read(None) as tx:
            return repr(await tx.all(select(call_tallies, call_tallies.c.sums)))

    from_records = await charts()
    await store_tallies(db)
    assert await charts() == from_records

    await record_calls(db, operator.workspace_id, past[4])
    assert await attempts() == 9
    await store_tallies(db)
    assert await attempts() == 10

    async with db.write(operator.workspace_id) as tx:
        await tx.run(delete(llm_calls).where(llm_calls.c.started_at <= past[4]["started_at"]))
    await store_tallies(db)
    assert await attempts() == 7

    assert guest.workspace_id in await stored()
    expect(await guest.post("/workspace/erase", json={"name": "Test"}), 204)
    assert guest.workspace_id not in await stored()
    assert await attempts() == 4


async def test_balances_count_only_what_can_be_spent(install):
    operator = await install(credits=True)
    guest = await operator.guest()
    for amount in (30, 12):
        expect(await operator.post(f"/operator/workspaces/{guest.workspace_id}/credits", json={"amount": amount}), 201)
    async with operator.db.write(guest.workspace_id) as tx:
        await ledger.grant(tx, 500, now() - timedelta(hours=1))
    first = await operator.read("/operator/balances", limit=1)
    rest = await operator.read("/operator/balances", cursor=first["next"])
    found = [(each["id"], each["balance"]) for each in first["items"] + rest["items"]]
    assert found == [(operator.workspace_id, 0), (guest.workspace_id, 42)]
    assert await operator.read("/operator/balances", q=guest.workspace_id) == rest
