"""One author's Roomy: what `roomy up` runs."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlencode

from pydantic import SecretStr

from roomy_cli.data_dir import DataDir
from roomy_cli.logs import PlainLines, log_to_stderr
from roomy_cli.process import ProcessSettings, database, queue, require_port
from roomy_cli.together import together
from roomy_core.migrations import migrate


class PersonalSettings(ProcessSettings):
    bootstrap_token: SecretStr | None = None
    runs_per_minute: int = 0


@asynccontextmanager
async def personal(folder: DataDir, port: int) -> AsyncIterator[None]:
    settings = PersonalSettings()
    log_to_stderr(PlainLines(), settings.log_level or "WARNING")
    require_port("127.0.0.1", port, "Choose another with --port.")
    given = settings.bootstrap_token and settings.bootstrap_token.get_secret_value()
    token = given or folder.access().get("token")
    if not token:
        # Kept before the database learns it, so that a crash between the two cannot lock the author out.
        folder.remember(token=(token := secrets.token_urlsafe()))
    async with database(settings, folder.database_url) as db, queue(settings) as bus:
        await migrate(db)
        async with together(
            db,
            bus,
            port=port,
            personal=True,
            trial=True,
            solo=db.is_sqlite,
            data_dir=folder.path,
            bootstrap_token=token,
            runs_per_minute=settings.runs_per_minute,
        ) as url:
            folder.remember(url=url, token=token)
            link = f"{url}/auth/link?{urlencode({'token': token})}"
            print(f"Roomy is ready. Open this link to sign in, and keep it private:\n\n  {link}\n")
            print(f"Data is in {folder.path}. Press Ctrl-C to stop.", flush=True)
            yield
