"""The router's CPU for one streamed call, and the delay that it adds before the first text.

    python -m benchmarks.router [--kind anthropic] [--supervisor] [--database-url postgresql://...]

The router runs as shipped, in its own process, with spans and call records. Calls start evenly spaced.
"""

import argparse
import json
import secrets
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

import uvloop

from benchmarks import load, provider
from roomy_core.db import Database
from roomy_core.ids import new_id
from roomy_core.llm import Call, Message, Origin, RouterClient
from roomy_core.migrations import migrate
from roomy_core.settings import ServiceSettings
from tests.support.accounts import found_workspace
from tests.support.router import SUPERVISOR
from tests.support.servers import free_port
from tests.support.stack import Process

PROMPT = ("It is a truth universally acknowledged, that a “single man” must be in want of a wife.\n" * 300)[:20_000]
CALL_SECONDS = 3


@asynccontextmanager
async def router(url, kind, database_url=None, prompt=PROMPT):
    """Yields the router's process, and a function that makes one call and gives the seconds to its first text."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (routes := folder / "routes.toml").write_text(
            f'[providers.lab]\nkind = "{kind}"\nbase_url = "{url}"\ncontext_window = 128000\n'
            '[scopes.default]\nprimary = "lab/scripted"\n'
        )
        database_url = database_url or f"sqlite:///{folder}/roomy.db"
        db, workspace_id = Database(database_url), new_id()
        await migrate(db)
        async with db.write(workspace_id) as tx:
            await found_workspace(tx, "Benchmark", new_id(), operator=False)
        await db.close()
        token, port = secrets.token_urlsafe(), free_port()
        settings = {"DATABASE_URL": database_url, "ROUTES": routes, "SERVICE_TOKEN": token, "PORT": port}
        process = Process(
            "router", ["serve", "llm-router"], {f"ROOMY_{k}": str(v) for k, v in settings.items()}, folder
        )
        stack.push_async_callback(process.stop)
        await process.start()
        client = RouterClient(ServiceSettings(service_token=token, router_address=f"127.0.0.1:{port}"))
        stack.push_async_callback(client.close)

        async def call(supervisor=False):
            options = SUPERVISOR if supervisor else {"name": "chat_synthesis", "show": True}
            request = Call(scope="chat", role="editor", messages=[Message(role="user", text=prompt)], **options)
            origin = Origin(workspace_id, new_id(), None)
            began, arrivals = time.perf_counter(), []
            await client.generate(request, origin, lambda frame: frame.text and arrivals.append(time.perf_counter()))
            return arrivals[0] - began

        yield process.handle, call


async def direct(session, url):
    body = {"model": "scripted", "stream": True, "messages": [{"role": "user", "content": PROMPT}]}
    began = time.perf_counter()
    async with session.post(f"{url}/chat/completions", json=body) as response:
        return await load.first_word(response, began, b"[DONE]")


async def main(options):
    rate = options.at_once / CALL_SECONDS
    async with provider.running() as url, router(url, options.kind, options.database_url) as (process, call):
        async with load.session() as session:
            alone = await load.at_rate(partial(direct, session, url), rate, CALL_SECONDS)
        call = partial(call, options.supervisor)
        await load.at_rate(call, rate, CALL_SECONDS)
        measured = await load.measure(load.at_rate(call, rate, options.calls / rate), {"router": process})
    return {
        "cpu_ms_per_call": measured.cpu_ms["router"],
        "first_text_median_ms": measured.first_ms(),
        "first_text_p99_ms": measured.first_ms(99),
        "provider_alone_median_ms": load.percentile(alone, 50) * 1000,
        "memory_mb": measured.memory_mb["router"],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kind", choices=["openai-compatible", "anthropic"], default="openai-compatible")
    parser.add_argument("--supervisor", action="store_true", help="stream one field of a JSON reply")
    parser.add_argument("--at-once", type=int, default=100)
    parser.add_argument("--calls", type=int, default=500)
    parser.add_argument("--database-url")
    print(json.dumps({name: round(value, 2) for name, value in uvloop.run(main(parser.parse_args())).items()}))
