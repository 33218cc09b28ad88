import logging

import pytest
from aiohttp import web

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import update
from roomy_core.tables.accounts import workspaces
from roomy_worker.fact_checker.checker import FactChecker
from roomy_worker.settings import WorkerSettings
from tests.support.author import Author
from tests.support.chat import NOVEL, consulting, specialist_of

PAGE = {"title": "Sepsis", "url": "https://example.org/sepsis", "snippet": "Fever & shock"}
HTML = {"title": "<b>Sepsis</b>", "url": PAGE["url"]}
FOUND = {
    "searxng": {"results": [{"url": "javascript:alert(1)"}, HTML | {"content": "Fever &amp; shock"}]},
    "wikipedia": {"query": {"pages": [{"title": "Sepsis", "fullurl": PAGE["url"], "extract": "Fever & shock"}]}},
    "brave": {"web": {"results": [HTML | {"description": "<strong>Fever</strong> &amp; shock"}]}},
}
NOTHING = {"searxng": {"results": [], "unresponsive_engines": []}, "wikipedia": {"batchcomplete": True}, "brave": {}}
FAILED = {
    "searxng": {"results": [], "unresponsive_engines": [["engine", "timeout"]]},
    "wikipedia": {"error": {"code": "ratelimited"}},
    "brave": 429,
}


class Search:
    async def answer(self, request):
        self.requests.append(request)
        return web.Response(status=self.reply) if isinstance(self.reply, int) else web.json_response(self.reply)


@pytest.fixture(scope="module")
async def search_server():
    server, app = Search(), web.Application()
    app.router.add_get("/{anything:.*}", server.answer)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    yield server
    await runner.cleanup()


@pytest.fixture
def search(search_server):
    search_server.requests, search_server.reply = [], FOUND["searxng"]
    return search_server


def wanted(query, language="en"):
    return {"query": query, "language": language, "reason": "to be sure"}


@pytest.mark.parametrize("name", FOUND)
async def test_found_nothing_found_and_failed_are_told_apart(search, name, caplog):
    caplog.set_level(logging.DEBUG)
    options = {"search_url": f"{search.url}/{{language}}", "search_key": "the-key", "search_contact": "ops@example.org"}
    checker = FactChecker(WorkerSettings(service_token="x" * 16, search=name, **options))
    checks = []
    for search.reply in (FOUND[name], NOTHING[name], FAILED[name]):
        checks += await checker.check([wanted("untreated sepsis", "../x")])
    await checker.close()
    assert [(c["status"], c["sources"]) for c in checks] == [("found", [PAGE]), ("nothing_found", []), ("failed", [])]
    request = search.requests[0]
    assert request.path.startswith("/en")
    assert "ops@example.org" in request.headers["User-Agent"]
    assert ("the-key" in request.headers.values()) == (name == "brave")
    assert "sepsis" not in caplog.text


async def test_a_search_goes_through_the_environment_s_proxy(search, monkeypatch):
    monkeypatch.setenv("http_proxy", search.url)
    monkeypatch.setenv("no_proxy", "")
    checker = FactChecker(WorkerSettings(service_token="x" * 16, search="searxng", search_url="http://search.invalid"))
    (check,) = await checker.check([wanted("untreated sepsis")])
    await checker.close()
    assert (check["status"], search.requests[0].host) == ("found", "search.invalid")


def test_a_back_end_without_its_setting_is_refused():
    with pytest.raises(ValueError, match="ROOMY_SEARCH_CONTACT"):
        WorkerSettings(service_token="x" * 16, search="wikipedia")


@pytest.fixture(scope="module")
async def checking(new_database, routes_file, search_server):
    db = await new_database("sqlite")
    async with together(db, LocalBus(), routes=routes_file, search="searxng", search_url=search_server.url) as url:
        yield url, db


@pytest.fixture
async def author(checking):
    async with await Author.create(*checking) as client:
        yield client


async def opinion(author, provider, first_reply):
    def script(request):
        if request.schema_name == "chat_supervisor":
            return consulting("medicine")
        return first_reply if request.schema else "He dies." if specialist_of(request) else "No."

    provider.script = script
    chat = await author.new_chat(await author.import_novel(NOVEL))
    await chat.ask("Sopravvive?")
    return (await chat.messages())[1]["contributions"][0]


async def test_a_specialist_gets_evidence_and_only_short_queries_leave(author, provider, search):
    asked = [wanted("!g sepsis"), wanted("word " * 200), wanted("third"), wanted("fourth")]
    contribution = await opinion(author, provider, {"checks": asked, "opinion": ""})
    assert sorted(request.query["q"] for request in search.requests) == ["g sepsis", "third", ("word " * 12).strip()]
    assert (contribution["text"], contribution["checks"][0]["sources"]) == ("He dies.", [PAGE])
    assert "Fever & shock" in provider.requests[2].last


async def test_a_specialist_that_needs_no_check_is_one_call(author, provider, search):
    contribution = await opinion(author, provider, {"opinion": "He lives."})
    assert (contribution["text"], len(provider.requests), search.requests) == ("He lives.", 3, [])


async def test_a_workspace_that_limits_its_providers_is_not_searched_for(checking, author, provider, search):
    async with checking[1].write(author.workspace_id) as tx:
        await tx.run(update(workspaces).filter_by(id=author.workspace_id).values(allowed_providers=["lab"]))
    assert (await opinion(author, provider, {"checks": [wanted("sepsis")], "opinion": ""}))["text"] == "He dies."
    assert search.requests == []
