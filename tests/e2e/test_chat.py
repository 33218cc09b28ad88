"""The same scenarios in `roomy up`, and as separate processes on PostgreSQL and RabbitMQ."""

import asyncio
import signal

import pytest

from tests.support import servers
from tests.support.author import Chat, eventually, expect
from tests.support.chat import FIVE, LONG, NOVEL, consulting, direct, held_answer, panel, specialist_of
from tests.support.collector import Collector
from tests.support.provider import Reply
from tests.support.session import session_of
from tests.support.stack import Hosted, Up

LEASE = 3


@pytest.fixture(scope="module")
async def collector():
    async with Collector() as server:
        yield server


@pytest.fixture(scope="module", params=["up", "hosted"])
async def stack(request, tmp_path_factory, routes_file, collector):
    folder = tmp_path_factory.mktemp(request.param)
    settings = {
        "lease_seconds": LEASE,
        "drain_seconds": 0.5,
        "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url,
        "OTEL_BSP_SCHEDULE_DELAY": 200,
    }
    if request.param == "up":
        processes = Up(folder, routes_file, **settings)
    else:
        database = await servers.create_database(request.getfixturevalue("postgres_server"))
        replicas = {"orchestrator": 2, "specialist-worker": 2}
        processes = Hosted(folder, routes_file, database, request.getfixturevalue("amqp_url"), replicas, **settings)
    async with processes:
        yield processes


@pytest.fixture
async def author(stack):
    async with await stack.author() as client:
        yield client


@pytest.fixture
async def chat(author):
    return await author.new_chat(await author.import_novel(NOVEL))


async def test_a_direct_answer_is_one_call_and_starts_before_the_provider_ends(author, chat, provider):
    gate = asyncio.Event()
    provider.script = lambda _: held_answer(gate)
    run_id = await chat.send("Chi è Vittoria?")
    early = await author.watch(run_id, until=lambda events: events.text)
    assert not provider.requests[0].finished
    assert await chat.said() == [("user", "Chi è Vittoria?")]
    gate.set()
    events = await author.watch(run_id, early)
    assert (events.outcome, events.text) == ("success", LONG)
    assert len(provider.requests) == 1
    assert "centoventi gradini" in provider.requests[0].prompt
    answer = (await chat.messages())[1]
    assert (answer["text"], answer["path"], answer["provider"]) == (LONG, "chat_direct", "lab")
    assert [call["status"] for call in events.custom("llm_call")] == ["running", "completed"]
    assert [call["name"] for call in (await author.read(f"/runs/{run_id}"))["calls"]] == ["chat_supervisor"]


@pytest.mark.parametrize(
    "reply", [direct(" \n"), {"specialists": []}, "not JSON"], ids=["blank", "absent", "unreadable"]
)
async def test_a_blank_answer_goes_to_synthesis(chat, provider, reply):
    provider.script = panel(reply)
    events = await chat.ask("Chi è Vittoria?")
    assert events.text == "The synthesis."
    assert [request.schema_name for request in provider.requests] == ["chat_supervisor", None]
    answer = (await chat.messages())[1]
    assert (answer["path"], answer["contributions"]) == ("chat_synthesis", [])


async def test_five_specialists_run_three_at_once_and_keep_their_order(chat, provider):
    gates = {name: asyncio.Event() for name in FIVE}
    provider.script = panel(consulting(*FIVE), lambda name: Reply(f"Opinion of {name}.", hold_at=0, gate=gates[name]))
    turn = asyncio.create_task(chat.ask("È credibile?"))
    await eventually(lambda: len(provider.requests) == 4)
    assert {specialist_of(request) for request in provider.requests[1:]} == set(FIVE[:3])
    for finished, calls in (("history", 5), ("science", 6), ("geography", 6), ("medicine", 6), ("law", 7)):
        gates[finished].set()
        await eventually(lambda calls=calls: len(provider.requests) == calls)
    events = await turn
    assert provider.peak == 3
    answer = (await chat.messages())[1]
    assert [(c["specialist"], c["text"]) for c in answer["contributions"]] == [(n, f"Opinion of {n}.") for n in FIVE]
    assert all(c["model"] and c["output_tokens"] for c in answer["contributions"])
    assert len(events.of("SUBAGENT_STARTED")) == len(events.of("SUBAGENT_FINISHED")) == 5
    assert not any("Opinion of" in request.prompt for request in provider.requests[:-1])
    places = [provider.requests[-1].last.index(f"Opinion of {name}.") for name in FIVE]
    assert places == sorted(places)


async def test_a_failing_specialist_is_recorded_as_unavailable(chat, provider):
    provider.script = panel(consulting("medicine", "law"), lambda n: Reply("down", 500) if n == "law" else "He lives.")
    events = await chat.ask("Sopravvive?")
    assert events.outcome == "success"
    assert len(events.of("SUBAGENT_ERROR")) == 1
    opinions = [(c["specialist"], c["status"], c["text"]) for c in (await chat.messages())[1]["contributions"]]
    assert opinions == [("medicine", "completed", "He lives."), ("law", "unavailable", "")]
    assert 'specialist="law" status="unavailable"' in provider.requests[-1].last


