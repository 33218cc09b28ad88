"""Credits: lots, and the ledger that explains what is left of each."""

import sqlalchemy as sa

from roomy_core.tables.schema import Id, Timestamp, column, crossing, only_where, optional, parent, scoped_table, stamp

credit_lots = scoped_table(
    "credit_lots",
    "lot",
    column("granted", sa.Integer),
    column("remaining", sa.Integer),
    optional("expires_at", Timestamp),
    # The same, until a refund to an expired lot moves it.
    optional("usable_until", Timestamp),
    column("note", default=""),
    optional("granted_by", Id),
    optional("idempotency_key", Id),
    stamp(),
    sa.CheckConstraint("remaining >= 0 AND remaining <= granted", name="ck_credit_lots_remaining"),
    sa.UniqueConstraint("workspace_id", "idempotency_key"),
    root=True,
)

# A lot's `remaining` is its grant, less holds and expiry, plus refunds. A charge only settles a hold.
# The ledger outlives conversations and novels, so `run_id` is no foreign key.
credit_entries = scoped_table(
    "credit_entries",
    "entry",
    parent("lot_id", credit_lots),
    column("kind"),  # grant, hold, charge, refund or expiry
    column("amount", sa.Integer),
    optional("run_id", Id),
    optional("action"),
    stamp(),
    sa.Index("uq_one_hold", "workspace_id", "run_id", "lot_id", unique=True, **only_where("kind = 'hold'")),
    sa.Index(
        "uq_one_settlement",
        "workspace_id",
        "run_id",
        "lot_id",
        unique=True,
        **only_where("kind IN ('charge', 'refund')"),
    ),
)
credit_entries.info["privileges"] = "SELECT, INSERT"

all_credit_lots = crossing("all_credit_lots", sa.select(*credit_lots.c["workspace_id", "remaining", "usable_until"]))
