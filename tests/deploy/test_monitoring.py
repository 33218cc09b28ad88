import asyncio
import re
import runpy
import signal

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.deploy.monitored import GRAPHS, ROOT, RULES, exercise, hosted, private_address
from tests.support.author import eventually
from tests.support.chat import NOVEL, held_answer


@pytest.fixture(scope="module")
async def stack(tmp_path_factory, provider_server, postgres_server, amqp_url):
    async with hosted(tmp_path_factory.mktemp("watched"), provider_server, postgres_server, amqp_url) as processes:
        yield processes


async def get(process, path):
    async with httpx.AsyncClient(timeout=60) as client:
        return await client.get(f"http://{private_address(process)}{path}")


def test_the_generated_rules_and_dashboard_are_current():
    for path, content in runpy.run_path(str(ROOT / "deploy/monitoring/generate.py"))["FILES"].items():
        assert path.read_text() == content(), "Run deploy/monitoring/generate.py."


def test_every_alert_has_a_runbook_entry_and_a_test():
    alerts = {rule["alert"]: rule["annotations"]["runbook"] for rule in RULES if "alert" in rule}
    assert set(re.findall(r"^### (Roomy\w+)$", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)) == set(alerts)
    assert set(re.findall(r"Roomy\w+", (ROOT / "deploy/monitoring/alerts.test.yaml").read_text())) == set(alerts)
    assert alerts == {name: f"docs/runbook.md#{name.lower()}" for name in alerts}


async def test_every_series_on_the_dashboard_and_in_the_alerts_exists(stack, provider):
    async with await stack.author() as author:
        await exercise(author, provider)
    queries = "\n".join(GRAPHS + [rule["expr"] for rule in RULES])
    assert set(re.findall(r"objective:[\w:]+", queries)) <= {rule.get("record") for rule in RULES}
    wanted = set(re.findall(r"(?<!:)\b((?:roomy|process)_\w+)(?:\{(.*?)\}(?=[\[) ]))?", queries))
    assert len(wanted) > 30

    def selects(name, matchers, sample):
        # `job` is Prometheus's own label.
        equal = {label: value for label, value in re.findall(r'(\w+)="(.*?)"', matchers) if label != "job"}
        return sample.name == name and equal.items() <= sample.labels.items()

    async def scrape_when_connected():
        texts = [(await get(process, "/metrics")).text for process in stack.everything]
        assert not any(private in text for text in texts for private in ("Sopravvive", author.workspace_id))
        found = [each for text in texts for family in text_string_to_metric_families(text) for each in family.samples]
        return all(each.value for each in found if each.name.endswith(("_connected", "_up"))) and found

    samples = await eventually(scrape_when_connected)
    assert [each for each in wanted if not any(selects(*each, sample) for sample in samples)] == []


async def test_a_draining_service_is_alive_and_not_ready(stack, provider):
    (orchestrator,), gate = stack.processes["orchestrator"], asyncio.Event()
    provider.script = lambda _: held_answer(gate)

    async def unready():
        return (await get(orchestrator, "/readyz")).status_code == 503

    async with await stack.author() as author:
        chat = await author.new_chat(await author.import_novel(NOVEL))
        run_id = await chat.send("Chi è?")
        seen = await author.watch(run_id, until=lambda events: events.text)
        assert [(await get(process, "/readyz")).status_code for process in stack.everything] == [200] * 4
        assert "roomy_build_info" not in (await author.get(f"{author.url}/metrics")).text
        orchestrator.handle.send_signal(signal.SIGTERM)
        await eventually(unready)
        assert (await get(orchestrator, "/healthz")).is_success
        gate.set()
        assert (await author.watch(run_id, seen)).outcome == "success"