async def test_each_guard_failure_makes_no_call_and_saves_nothing(author, chat, provider):
    other, doomed = await author.import_novel(NOVEL), await author.import_novel(NOVEL)
    doomed_chat = await author.new_chat(doomed)
    async with session_of(author) as browser:

        async def refusal(active, novel_id, conversation_id):
            if active:
                expect(await browser.put("/session/active-novel", json={"novel_id": active}), 204)
            reply = await Chat(browser, novel_id, conversation_id).post("Chi è?")
            return reply.status_code, reply.json()["code"]

        assert await refusal(other["id"], chat.novel_id, chat.id) == (409, "active_novel_changed")
        assert await refusal(other["id"], other["id"], chat.id) == (404, "conversation_not_found")
        expect(await browser.put("/session/active-novel", json={"novel_id": doomed["id"]}), 204)
        expect(await author.delete(f"/novels/{doomed['id']}"), 204)
        assert await refusal(None, doomed["id"], doomed_chat.id) == (404, "novel_not_found")
    assert provider.requests == []
    assert await chat.said() == []


async def test_a_failed_commit_leaves_only_the_question(stack, author, chat, provider):
    async def sql(*statements):
        async with stack.db.engine.connect() as connection:
            for statement in statements:
                await connection.exec_driver_sql(statement)

    # The answer's own row is written by then: it is its last contribution that the database refuses.
    if stack.db.is_sqlite:
        when = "BEFORE INSERT ON contributions WHEN NEW.specialist = 'law'"
        await sql(f"CREATE TRIGGER refuse {when} BEGIN SELECT RAISE(ABORT, 'no'); END")
    else:
        await sql("ALTER TABLE contributions ADD CONSTRAINT refuse CHECK (specialist <> 'law') NOT VALID")
    provider.script = panel(consulting("medicine", "law"))
    try:
        events = await chat.ask("È legale?")
    finally:
        await sql("DROP TRIGGER refuse" if stack.db.is_sqlite else "ALTER TABLE contributions DROP CONSTRAINT refuse")
    assert events.outcome == "save_not_confirmed"
    assert await chat.said() == [("user", "È legale?")]
    retry = expect(await author.post(f"/runs/{events[0]['runId']}/retry"), 202)
    assert (await author.watch(retry["run_id"])).outcome == "success"
    assert await chat.said() == [("user", "È legale?"), ("assistant", "The synthesis.")]


async def test_resending_with_the_same_key_makes_one_turn_even_across_a_restart(stack, author, chat, provider):
    gate = asyncio.Event()
    provider.script = lambda _: held_answer(gate)
    run_ids = set(await asyncio.gather(*(chat.send("Chi è?", key="once") for _ in range(8))))
    assert len(run_ids) == 1
    assert expect(await chat.post("Altro?", key="twice"), 409)["code"] == "answer_in_progress"
    assert expect(await chat.post("Altro?", key="once"), 422)["code"] == "idempotency_key_reused"
    gate.set()
    await author.watch(*run_ids)
    await stack.processes["gateway"][0].restart()
    assert {await chat.send("Chi è?", key="once")} == run_ids
    assert await chat.said() == [("user", "Chi è?"), ("assistant", LONG)]
    assert len(provider.requests) == 1


async def test_a_reload_in_mid_answer_loses_and_repeats_nothing(author, chat, provider):
    gate = asyncio.Event()
    provider.script = lambda _: held_answer(gate, delay=0.002)
    run_id = await chat.send("Racconta.")
    first_tab = await author.watch(run_id, until=lambda events: events.text)
    resumed = await author.watch(run_id, first_tab, until=lambda events: len(events.text) > 400)
    reloaded = await author.watch(run_id, until=lambda events: len(events.text) > 400)
    for events in (resumed, reloaded):
        assert LONG.startswith(events.text)
        assert [event["id"] for event in events] == [f"1:{number + 1}" for number in range(len(events))]
    gate.set()
    # Nobody is watching now, and the answer is finished all the same.
    await eventually(lambda: answered(chat))
    late = await author.watch(run_id, resumed)
    assert (late.text, len(provider.requests)) == (LONG, 1)
    assert (await author.get(f"/runs/{run_id}/events", headers={"Last-Event-ID": late[-1]["id"]})).status_code == 204


async def answered(chat):
    return len(await chat.messages()) > 1


async def owner_of(stack, run_id):
    orchestrators = stack.processes["orchestrator"]
    async with stack.db.engine.connect() as connection:
        address = (await connection.exec_driver_sql(f"SELECT owner FROM runs WHERE id = '{run_id}'")).scalar()
    return next((each for each in orchestrators if address.endswith(f":{each.port}")), orchestrators[0])


