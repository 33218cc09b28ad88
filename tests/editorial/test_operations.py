import pytest

from benchmarks import trial_editorial
from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.text import estimate_tokens
from tests.editorial.assistant import Assistant, corrected, proofreader, sent
from tests.support.author import Author, expect
from tests.support.provider.script import Reply

OPERATIONS_BY_SCOPE = {
    "proofreading": ["proofread"],
    "rewriting": ["shorten", "rewrite", "new_version"],
    "structure": ["analyse", "summarise"],
    "chapter": ["draft"],
}
LONG = "# One\n\n" + "\n\n".join(
    f"On day {n} Anna saw teh *grey* ferry. " + "It came and it went. " * 8 for n in range(50)
)


@pytest.fixture(scope="module")
async def small_installation(new_database, provider_server, tmp_path_factory):
    """A model of the trial model's size, with a name for each scope."""
    routes = tmp_path_factory.mktemp("small") / "routes.toml"
    table = provider_server.routes(context_window=4000, small_model=True)
    routes.write_text(table + "".join(f'[scopes.{each}]\nprimary = "lab/{each}"\n' for each in OPERATIONS_BY_SCOPE))
    db = await new_database("sqlite")
    async with together(db, LocalBus(), runs_per_minute=0, routes=routes) as url:
        yield url, db


@pytest.fixture
async def small(small_installation, provider):
    provider.script = proofreader
    async with await Author.create(*small_installation) as author:
        assistant = await Assistant.open(author, LONG)
        expect(await author.patch(assistant.base, json={"style_notes": "No adverbs. " * 400}), 200)
        for name, fact in (("Anna", "Is left-handed."), ("Bruno", "Keeps bees.")):
            entity = {"kind": "character", "name": name, "facts": [{"text": fact}]}
            expect(await author.post(f"{assistant.base}/entities", json=entity), 201)
        yield assistant
    assert all(estimate_tokens(request.prompt) <= 2000 for request in provider.requests)


@pytest.mark.parametrize("scope", OPERATIONS_BY_SCOPE)
async def test_each_operation_uses_its_scope_and_is_told_the_notes_and_the_world(small, provider, scope):
    for operation in OPERATIONS_BY_SCOPE[scope]:
        await small.run(operation, selection={"start": 0, "end": 100}, instruction="Mind Anna.", words=200)
    assert len(provider.requests) == len(OPERATIONS_BY_SCOPE[scope])
    for request in provider.requests:
        assert request.body["model"] == scope
        assert all(each in request.prompt for each in ("No adverbs.", "Mind Anna."))
        # A small model would copy the World into a revision.
        assert ("Is left-handed." in request.prompt) == (scope in ("structure", "chapter"))
        assert "bees" not in request.prompt


async def test_a_long_text_is_done_in_pieces_and_a_cut_off_one_again_in_smaller(small, provider):
    def script(request):
        text = corrected(sent(request)).replace("<i>", "").replace("</i>", "")
        cut = len(provider.requests) == 3
        return Reply(
            text[:50] if cut else f"Here is the text:\n\n{text}", finish="length" if cut else "stop", chunk_size=900
        )

    provider.script, before = script, await small.text()
    result = await small.run("proofread")
    assert (result["changes"], result["notices"]) == (50, ["in_pieces", "notes_shortened"])
    assert sum("On day 0 " in request.last for request in provider.requests) == 1
    assert len(sent(provider.requests[3])) < len(sent(provider.requests[2]))
    expect(await small.accept(result), 200)
    assert await small.text() == corrected(before)


async def test_a_proofreading_that_loses_text_is_left_out_and_reported(small, provider):
    provider.script = lambda request: "No mistakes." if "On day 0 " in request.last else proofreader(request)
    result = await small.run("proofread")
    assert "left_unchecked" in result["notices"]
    assert 0 < result["changes"] < 50
    assert result["words_after"] == result["words_before"]
    provider.script = lambda _: "No mistakes."
    assert (await small.author.watch(await small.start("proofread"))).outcome == "unusable_reply"


async def test_a_long_chapter_is_read_in_parts(small, provider):
    def script(request):
        if request.schema:
            return {"specialists": [{"id": "history", "task": "Ferries?"}]}
        return Reply("A long note. " * 150, chunk_size=900)

    provider.script = script
    result = await small.run("analyse", chapter_id=small.chapter)
    assert "read_in_parts" in result["notices"]
    assert all(any(f"On day {n} " in request.last for request in provider.requests) for n in range(50))


