"""The alerts and the dashboard in a real Prometheus. Needs `prometheus` and `promtool` on PATH."""

import json
import subprocess

import httpx

from tests.deploy.monitored import ALERTS, GRAPHS, exercise, hosted, private_address
from tests.support.author import eventually
from tests.support.servers import free_port


def test_the_alerts_pass_their_tests():
    subprocess.run(["promtool", "test", "rules", ALERTS.with_suffix(".test.yaml")], check=True)


async def test_every_graph_has_data_and_no_cause_alerts(tmp_path, provider, postgres_server, amqp_url):
    address = f"127.0.0.1:{free_port()}"
    async with hosted(tmp_path, provider, postgres_server, amqp_url) as stack, await stack.author() as author:
        jobs = [
            {"job_name": f"roomy-{name}", "static_configs": [{"targets": [private_address(process)]}]}
            for name, (process,) in stack.processes.items()
        ]
        every = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        (tmp_path / "config").write_text(
            json.dumps({"global": every, "rule_files": [str(ALERTS)], "scrape_configs": jobs})
        )
        await exercise(author, provider)
        command = ["prometheus", "--config.file=config", "--storage.tsdb.path=data", f"--web.listen-address={address}"]
        prometheus = subprocess.Popen(command, cwd=tmp_path)
        try:
            async with httpx.AsyncClient(base_url=f"http://{address}/api/v1", timeout=60) as client:

                async def ask(query):
                    try:
                        reply = await client.get("/query", params={"query": query.replace("$__rate_interval", "1m")})
                    except httpx.ConnectError:
                        return None
                    assert reply.status_code in (200, 503), reply.text
                    return reply.is_success and reply.json()["data"]["result"]

                for query in GRAPHS:
                    print(query)
                    await eventually(lambda query=query: ask(query))
                await eventually(lambda: ask("count(objective:roomy_burn:6h) == 4"))
                await eventually(lambda: ask('absent(ALERTS{severity="critical"})'))
        finally:
            prometheus.kill()
            prometheus.wait()
