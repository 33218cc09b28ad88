import json

from tests.support import servers
from tests.support.identity import identity_provider
from tests.support.provider import Reply
from tests.support.router import KEY, routes_for


async def test_beside_roomy_up_it_checks_the_models_in_use_and_names_each_fix(commands, provider, spare, tmp_path):
    (tmp_path / "routes.toml").write_text(routes_for("lab/scriptd", "mistral/large", lab=provider, mistral=spare))
    await commands.up(routes=tmp_path / "routes.toml")
    provider.script = lambda _: Reply(f"No such model for {KEY}", status=404)
    spare.script = lambda _: Reply(f"Wrong key {KEY}", status=401)
    result = await commands.run("doctor")
    lab, mistral = (line for line in result.out.splitlines() if not line.startswith("ok"))
    assert (result.status, result.err, KEY in result.out) == (1, "", False)
    assert lab.startswith("FAIL  lab/scriptd: ")
    assert 'Did you mean "scripted"?' in lab
    assert "Put a valid key in MISTRAL_API_KEY" in mistral


async def test_before_a_first_start_it_checks_this_environment_and_leaves_nothing(commands, provider, spare, tmp_path):
    (tmp_path / "routes.toml").write_text(routes_for("lab/scripted", lab=provider, mistral=spare))
    result = await commands.run("doctor", "--json", routes=tmp_path / "routes.toml")
    statuses = {finding["subject"]: finding["status"] for finding in json.loads(result.out)}
    assert statuses.items() >= {"database": "warn", "routes file": "ok", "lab/scripted": "ok", "mistral": "ok"}.items()
    assert (result.status, len(provider.requests), commands.data_dir.exists()) == (0, 1, False)


async def test_one_fault_does_not_hide_the_next(commands, provider, postgres_server, tmp_path):
    (tmp_path / "routes.toml").write_text(provider.routes().replace("primary", "primery"))
    result = await commands.run(
        "doctor",
        routes=tmp_path / "routes.toml",
        database_url=await servers.create_database(postgres_server),
        amqp_url=f"amqp://roomy:hunter2@127.0.0.1:{servers.free_port()}/",
    )
    schema, broker, routes = (line for line in result.out.splitlines() if line.startswith("FAIL"))
    assert (result.status, result.err, "hunter2" in result.out) == (1, "", False)
    assert "`roomy migrate`" in schema
    assert "ROOMY_AMQP_URL" in broker
    assert 'Did you mean "primary"?' in routes


async def test_in_a_gateway_s_pod_it_checks_the_identity_provider(commands, provider, routes_file):
    async def finding(**changes):
        result = await commands.run("doctor", routes=routes_file, service_token="s" * 16, **settings | changes)
        return next(line for line in result.out.splitlines() if "identity provider" in line)

    with identity_provider(f"http://localhost:{servers.free_port()}") as settings:
        assert (await finding()).startswith("ok")
        assert "refused the client" in await finding(oidc_client_secret="stale")
        assert "does not describe one" in await finding(oidc_issuer=f"{settings['oidc_issuer']}/realm")
    assert "No answer" in await finding()


async def test_from_afar_it_says_what_it_could_not_check(commands, provider, routes_file, tmp_path):
    url, _, token = (await commands.up(routes=routes_file)).link.partition("/auth/link?token=")
    result = await commands.run("doctor", "--json", url=url, token=token, data_dir=tmp_path / "laptop", credit="true")
    warnings = {each["subject"]: each["detail"] for each in json.loads(result.out) if each["status"] != "ok"}
    assert (result.status, list(warnings)) == (0, ["settings", "database and broker"])
    assert "Did you mean ROOMY_CREDITS?" in warnings["settings"]
