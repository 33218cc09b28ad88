"""Moving credits. Each function is part of its caller's transaction, and takes the lots' locks last and in id order."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, literal_column

from roomy_core.db import Row, Tx, select, update
from roomy_core.errors import OutOfCredits
from roomy_core.ids import new_id
from roomy_core.tables.ledger import credit_entries as entries
from roomy_core.tables.ledger import credit_lots as lots
from roomy_core.tables.schema import now

GRACE = timedelta(days=1)

USABLE = (
    select(lots)
    .where(lots.c.remaining > 0, lots.c.usable_until.is_(None) | (lots.c.usable_until > bindparam("at")))
    .order_by(lots.c.id)
)
_USABLE_LOCKED = USABLE.with_for_update(key_share=True)
_HOLDS = (
    select(entries)
    .where(entries.c.run_id == bindparam("run"), entries.c.kind == literal_column("'hold'"))
    .order_by(entries.c.lot_id)
)
_THIS_LOT = lots.c.id == bindparam("lot")
_LOT_LOCKED = select(lots).where(_THIS_LOT).with_for_update(key_share=True)
_CHANGE_LOT = update(lots).where(_THIS_LOT)


def spending_order(usable: Sequence[Row]) -> list[Row]:
    return sorted(usable, key=lambda lot: (lot.usable_until is None, lot.usable_until or 0, lot.id))


async def grant(tx: Tx, amount: int, expires_at: datetime | None = None, **details: object) -> str:
    lot_id = new_id()
    times = {"expires_at": expires_at, "usable_until": expires_at}
    await tx.add(lots, {"id": lot_id, "granted": amount, "remaining": amount, **times, **details})
    await tx.add(entries, _entry("grant", lot_id, amount))
    return lot_id


async def hold(tx: Tx, run_id: str, action: str, price: int) -> None:
    usable = await tx.all(_USABLE_LOCKED, at=now())
    if (balance := sum(lot.remaining for lot in usable)) < price:
        detail = f"This costs {price} credit{'s' * (price != 1)}, and the workspace has {balance}."
        raise OutOfCredits("insufficient_credits", detail, price=price, balance=balance)
    shares = list(_shares(spending_order(usable), price))
    await tx.run_many(_CHANGE_LOT, [{"lot": lot.id, "remaining": lot.remaining - share} for lot, share in shares])
    await tx.add(entries, *(_entry("hold", lot.id, share, run_id, action) for lot, share in shares))


async def settle(tx: Tx, run_id: str, *, charge: bool) -> None:
    """Charge a run's hold, or give it back to the same lots. A constraint refuses a second settlement."""
    holds = await tx.all(_HOLDS, run=run_id)
    if not charge:
        for held in holds:
            await _give_back(tx, held)
    kind = "charge" if charge else "refund"
    await tx.add(entries, *(_entry(kind, held.lot_id, held.amount, run_id, held.action) for held in holds))


async def _give_back(tx: Tx, held: Row) -> None:
    (lot,) = await tx.all(_LOT_LOCKED, lot=held.lot_id)
    remaining, usable_until, moment = lot.remaining, lot.usable_until, now()
    if usable_until and usable_until <= moment and remaining:
        # Only what comes back gets another day, not what had already expired.
        await tx.add(entries, _entry("expiry", lot.id, remaining))
        remaining = 0
    if usable_until and (usable_until <= moment or held.created_at < lot.expires_at <= moment):
        usable_until = moment + GRACE
    await tx.run(_CHANGE_LOT, lot=lot.id, remaining=remaining + held.amount, usable_until=usable_until)


def _shares(ordered: Sequence[Row], price: int) -> Iterator[tuple[Row, int]]:
    for lot in ordered:
        if share := min(price, lot.remaining):
            price -= share
            yield lot, share


def _entry(
    kind: str, lot_id: str, amount: int, run_id: str | None = None, action: str | None = None
) -> dict[str, object]:
    return {
        "id": new_id(),
        "kind": kind,
        "lot_id": lot_id,
        "amount": amount,
        "run_id": run_id,
        "action": action,
        "created_at": now(),
    }
