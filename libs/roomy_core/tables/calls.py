"""The router's tables, which only it writes, and the gateway's sums over them."""

import sqlalchemy as sa

from roomy_core.tables.schema import (
    Id,
    Json,
    Timestamp,
    column,
    crossing,
    installation_table,
    optional,
    scoped_table,
    stamp,
)

# One row for each attempt. Costs outlive conversations, so `run_id` is no foreign key.
llm_calls = scoped_table(
    "llm_calls",
    "call",
    column("call_id", Id),
    optional("run_id", Id),
    column("scope"),
    column("name"),
    column("role"),
    column("provider"),
    column("model"),
    column("status"),  # completed, failed, refused or cancelled
    column("fallback", sa.Boolean),
    optional("error_code"),
    column("input_tokens", sa.Integer, 0),
    column("output_tokens", sa.Integer, 0),
    column("cached_tokens", sa.Integer, 0),
    column("estimated", sa.Boolean, False),  # the provider did not report the tokens
    optional("cost_usd", sa.Double),  # null when the model has no known price
    optional("first_text_ms", sa.Integer),
    column("latency_ms", sa.Integer),
    stamp("started_at"),
    sa.Index(None, "workspace_id", "run_id"),
    sa.Index(None, "started_at"),
    root=True,
)

# For operators' charts of cost, latency and fallback rate.
all_llm_calls = crossing("all_llm_calls", sa.select(llm_calls))

# The sums of a finished hour or day, by scope, provider or workspace. Any row can be made again from the records.
call_tallies = installation_table(
    "call_tallies",
    "tally",
    column("start", Timestamp),
    column("end", Timestamp),
    column("attempts", sa.Integer),
    column("sums", Json),
)

# The id is the scope.
route_overrides = installation_table("route_overrides", "route", column("primary_target"), optional("fallback_target"))

route_changes = installation_table(
    "route_changes",
    "change",
    stamp("changed_at"),
    column("actor"),
    column("action"),
    column("subject"),
    column("old_primary"),
    column("old_fallback"),
    column("new_primary"),
    column("new_fallback"),
)
route_changes.info["privileges"] = "SELECT, INSERT"
