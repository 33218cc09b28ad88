import pytest

WORKSPACE = "workspace_id = 'w'"


@pytest.mark.parametrize(
    ("query", "narrowed_by"),
    [
        (f"facts WHERE {WORKSPACE} AND related_entity_id = 'e' ORDER BY id", "related_entity_id=?"),
        (f"facts WHERE {WORKSPACE} AND entity_id IN ('a', 'b', 'c', 'd') ORDER BY id", "entity_id=?"),
        (f"facts WHERE {WORKSPACE} AND (entity_id IN ('a', 'b') OR scene_id = 's')", "scene_id=?"),
        (f"runs WHERE {WORKSPACE} AND status IN ('queued', 'running')", "ix_runs_open"),
        ("open_runs ORDER BY lease_until", "ix_runs_open"),
    ],
)
async def test_sqlite_does_not_walk_a_whole_workspace_when_an_index_fits(sqlite, query, narrowed_by):
    async with sqlite.engine.connect() as connection:
        plan = await connection.exec_driver_sql(f"EXPLAIN QUERY PLAN SELECT * FROM {query}")
    assert narrowed_by in " ".join(step.detail for step in plan)


@pytest.fixture(scope="module")
async def sqlite(new_database):
    return await new_database("sqlite")
