"""Years of use, written with bulk SQL: conversations, messages, ended runs, call records and credit entries."""

import sqlalchemy as sa

from roomy_core.tables.accounts import workspaces
from roomy_core.tables.calls import llm_calls
from roomy_core.tables.chat import conversations, messages
from roomy_core.tables.ledger import credit_entries, credit_lots
from roomy_core.tables.manuscript import novels
from roomy_core.tables.runs import runs

OTHERS = 1000
LENGTH = 20
LONG = 1000
DAYS = 30
WORKSPACE, NOVEL, CONVERSATION, MESSAGE, RUN, CALL, ENTRY = range(7)


def id_of(kind, number):
    return f"00000000-0000-7000-800{kind}-{10**11 + number}"


def _id(kind, number):
    return f"'{id_of(kind, 0)[:-12]}' || ({10**11} + {number})"


def _one_of(number, *choices):
    whens = " ".join(f"WHEN {at} THEN '{choice}'" for at, choice in enumerate(choices))
    return f"CASE ({number}) % {len(choices)} {whens} END"


async def fill(db, workspace_id, novel_id, prose, total):
    """`total` messages and as many calls, a tenth of them in the given novel, whose first conversation is long."""
    prose = " ".join("".join(filter(lambda c: c.isascii() and (c.isalpha() or c.isspace()), prose)).split())[:1500]
    # Message number i is in this conversation, which decides whose it is.
    thread = f"(CASE WHEN i < {LONG} THEN 0 ELSE (i - {LONG}) / {LENGTH} + 1 END)"
    threads = (total - LONG) // LENGTH + 1

    def owned(number, kind, mine):
        return f"CASE WHEN {number} % 10 = 0 THEN '{mine}' ELSE {_id(kind, f'{number} / 10 % {OTHERS}')} END"

    def when(count):
        seconds = f"({count} - i) * {DAYS * 86400 / count}"
        if db.is_sqlite:
            return f"datetime('now', (-{seconds}) || ' seconds') || '.000000'"
        return f"now() - {seconds} * interval '1 second'"

    def said(length):
        return f"substr('{prose}', 1 + i % 997, {length})"

    async def add(table, count, step=1, **columns):
        numbers = f"generate_series(0, {count - 1}, {step}) AS n(i)"
        if db.is_sqlite:
            rest = f"SELECT i + {step} FROM n WHERE i + {step} < {count}"
            numbers = f"(WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL {rest}) SELECT i FROM n)"
        rows = sa.select(*(sa.literal_column(str(sql)) for sql in columns.values())).select_from(sa.text(numbers))
        await connection.execute(table.insert().from_select(list(columns), rows))

    theirs, whose = _id(WORKSPACE, "i"), owned(thread, WORKSPACE, workspace_id)
    turn = {"workspace_id": whose, "conversation_id": _id(CONVERSATION, thread), "created_at": when(total)}
    async with db.engine.connect() as connection:
        # The rows are consistent as made, and checking each reference would double the time.
        unchecked = "PRAGMA foreign_keys=OFF" if db.is_sqlite else "SET session_replication_role = replica"
        await connection.exec_driver_sql(unchecked)
        await connection.exec_driver_sql("BEGIN")
        await add(workspaces, OTHERS, id=theirs, name="'Workspace ' || i")
        await add(novels, OTHERS, workspace_id=theirs, id=_id(NOVEL, "i"), title="'A novel'")
        await add(
            conversations,
            threads,
            workspace_id=owned("i", WORKSPACE, workspace_id),
            novel_id=owned("i", NOVEL, novel_id),
            id=_id(CONVERSATION, "i"),
            title=said(40),
            message_count=f"CASE WHEN i = 0 THEN {LONG} ELSE {LENGTH} END",
            updated_at=when(threads),
        )
        await add(
            messages,
            total,
            **turn,
            id=_id(MESSAGE, "i"),
            position=f"CASE WHEN i < {LONG} THEN i ELSE i % {LENGTH} END",
            role=_one_of("i", "user", "assistant"),
            path="CASE WHEN i % 2 = 1 THEN 'chat_direct' END",
            run_id=_id(RUN, "i / 2"),
            text=said("60 + i % 2 * 400"),
        )
        await add(
            runs,
            total,
            2,
            **turn,
            id=_id(RUN, "i / 2"),
            novel_id=owned(thread, NOVEL, novel_id),
            kind="'chat'",
            status="'completed'",
            lease_until=0,
            idempotency_key=_id(RUN, "i"),
            ended_at=when(total),
            input="'{}'" if db.is_sqlite else "CAST('{}' AS json)",
        )
        await add(
            llm_calls,
            total,
            workspace_id=whose,
            id=_id(CALL, "i"),
            call_id=_id(CALL, "i"),
            run_id=_id(RUN, "i / 2"),
            scope=_one_of("i", "chat", "chat", "chat", "proofreading", "rewriting", "structure", "chapter"),
            provider=_one_of("i", *["openai"] * 9, "mistral", "lab"),
            name="'Supervisor'",
            role="'supervisor'",
            model="'scripted'",
            status="'completed'",
            fallback="i % 11 > 8",
            input_tokens=4000,
            cost_usd=0.002,
            first_text_ms="200 + i % 500",
            latency_ms="900 + i % 7000",
            started_at=when(total),
        )
        lot = sa.select(credit_lots.c.id).filter_by(workspace_id=workspace_id)
        await add(
            credit_entries,
            total // 10,
            workspace_id=f"'{workspace_id}'",
            id=_id(ENTRY, "i"),
            lot_id=f"'{await connection.scalar(lot)}'",
            kind=_one_of("i", "hold", "charge"),
            amount=1,
            run_id=_id(RUN, "i / 2"),
            action="'chat'",
        )
        await connection.exec_driver_sql("COMMIT")
        if not db.is_sqlite:
            # As autovacuum would have by now. Roomy gathers no statistics on SQLite, so neither does this.
            await connection.exec_driver_sql("VACUUM ANALYZE")
        await connection.invalidate()
