"""What must be true after any faults. It reads the database as its owner, beside what the clients saw."""

from collections import Counter, defaultdict
from itertools import pairwise

import aio_pika
import asyncpg

from roomy_core.rabbit import queue_name
from tests.chaos.traffic import answer_to
from tests.support.author import eventually
from tests.support.chat import FIVE
from tests.support.ledger import audit_ledger

# A row keeps only its last state, so a trigger keeps every claim and every ending.
WITNESS = """
CREATE TABLE witnessed (run_id text, what text, owner text, at float8 DEFAULT date_part('epoch', clock_timestamp()));
CREATE FUNCTION witness() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
    INSERT INTO witnessed VALUES (NEW.id, CASE WHEN NEW.attempt > OLD.attempt THEN 'claim' ELSE 'end' END, NEW.owner);
    RETURN NULL;
END $$;
CREATE TRIGGER witness AFTER UPDATE ON runs FOR EACH ROW
    WHEN (NEW.attempt > OLD.attempt OR NEW.ended_at IS DISTINCT FROM OLD.ended_at) EXECUTE FUNCTION witness();
"""


async def query(url, sql):
    connection = await asyncpg.connect(url)
    try:
        return await (connection.execute(sql) if sql is WITNESS else connection.fetch(sql))
    finally:
        await connection.close()


async def audit(stack, turns, *, charging):
    """Asserts the promises, and returns the figures."""
    url = stack.database_url
    runs = {row["id"]: row for row in await query(url, "SELECT * FROM runs")}
    endings = Counter(row["run_id"] for row in await query(url, "SELECT run_id FROM witnessed WHERE what = 'end'"))
    said, opinions = defaultdict(list), defaultdict(list)
    for row in await query(url, "SELECT * FROM messages ORDER BY position"):
        said[row["run_id"]].append(row)
    for row in await query(url, "SELECT * FROM contributions ORDER BY position"):
        opinions[row["message_id"]].append(row)

    assert runs.keys() == {turn.run_id for turn in turns}, "one run for each acknowledged question"
    assert endings == Counter(runs.keys()), "every accepted turn ends exactly once"
    for turn in turns:
        _audit_turn(turn, runs[turn.run_id], said[turn.run_id], opinions)
    if charging:
        await _audit_credits(stack, turns, runs, said)

    wanted = [runs[turn.run_id] for turn in turns if turn.stop_after is None]
    return {
        "turns": len(turns),
        "not stopped": len(wanted),
        "completed": sum(run["status"] == "completed" for run in wanted),
        "failures": dict(Counter(run["error_code"] for run in wanted if run["error_code"])),
        "taken over": sum(run["attempt"] > 1 for run in runs.values()),
        "opinions": dict(Counter(row["status"] for rows in opinions.values() for row in rows)),
    }


def _audit_turn(turn, run, said, opinions):
    question, *answers = said
    assert (question["role"], question["text"]) == ("user", turn.question), "no acknowledged message is lost"
    told = {"success": "completed", "cancelled": "cancelled"}.get(turn.seen.outcome, "failed")
    assert told == run["status"], "the client is told what was stored"
    expected = {"completed": [["completed"]], "cancelled": [[], ["stopped"]], "failed": [[]]}[run["status"]]
    assert [answer["status"] for answer in answers] in expected
    for answer in answers:
        whole = answer_to(turn.number)
        assert answer["text"] == turn.seen.text, (turn, answer)
        assert answer["text"] == whole or answer["status"] == "stopped", answer
        assert whole.startswith(answer["text"])
        assert [row["specialist"] for row in opinions[answer["id"]]] == FIVE[: turn.specialists]


async def _audit_credits(stack, turns, runs, said):
    fates = {}
    for workspace_id in {turn.workspace_id for turn in turns}:
        async with stack.db.read(workspace_id) as tx:
            fates |= await audit_ledger(tx)
    assert fates.keys() == runs.keys()
    for run_id, run in runs.items():
        delivered = len(said[run_id]) > 1 or (run["status"] == "cancelled" and run["output_shown"])
        assert fates[run_id] == ("charge" if delivered else "refund")


async def audit_leftovers(stack, amqp_url, provider):
    async def leftovers():
        async with await aio_pika.connect(amqp_url) as connection:
            channel = await connection.channel()
            queued = (await channel.get_queue(queue_name("chat"))).declaration_result.message_count
        (counts,) = await query(
            stack.database_url,
            """SELECT (SELECT count(*) FROM jobs) AS jobs, (SELECT count(*) FROM checkpoints) AS checkpoints,
               (SELECT count(*) FROM pg_stat_activity WHERE state LIKE 'idle in transaction%') AS transactions""",
        )
        calls = sum(not (request.finished or request.closed.is_set()) for request in provider.requests)
        left.update(counts, queued=queued, calls=calls)
        return not any(left.values())

    left = {}
    try:
        await eventually(leftovers, 30)
    except TimeoutError:
        raise AssertionError(f"left over: {left}") from None


async def resumption_seconds(stack, kills):
    """For each turn that a killed orchestrator held, how long until it was claimed again."""
    history = defaultdict(list)
    for row in await query(stack.database_url, "SELECT * FROM witnessed ORDER BY at"):
        history[row["run_id"]].append(row)
    return [
        after["at"] - moment
        for rows in history.values()
        for before, after in pairwise(rows)
        for port, moment in kills
        if before["at"] < moment < after["at"] and before["owner"].endswith(f":{port}") and after["what"] == "claim"
    ]
