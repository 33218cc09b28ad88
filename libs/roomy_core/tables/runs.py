import sqlalchemy as sa

from roomy_core.tables.chat import conversations
from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import (
    Id,
    Json,
    Timestamp,
    column,
    crossing,
    only_where,
    optional,
    parent,
    scoped_table,
    stamp,
)

# Literal SQL, because a planner uses a partial index only when it can see the same constants in the query.
OPEN: sa.ColumnClause[bool] = sa.literal_column("status IN ('queued', 'running')")

runs = scoped_table(
    "runs",
    "run",
    parent("novel_id", novels, "kind", "id"),
    parent("conversation_id", conversations, nullable=True),
    column("kind"),  # the workflow
    column("status", default="queued"),  # queued, running, completed, failed or cancelled
    column("attempt", sa.Integer, 0),
    # Attempts in a row that have stored nothing.
    column("stalls", sa.Integer, 0),
    optional("owner"),
    # A queued run may be claimed, and a running one taken over, from this time.
    column("lease_until", sa.Double),
    column("stop_requested", sa.Boolean, False),
    column("has_checkpoints", sa.Boolean, False),
    # Text or results have reached the author, so stopping is no longer free.
    column("output_shown", sa.Boolean, False),
    # The size of the text to be worked on, and the credits held for it.
    column("words", sa.Integer, 0),
    column("price", sa.Integer, 0),
    optional("idempotency_key", Id),
    optional("request_hash"),
    optional("allowed_providers", Json),
    optional("traceparent"),
    optional("error_code"),
    optional("error_detail"),
    stamp(),
    optional("ended_at", Timestamp),
    column("input", Json),
    optional("result", Json),
    sa.Index("ix_runs_open", "workspace_id", "conversation_id", unique=True, **only_where(OPEN.name)),
    sa.Index("ix_runs_key", "workspace_id", "idempotency_key", **only_where("idempotency_key IS NOT NULL")),
)

# What a run has stored for its workers and for later attempts. Deleted when the run ends.
checkpoints = scoped_table(
    "checkpoints",
    "checkpoint",
    parent("run_id", runs, "name"),
    column("name"),
    column("value", Json),
)

# One row for each piece of work handed to a worker. Deleted when the run ends.
jobs = scoped_table(
    "jobs",
    "job",
    parent("run_id", runs, "batch", "position"),
    column("batch"),
    column("position", sa.Integer),
    column("status", default="waiting"),  # waiting, queued, running, completed or unavailable
    column("attempt", sa.Integer, 0),
    column("lease_until", sa.Double, 0),
    # A worker must have started it by this time.
    optional("deadline", sa.Double),
    # The run's owner has dealt with the result.
    column("taken", sa.Boolean, False),
    optional("result", Json),
    column("request", Json),
)

open_runs = crossing(
    "open_runs",
    sa.select(*runs.c["workspace_id", "id", "kind", "status", "attempt", "lease_until"]).where(OPEN),
)
