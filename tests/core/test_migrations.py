import asyncio
import os
import sys

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from roomy_core.db import Database
from roomy_core.errors import Unavailable
from roomy_core.migrations import HEAD, migrate, require_schema
from roomy_core.tables.schema import metadata, views
from tests.support.servers import create_database


async def test_the_migrations_give_the_tables_that_the_code_declares(db):
    def differences(connection):
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == HEAD
        return compare_metadata(context, metadata)

    async with db.engine.connect() as connection:
        assert await connection.run_sync(differences) == []
        for name, query in views.items():
            columns = (await connection.execute(sa.text(f"SELECT * FROM {name} LIMIT 0"))).keys()
            assert list(columns) == list(query.selected_columns.keys())


async def test_several_pods_may_migrate_at_once_and_none_serves_before(postgres_server):
    url = await create_database(postgres_server)
    db = Database(url)
    with pytest.raises(Unavailable, match="roomy migrate"):
        await require_schema(db)
    command = (sys.executable, "-m", "roomy_cli", "migrate")
    pods = [await asyncio.create_subprocess_exec(*command, env=os.environ | {"ROOMY_DATABASE_URL": url}) for _ in "ab"]
    assert [await pod.wait() for pod in pods] == [0, 0]
    await migrate(db)
    await require_schema(db)
    await db.close()
