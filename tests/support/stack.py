"""Roomy as real processes, which a test can kill, pause and start again."""

import asyncio
import os
import secrets
import signal
import sys
from contextlib import suppress

import httpx
import psutil

from roomy_core.db import Database
from roomy_core.migrations import migrate
from tests.support.author import Author, eventually
from tests.support.servers import free_port

SERVICES = ("gateway", "orchestrator", "specialist-worker", "llm-router")


class Process:
    def __init__(self, name, arguments, environment, folder, port=None):
        self.name, self.port = name, port
        self.arguments, self.environment = arguments, environment
        self.log = folder / f"{name}.log"
        self.handle = None
        self.prelude = ""
        """Python to run in the process first."""

    async def start(self):
        with self.log.open("ab") as log:
            since = log.tell()
            command = [
                sys.executable,
                "-c",
                f"{self.prelude}\nimport runpy; runpy.run_module('roomy_cli', run_name='__main__')",
                *self.arguments,
            ]
            self.handle = psutil.Popen(command, env=os.environ | self.environment, stdout=log, stderr=log)

        def ready():
            output = self.log.read_bytes()[since:]
            assert self.handle.poll() is None, output.decode()
            return b"ready" in output or b"/auth/link" in output

        await eventually(ready, 120)

    async def stop(self, how=signal.SIGKILL):
        if self.handle and self.handle.poll() is None:
            self.handle.send_signal(how)
            self.resume()
            await eventually(lambda: self.handle.poll() is not None, 90)

    async def restart(self, how=signal.SIGKILL):
        await self.stop(how)
        await self.start()

    def pause(self):
        self.handle.suspend()

    def resume(self):
        with suppress(psutil.NoSuchProcess):
            self.handle.resume()


class Stack:
    """`processes` maps each service's name to its replicas. `db` is the test's own way into the database."""

    @property
    def everything(self):
        return list(dict.fromkeys(process for replicas in self.processes.values() for process in replicas))

    @property
    def urls(self):
        return [f"http://127.0.0.1:{gateway.port}" for gateway in self.processes["gateway"]]

    async def author(self, gateway=0, **options):
        return await Author.create(self.urls[gateway], self.db, **options)

    async def __aenter__(self):
        self.db = Database(self.database_url)
        try:
            await migrate(self.db)
            await asyncio.gather(*(process.start() for process in self.everything))
            async with httpx.AsyncClient() as client:
                for url in self.urls:
                    (await client.get(f"{url}/readyz")).raise_for_status()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        await asyncio.gather(*(process.stop() for process in self.everything))
        await self.db.close()


def _environment(routes, settings):
    given = {"routes": routes, "runs_per_minute": 0} | settings
    return {name if name.isupper() else f"ROOMY_{name.upper()}": str(value) for name, value in given.items()}


class Up(Stack):
    """`roomy up`: one process on SQLite."""

    def __init__(self, folder, routes, **settings):
        data = folder / "data"
        data.mkdir(mode=0o700, exist_ok=True)
        self.database_url = f"sqlite:///{data}/roomy.db"
        port = free_port()
        arguments = ["up", "--port", str(port), "--data-dir", str(data)]
        one = Process("up", arguments, _environment(routes, settings), folder, port)
        self.processes = {name: [one] for name in SERVICES}


class Hosted(Stack):
    """`roomy serve`, each service with `replicas` (a number, or one by name), on PostgreSQL and RabbitMQ."""

    def __init__(self, folder, routes, database_url, amqp_url, replicas=1, **settings):
        self.database_url = database_url
        ports = {
            name: [free_port() for _ in range(replicas.get(name, 1) if isinstance(replicas, dict) else replicas)]
            for name in SERVICES
        }

        def target(name):
            return "ipv4:" + ",".join(f"127.0.0.1:{port}" for port in ports[name])

        shared = {
            "database_url": database_url,
            "amqp_url": amqp_url,
            "service_token": secrets.token_urlsafe(),
            "router_address": target("llm-router"),
            "orchestrator_address": target("orchestrator"),
        }
        environment = _environment(routes, shared | settings)
        self.processes = {
            name: [
                Process(f"{name}-{number}", ["serve", name], environment | {"ROOMY_PORT": str(port)}, folder, port)
                for number, port in enumerate(ports[name])
            ]
            for name in ports
        }
