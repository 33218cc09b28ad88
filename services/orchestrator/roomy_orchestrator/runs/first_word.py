from datetime import datetime

from prometheus_client import Histogram

from roomy_core.tables.schema import now

_SECONDS = Histogram(
    "roomy_first_word_seconds",
    "From a run's acceptance to its first text, queueing, takeovers and the model's time included",
    ["kind", "path"],
    buckets=(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160),
)


def observe(kind: str, accepted_at: datetime, *, after_jobs: bool) -> None:
    _SECONDS.labels(kind, "jobs" if after_jobs else "direct").observe(max(0, (now() - accepted_at).total_seconds()))
