"""Tables by noun. Importing the package registers them all in `schema.metadata`."""

from roomy_core.tables import accounts, calls, chat, editorial, ledger, manuscript, reviews, runs, world

__all__ = ["accounts", "calls", "chat", "editorial", "ledger", "manuscript", "reviews", "runs", "world"]
