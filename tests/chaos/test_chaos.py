"""Short storms, with short leases. `make chaos` runs the long one."""

import pytest

from tests.chaos.storm import EVERY_FAULT, Storm
from tests.support.servers import LocalPostgres, LocalRabbit
from tests.support.stack import SERVICES

pytestmark = pytest.mark.timeout(400)

WITHOUT_FENCING = """
from roomy_orchestrator.runs import leases as l
l._FENCE = l.update(l.runs).where(l._THIS, l.bindparam("mine") > 0).values(
    lease_until=l.NOW + l.bindparam("seconds")).returning(*l.LOCKED)
"""


@pytest.fixture(scope="module")
def servers():
    with LocalPostgres() as postgres, LocalRabbit() as rabbitmq:
        yield postgres, rabbitmq


async def test_rollouts_fail_no_turn_and_faults_break_no_promise(tmp_path, servers):
    async with Storm(tmp_path, *servers, lease=3) as storm:
        rolled = await storm.blow([("roll", name) for name in SERVICES], authors=8)
        assert rolled["completed"] == rolled["not stopped"] > 0
        assert rolled["opinions"].keys() == {"completed"}

        stormed = await storm.blow(EVERY_FAULT, authors=8)
        assert stormed["completed"] >= 0.99 * stormed["not stopped"]

        # The services have found the broker again by themselves.
        after = await storm.blow([("kill", "specialist-worker")], authors=8)
        assert after["opinions"]["completed"] > stormed["opinions"]["completed"]


async def test_the_audit_fails_without_fencing(tmp_path, servers):
    # Credits are off, because the ledger's constraint would refuse the second ending by itself.
    async with Storm(tmp_path, *servers, lease=2, charging=False, prelude=WITHOUT_FENCING) as storm:

        async def pause_until_caught():
            for _ in range(10):
                await storm.blow([("pause", "orchestrator")], authors=12)

        with pytest.raises(AssertionError, match="ends exactly once"):
            await pause_until_caught()
