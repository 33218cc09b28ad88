"""The first schema."""

from alembic import op

from roomy_core.migrations import security
from roomy_core.tables.schema import is_scoped, metadata, views

revision = "0001"
down_revision = None


def upgrade() -> None:
    connection = op.get_bind()
    security.create_role()
    metadata.create_all(connection)
    for table in metadata.sorted_tables:
        security.grant(table.name, table.info.get("privileges", "SELECT, INSERT, UPDATE, DELETE"))
        if is_scoped(table):
            security.isolate(table.name)
    for name, query in views.items():
        security.create_view(name, str(query.compile(connection, compile_kwargs={"literal_binds": True})))
