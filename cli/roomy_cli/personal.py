"""One author's Roomy: what `roomy up` runs."""

import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from pydantic import SecretStr

from roomy_cli.connections import database, queue, require_port
from roomy_cli.data_dir import DataDir
from roomy_cli.logs import PlainLines, log_to_stderr
from roomy_cli.settings import ProcessSettings
from roomy_cli.snapshots.settings import SnapshotSettings
from roomy_cli.together import together
from roomy_cli.variables import unknown_variables
from roomy_core.errors import Invalid
from roomy_core.migrations import migrate
from roomy_gateway.portable.durability import Durability

if TYPE_CHECKING:
    from roomy_cli.snapshots.keeper import Keeper

log = logging.getLogger(__name__)


class PersonalSettings(ProcessSettings, SnapshotSettings):
    bootstrap_token: SecretStr | None = None
    runs_per_minute: int = 0


def _keeper(settings: PersonalSettings, database: Path, status: Durability) -> "Keeper | None":
    if not settings.snapshot_url:
        return None
    if settings.database_url:
        detail = "Snapshots are of the data folder's SQLite database. Unset ROOMY_DATABASE_URL or ROOMY_SNAPSHOT_URL."
        raise Invalid("bad_setting", detail)
    from roomy_cli.snapshots.keeper import Keeper

    return Keeper(settings, database, status)


@asynccontextmanager
async def personal(folder: DataDir, port: int) -> AsyncIterator[None]:
    settings = PersonalSettings()
    log_to_stderr(PlainLines(), settings.log_level or "WARNING")
    for remark in unknown_variables():
        log.warning(remark)
    require_port("127.0.0.1", port, "Choose another with --port.")
    durability = Durability()
    keeper = _keeper(settings, folder.path / "roomy.db", durability)
    restored = await keeper.restore() if keeper else None
    given = settings.bootstrap_token and settings.bootstrap_token.get_secret_value()
    token = given or folder.access().get("token")
    if not token:
        # Kept before the database learns it, so that a crash between the two cannot lock the author out.
        folder.remember(token=(token := restored or secrets.token_urlsafe()))
    async with database(settings, folder.database_url) as db, queue(settings) as bus:
        await migrate(db)
        async with (
            keeper.following(token) if keeper else nullcontext(),
            together(
                db,
                bus,
                port=port,
                durability=durability,
                personal=True,
                trial=True,
                solo=db.is_sqlite,
                data_dir=folder.path,
                bootstrap_token=token,
                runs_per_minute=settings.runs_per_minute,
            ) as url,
        ):
            folder.remember(url=url, token=token)
            link = f"{url}/auth/link?{urlencode({'token': token})}"
            print(f"Roomy is ready. Open this link to sign in, and keep it private:\n\n  {link}\n")
            print(f"Data is in {folder.path}. Press Ctrl-C to stop.", flush=True)
            yield
