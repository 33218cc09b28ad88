"""Four real services that have done a little of everything, and the queries that watch them."""

import json
import re
from contextlib import asynccontextmanager
from pathlib import Path

import yaml

from tests.support import servers
from tests.support.chat import NOVEL, consulting, direct, panel
from tests.support.provider import Reply
from tests.support.stack import Hosted

ROOT = Path(__file__).parents[2]
ALERTS = ROOT / "deploy/monitoring/alerts.yaml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
_PANELS = json.loads((ROOT / "deploy/k8s/components/prometheus/dashboard.json").read_text())["panels"]
GRAPHS = [target["expr"] for each in _PANELS for target in each.get("targets", ())]


def private_address(process):
    return "127.0.0.1:" + re.findall(r"metrics on port (\d+)", process.log.read_text())[-1]


@asynccontextmanager
async def hosted(folder, provider, postgres_server, amqp_url, **settings):
    routes = folder / "routes.toml"
    routes.write_text(provider.routes() + "[providers.lab.models.scripted]\nprice = { input = 1, output = 2 }\n")
    async with Hosted(folder, routes, await servers.create_database(postgres_server), amqp_url, **settings) as stack:
        yield stack


async def exercise(author, provider):
    """A failed turn, a direct one and one with a specialist. Returns the last run."""
    chat = await author.new_chat(await author.import_novel(NOVEL))
    for script in (lambda _: Reply("no", 400), lambda _: direct("Sì."), panel(consulting("medicine"))):
        provider.script = script
        events = await chat.ask("Sopravvive?")
    assert events.outcome == "success"
    return await author.read(f"/runs/{events[0]['runId']}")
