from roomy_cli.failures import reported


def migrate() -> None:
    """Bring a hosted database to this release's schema.

    It uses ROOMY_DATABASE_URL, and is safe to repeat. `roomy up` does this by itself.
    """
    from roomy_cli.connections import database
    from roomy_cli.process import run
    from roomy_cli.settings import ProcessSettings
    from roomy_core import migrations

    async def upgrade() -> None:
        settings = ProcessSettings()
        settings.require("database_url")
        async with database(settings) as db:
            await migrations.migrate(db)

    with reported():
        run(upgrade())
    print(f"The database is ready for schema {migrations.HEAD}.")
