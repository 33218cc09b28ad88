"""The routes in force. A change swaps the whole table, so a call in progress keeps the targets that it began with."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from roomy_core.db import Database
from roomy_core.errors import Conflict, Invalid, NotFound
from roomy_core.tasks import meanwhile
from roomy_router.routes import connected, sources, store
from roomy_router.routes.built_in import TRIAL
from roomy_router.routes.table import Routes, check_scope, written
from roomy_router.settings import RouterSettings

log = logging.getLogger(__name__)

_LONGEST_POLL = 3


class LiveRoutes:
    routes: Routes
    defaults: Routes
    problems: dict[str, str]
    """By scope, why its stored override is not in use."""

    def __init__(self, settings: RouterSettings, db: Database, environ: Mapping[str, str]) -> None:
        self._db = db
        self._poll_seconds = settings.routes_poll_seconds
        self.configured = sources.load(settings.routes, environ)
        self._trial = TRIAL if settings.trial and not settings.routes else None
        self._connected_file = settings.data_dir / connected.FILE_NAME if settings.data_dir else None
        self.can_connect = settings.personal and bool(self._connected_file) and not self.configured.routes_text
        self.connected = connected.read(self._connected_file) if self._connected_file and self.can_connect else {}
        self._overrides: dict[str, store.Pair] = {}
        self._changing = asyncio.Lock()
        self._apply()

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        """Takes up the overrides made on other replicas. While the database is down, the last routes stay."""

        async def follow(reachable: bool) -> None:
            while True:
                await asyncio.sleep(self._poll_seconds)
                reachable = await self.refresh(warn=reachable)

        async with meanwhile(follow(await self.refresh(warn=True))):
            yield

    async def refresh(self, *, warn: bool = False) -> bool:
        try:
            async with asyncio.timeout(_LONGEST_POLL), self._changing, self._db.read(None) as tx:
                overrides = await store.overrides(tx)
                if overrides != self._overrides:
                    self._overrides = overrides
                    self._apply()
        except Exception as error:
            if warn:
                log.warning("Keeping the present routes, as overrides cannot be read: %s", type(error).__name__)
            return False
        return True

    async def override(self, scope: str, pair: store.Pair | None, actor: str) -> None:
        """`None` goes back to the default."""
        check_scope(scope)
        pair = written(self.defaults.build(scope, *pair, "override")) if pair else None
        default = written(self.defaults.scopes.get(scope))
        async with self._changing:
            async with self._db.write(None) as tx:
                old = (await store.overrides(tx)).get(scope)
                if old != pair:
                    await store.set_override(tx, scope, pair)
                    action = "set" if pair else "clear"
                    await store.record_change(tx, actor, action, scope, old or default, pair or default)
                overrides = await store.overrides(tx)
            self._overrides = overrides
            self._apply()

    def check_can_connect(self) -> None:
        if self.configured.routes_text:
            raise Conflict("routes_are_fixed", "The models here come from the routes file. Add the provider there.")
        if not self.can_connect:
            raise Conflict("routes_are_fixed", "On a server, keys come only from the environment or the routes file.")

    async def connect(self, name: str, table: Mapping[str, object], as_fallback: bool, actor: str) -> None:
        async with self._changing:
            others = [(other, values) for other, values in self.connected.items() if other != name]
            if as_fallback and not others:
                # The primary is a key in the environment, which stays where it is.
                others = [(provider.name, {}) for provider in sources.keyed(self.configured)[:1]]
            others.insert(1 if as_fallback else 0, (name, dict(table)))
            await self._keep(dict(others), actor, "connect", name)

    async def disconnect(self, name: str, actor: str) -> None:
        async with self._changing:
            if not self.connected.get(name):
                raise NotFound.of("provider")
            rest = {other: table for other, table in self.connected.items() if other != name}
            await self._keep(rest if any(rest.values()) else {}, actor, "disconnect", name)

    async def _keep(self, tables: connected.Tables, actor: str, action: str, name: str) -> None:
        assert self._connected_file
        old = written(self.routes.scopes.get("chat"))
        await asyncio.to_thread(connected.write, self._connected_file, tables)
        self.connected = tables
        self._apply()
        async with self._db.write(None) as tx:
            await store.record_change(tx, actor, action, name, old, written(self.routes.scopes.get("chat")))

    def _apply(self) -> None:
        providers = [connected.provider_of(name, table, self.configured) for name, table in self.connected.items()]
        self.defaults = sources.defaults(self.configured, [p for p in providers if not p.lacks_key], self._trial)
        scopes, self.problems = dict(self.defaults.scopes), {}
        for scope, pair in self._overrides.items():
            try:
                scopes[scope] = self.defaults.build(scope, *pair, "override")
            except Invalid as error:
                self.problems[scope] = error.detail
                log.warning("The override of %s is not in use: %s", scope, error.detail)
        self.routes = Routes(self.defaults.providers, scopes)
