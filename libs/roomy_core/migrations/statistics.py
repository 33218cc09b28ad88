"""Fixed statistics for SQLite's planner.

Left to guess, it takes the first column of any index to narrow a table to ten rows. Here that column is the workspace,
so it would walk all of a workspace's rows to save a sort. Measured statistics would go stale as the tables grow.
"""

import sqlalchemy as sa

_ROWS = 1_000_000
_BROAD = frozenset({"workspace_id", "novel_id", "kind", "status"})
_NEARLY_EMPTY = frozenset({"ix_runs_open"})
_INDEXES = """
    SELECT tables.name, indexes.name, indexes."unique"
    FROM sqlite_master AS tables, pragma_index_list(tables.name) AS indexes WHERE tables.type = 'table'
"""


def _estimates(index: str, columns: list[str], unique: bool) -> str:
    """The rows in the index, then those that share a value of its first column, of its first two, and so on."""
    rows = [100 if index in _NEARLY_EMPTY else _ROWS]
    for column in columns:
        rows.append(max(10, rows[-1] // (10 if column in _BROAD else 5000)))
    return " ".join(map(str, [*rows[:-1], 1] if unique else rows)) + " noskipscan"


def set_statistics(connection: sa.Connection) -> None:
    run = connection.exec_driver_sql
    # This makes the table, and later has the planner read it.
    run("ANALYZE sqlite_master")
    run("DELETE FROM sqlite_stat1")
    for table, index, unique in run(_INDEXES).all():
        columns = list(run("SELECT name FROM pragma_index_info(?) ORDER BY seqno", (index,)).scalars())
        run("INSERT INTO sqlite_stat1 VALUES (?, ?, ?)", (table, index, _estimates(index, columns, unique)))
    run("ANALYZE sqlite_master")