async def test_a_killed_orchestrators_turn_finishes_once_and_reuses_stored_opinions(stack, author, chat, provider):
    gate = asyncio.Event()
    provider.script = panel(consulting("medicine", "law"), synthesis=Reply(LONG, hold_at=300, gate=gate))
    run_id = await chat.send("Sopravvive?")
    before = await author.watch(run_id, until=lambda events: events.text)
    owner = await owner_of(stack, run_id)
    await owner.stop()
    gate.set()
    await owner.start()
    events = await author.watch(run_id, before)
    assert (events.outcome, events.text) == ("success", LONG)
    assert await chat.said() == [("user", "Sopravvive?"), ("assistant", LONG)]
    assert len((await chat.messages())[1]["contributions"]) == 2
    assert len(provider.requests) == 5, "only the synthesis is repeated"


async def test_a_paused_orchestrators_turn_finishes_once(stack, author, chat, provider):
    gate = asyncio.Event()
    provider.script = lambda _: held_answer(gate) if len(provider.requests) == 1 else direct("The second attempt.")
    run_id = await chat.send("Chi è?")
    before = await author.watch(run_id, until=lambda events: events.text)
    owner = await owner_of(stack, run_id)
    owner.pause()
    gate.set()
    try:
        if isinstance(stack, Hosted):
            assert (await author.watch(run_id, before)).text == "The second attempt."
        else:
            await asyncio.sleep(LEASE + 0.5)
    finally:
        owner.resume()
    events = await author.watch(run_id, before)
    # One more turn through each orchestrator gives the woken one time to try its stale commit.
    other = await author.new_chat({"id": chat.novel_id})
    for _ in range(2):
        await other.ask("E poi?")
    assert await chat.said() == [("user", "Chi è?"), ("assistant", events.text)]
    assert events.text == ("The second attempt." if isinstance(stack, Hosted) else LONG)


async def test_a_draining_orchestrator_hands_its_turn_over(stack, author, chat, provider):
    provider.script = lambda _: held_answer(None) if len(provider.requests) == 1 else direct("Handed over.")
    run_id = await chat.send("Chi è?")
    before = await author.watch(run_id, until=lambda events: events.text)
    await (await owner_of(stack, run_id)).restart(signal.SIGTERM)
    assert (await author.watch(run_id, before)).text == "Handed over."
    assert await chat.said() == [("user", "Chi è?"), ("assistant", "Handed over.")]


async def test_a_stop_keeps_the_text_shown_and_closes_the_providers_connection(author, chat, provider):
    provider.script = lambda _: held_answer(None)
    run_id = await chat.send("Racconta.")
    before = await author.watch(run_id, until=lambda events: events.text)
    expect(await author.post(f"/runs/{run_id}/cancel"), 202)
    events = await author.watch(run_id, before)
    answer = (await chat.messages())[1]
    assert (events.outcome, answer["status"], answer["text"]) == ("cancelled", "stopped", events.text)
    assert answer["text"].startswith(before.text)
    await eventually(provider.requests[0].closed.is_set)


async def test_a_stop_racing_the_commit_ends_the_turn_one_way(author, chat, provider):
    for step in range(12):
        gate = asyncio.Event()
        provider.script = lambda _, gate=gate: held_answer(gate)
        run_id = await chat.send(f"Domanda {step}")
        before = await author.watch(run_id, until=lambda events: events.text)
        gate.set()
        await asyncio.sleep(step * 0.01)
        expect(await author.post(f"/runs/{run_id}/cancel"), 202)
        events = await author.watch(run_id, before)
        said = await chat.messages()
        ending = events.outcome, (await author.read(f"/runs/{run_id}"))["status"], said[-1]["status"]
        assert ending in {("success", "completed", "completed"), ("cancelled", "cancelled", "stopped")}
        assert (len(said), said[-1]["text"]) == (2 * step + 2, events.text)
        assert events.outcome == "cancelled" or events.text == LONG


async def test_three_broken_streams_leave_the_question_and_a_retry_that_works(author, chat, provider):
    provider.script = lambda _: Reply(held_answer(None).text, cut_at=200)
    run_id = await chat.send("Chi è?")
    for _ in range(3):
        assert (await author.watch(run_id))[-1]["type"] == "RUN_ERROR"
        (question,) = await chat.messages()
        assert (question["run_id"], question["run_status"]) == (run_id, "failed")
        if len(provider.requests) == 3:
            provider.script = lambda _: direct("Finalmente.")
        run_id = expect(await author.post(f"/runs/{run_id}/retry"), 202)["run_id"]
    await author.watch(run_id)
    assert await chat.said() == [("user", "Chi è?"), ("assistant", "Finalmente.")]


async def test_a_turn_is_one_trace_through_all_four_services(author, chat, provider, collector):
    provider.script = panel(consulting("medicine"))
    events = await chat.ask("Sopravvive, il zibaldonesco?")
    trace_id = (await author.read(f"/runs/{events[0]['runId']}"))["trace_id"]

    def whole_trace():
        spans = [span for span in collector.spans if span.trace_id == trace_id]
        roots = [span for span in spans if span.parent_id not in {each.span_id for each in spans}]
        return len(spans) >= 6 and len(roots) == 1 and spans

    services = {span.service for span in await eventually(whole_trace)}
    assert services == {"roomy-gateway", "roomy-orchestrator", "roomy-specialist-worker", "roomy-llm-router"}
    assert not any(word in collector.received for word in (b"zibaldonesco", b"centoventi", b"Opinion of"))
