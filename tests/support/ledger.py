from collections import Counter, defaultdict

from roomy_core.db import select
from roomy_core.tables.ledger import credit_entries, credit_lots

SIGN = {"grant": 1, "hold": -1, "refund": 1, "expiry": -1, "charge": 0}


async def audit_ledger(tx):
    """Asserts that every lot balances and that no hold is settled twice or to other lots. Returns {run: its fate}."""
    balances, by_run = Counter(), defaultdict(lambda: defaultdict(dict))
    for entry in await tx.all(select(credit_entries)):
        balances[entry.lot_id] += SIGN[entry.kind] * entry.amount
        if entry.run_id:
            assert entry.lot_id not in by_run[entry.run_id][entry.kind]
            by_run[entry.run_id][entry.kind][entry.lot_id] = entry.amount
    for lot in await tx.all(select(credit_lots)):
        assert 0 <= lot.remaining == balances[lot.id]
    fates = {}
    for run_id, kinds in by_run.items():
        held = kinds.pop("hold")
        assert list(kinds.values()) in ([], [held])
        fates[run_id] = next(iter(kinds), "held")
    return fates