async def test_a_long_draft_is_planned_and_written_in_parts(small, provider):
    provider.script = lambda r: (
        {"parts": ["Dawn.", "Noon.", "Dusk."]} if r.schema else f"Text {len(provider.requests)}."
    )
    result = await small.run("draft", instruction="A day at sea.", words=1200)
    assert result["opening"] == "Text 2. Text 3. Text 4."
    assert "Dusk." in provider.requests[-1].last
    assert "Text 3." in provider.requests[-1].last
    run_id = await small.start("draft", instruction="A day at sea. " * 600)
    assert (await small.author.watch(run_id)).outcome == "instruction_too_long"


@pytest.mark.parametrize("operation", ["rewrite", "summarise", "draft"])
async def test_a_cut_off_generation_is_never_offered(assistant, provider, operation):
    for reply, code in (
        (Reply("Anna read", finish="length"), "cut_off"),
        (Reply("Anna read it all.", cut_at=9), "stream_broken"),
    ):
        provider.script = lambda request, reply=reply: {"parts": []} if request.schema else reply
        assert (await assistant.author.watch(await assistant.start(operation, instruction="Go."))).outcome == code
    assert await assistant.results() == []
    provider.script = proofreader
    await assistant.run(operation, instruction="Go.")


async def test_a_stopped_text_can_be_read_but_not_accepted(assistant, provider):
    provider.script = lambda _: Reply("Anna <i>read</i> the letter.", hold_at=16)
    run_id = await assistant.start("rewrite")
    seen = await assistant.author.watch(run_id, until=lambda events: "</i>" in events.text)
    expect(await assistant.author.post(f"/runs/{run_id}/cancel"), 202)
    assert (await assistant.author.watch(run_id, seen)).outcome == "cancelled"
    result = await assistant.result((await assistant.results())[0]["id"])
    assert (result["status"], result["text"], result["changes"]) == ("stopped", "Anna read", 0)
    assert expect(await assistant.accept(result), 409)["code"] == "not_proposed"


async def test_a_stopped_report_has_its_quotations_checked(assistant, provider):
    said = 'It says "The ferry was late" and "the moon was green", so'
    provider.script = lambda _: Reply(f"{said} on", hold_at=len(said))
    run_id = await assistant.start("analyse")
    seen = await assistant.author.watch(run_id, until=lambda events: events.text == said)
    expect(await assistant.author.post(f"/runs/{run_id}/cancel"), 202)
    result = await assistant.result((await assistant.author.watch(run_id, seen))[-1]["result"]["result_id"])
    assert (result["status"], [each["verified"] for each in result["citations"]]) == ("stopped", [True, False])


async def test_chapter_analysis_has_a_supervisor_that_only_selects(assistant, provider):
    def script(request):
        if request.schema:
            return {"specialists": [{"id": each, "task": f"Task for {each}"} for each in ("law", "nobody", "history")]}
        if "Task for law" in request.last:
            return Reply("No.", status=400)
        return (
            'Ferries ran daily, so "the ferry never came" is odd.'
            if "Your task" in request.last
            else 'It says "The ferry was late" and "the moon was green".'
        )

    provider.script = script
    result = await assistant.run("analyse", chapter_id=assistant.chapter, specialists=["medicine"])
    first, last = provider.requests[0], provider.requests[-1]
    assert (first.schema_name, list(first.schema["properties"])) == ("editorial_supervisor", ["specialists"])
    assert [(each["specialist"], each["status"]) for each in result["contributions"]] == [
        ("law", "unavailable"),
        ("history", "completed"),
        ("medicine", "completed"),
    ]
    assert result["contributions"][1]["text"] in last.last
    assert 'never came" [not in the manuscript] is odd' in last.last
    assert "did not arrive" in last.last
    assert [each["verified"] for each in result["citations"]] == [True, False]


async def test_the_price_counts_the_words_worked_on(assistant):
    for body, words in (({"selection": {"start": 0, "end": 13}}, 2), ({}, 22), ({"operation": "draft"}, 1500)):
        reply = await assistant.post("estimate", **{"operation": "rewrite", "scene_id": assistant.scenes[0]} | body)
        assert expect(reply, 200) == {"words": words, "price": None}


@pytest.mark.parametrize("language", ["en", "it"])
async def test_the_sample_novel_takes_every_operation_in_a_small_window(small, provider, capsys, language):
    assert await trial_editorial.main(small.author.url, small.author.token, language, trial_editorial.OPERATIONS)
    assert "== proofread: completed" in capsys.readouterr().out
    assert all(("Scrivi in italiano" in request.prompt) == (language == "it") for request in provider.requests)
