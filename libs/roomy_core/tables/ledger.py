"""Credits: lots, holds and the ledger."""
