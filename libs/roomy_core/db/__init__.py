"""Transactions and queries, each confined to one workspace."""

from roomy_core.db.database import Database, Row, Tx
from roomy_core.db.patience import patiently
from roomy_core.db.scoped import NOW, delete, insert, select, update

__all__ = ["NOW", "Database", "Row", "Tx", "delete", "insert", "patiently", "select", "update"]
