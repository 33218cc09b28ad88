"""The promises of leases, on a database that no orchestrator sweeps."""

import asyncio

import pytest

from roomy_core.ids import new_id
from roomy_core.runs import end_run
from roomy_core.tables.manuscript import novels
from roomy_core.tables.runs import runs
from roomy_orchestrator.runs import leases
from tests.support.accounts import found_workspace


@pytest.fixture(scope="module")
async def db(new_database, dialect):
    return await new_database(dialect)


@pytest.fixture
async def queued(db):
    """Runs a lease function in its own transaction, on a new queued run."""
    workspace_id, novel_id, run_id = new_id(), new_id(), new_id()
    async with db.write(workspace_id) as tx:
        await found_workspace(tx, "Leases", new_id())
        await tx.add(novels, {"id": novel_id, "title": "T"})
        await tx.add(runs, {"id": run_id, "novel_id": novel_id, "kind": "chat", "lease_until": 0, "input": {}})

    async def apply(function, *arguments, **options):
        async with db.write(workspace_id) as tx:
            return await function(tx, run_id, *arguments, **options)

    return apply


async def test_one_of_many_claims_wins(queued):
    claims = await asyncio.gather(*(queued(leases.claim, f"pod{number}", 60) for number in range(8)))
    assert [claim.attempt for claim in claims if claim] == [1]


async def test_a_takeover_fences_the_earlier_attempt(queued):
    await queued(leases.claim, "old", -1)
    assert (await queued(leases.claim, "new", 60)).attempt == 2
    with pytest.raises(leases.LeaseLost):
        await queued(leases.fence, 1, 60)
    assert await queued(leases.fence, 2, 60)


async def test_an_ending_fences_the_same_attempt(queued):
    async def cancel(tx, run_id):
        await end_run(tx, await tx.get(runs, run_id), "cancelled")

    await queued(leases.claim, "pod", -1)
    await queued(cancel)
    with pytest.raises(leases.LeaseLost):
        await queued(leases.fence, 1, 60)
    assert await queued(leases.claim, "other", 60) is None


async def test_handing_back_spends_no_attempt(queued):
    await queued(leases.claim, "draining", 60)
    await queued(leases.hand_back, 1, spent=False)
    assert (await queued(leases.claim, "next", 60, early=0.01)).stalls == 1
