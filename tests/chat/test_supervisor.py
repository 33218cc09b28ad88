import asyncio
import json
import re

from tests.support.author import eventually, expect
from tests.support.chat import consulting, direct, panel, specialist_of
from tests.support.provider import Reply


async def consulted(chat):
    return [each["specialist"] for each in (await chat.messages())[-1]["contributions"]]


async def test_specialists_win_over_a_direct_answer_that_is_never_shown(chat, provider):
    provider.script = panel(consulting("law", direct_answer="Do not show this."))
    events = await chat.ask("È legale?")
    assert [event["delta"] for event in events.of("TEXT_MESSAGE_CONTENT") if "Do not" in event["delta"]] == []
    assert (events.text, await consulted(chat)) == ("The synthesis.", ["law"])


async def test_a_reply_that_leaves_keys_out_still_brings_in_its_specialists(chat, provider):
    provider.script = panel({"specialists": [{"id": "law", "task": "task for law"}, {"id": "history"}]})
    await chat.ask("È legale?")
    assert await consulted(chat) == ["law", "history"]


async def test_a_stopped_answer_has_its_quotations_checked_and_claims_no_other_call_s_tokens(author, chat, provider):
    said = "Il testo dice «Ogni sera saliva i centoventi gradini». Dunque"
    provider.script = panel(consulting("law"), synthesis=Reply(f"{said} mai", hold_at=len(said)))
    run_id = await chat.send("È legale?")
    await author.watch(run_id, until=lambda events: events.text == said)
    expect(await author.post(f"/runs/{run_id}/cancel"), 202)
    await author.watch(run_id)
    answer = (await chat.messages())[-1]
    assert (answer["status"], answer["output_tokens"]) == ("stopped", None)
    assert [bool(citation["place"]) for citation in answer["citations"]] == [True]


async def test_only_unknown_specialists_leave_the_direct_answer(chat, provider):
    provider.script = panel(consulting("astrology", direct_answer="Capricorno."))
    assert (await chat.ask("Di che segno è?")).text == "Capricorno."
    assert len(provider.requests) == 1


async def test_the_author_is_obeyed_whatever_the_model_decides(chat, provider):
    for reply in (direct("No need for anyone."), "not JSON", Reply('{"direct_answer": "No need, no', finish="length")):
        provider.script = panel(reply)
        events = await chat.ask("Sopravvive? Chiedi al medico.", specialists=["history"])
        assert "No need" not in json.dumps(events)
        assert await consulted(chat) == ["history", "medicine"]


async def test_every_role_gets_the_same_prefix(chat, provider):
    await chat.ask("Chi è Vittoria?")
    provider.reset()
    provider.script = panel(consulting("law", "medicine"))
    await chat.ask("È legale?")
    assert len(provider.requests) == 4
    assert len({tuple(request.messages[:-1]) for request in provider.requests}) == 1


async def test_a_workspace_switches_specialists_off_and_adds_its_own(author, stranger, chat, provider):
    sailor = {"name": "Marinaio", "field": "ships and rigging", "brief": "You sailed for forty years."}
    assert expect(await author.post("/specialists", json=sailor), 201)["id"] == "marinaio"
    expect(await author.patch("/specialists/law", json={"enabled": False}), 200)
    provider.script = panel(consulting("law", "marinaio"))
    await chat.ask("La nave regge?")
    assert await consulted(chat) == ["marinaio"]
    assert "ships and rigging" in provider.requests[0].last
    assert "- law" not in provider.requests[0].last
    assert "forty years" in provider.requests[1].last
    assert [each["enabled"] for each in (await stranger.read("/specialists"))["items"]] == [True] * 10
    expect(await author.delete("/specialists/law"), 422)
    expect(await author.delete("/specialists/marinaio"), 204)
    assert await consulted(chat) == ["marinaio"]


async def test_a_prompt_that_overflows_is_shrunk_and_sent_again(author, provider):
    chat = await author.new_chat(await author.import_novel("Vittoria saliva al faro ogni sera.\n\n" * 1500))
    overflow = Reply("This model's maximum context length is 8000 tokens", 400)
    provider.script = lambda request: overflow if len(request.prompt) > 30_000 else direct("Ci sta.")
    assert (await chat.ask("Chi è Vittoria?")).text == "Ci sta."
    assert len(provider.requests[0].prompt) > 30_000


async def test_a_context_that_overflows_in_mid_answer_joins_no_second_reply_to_it(author, chat, provider):
    gate = asyncio.Event()

    async def stream():
        yield b'data: {"choices": [{"delta": {"content": "{\\"specialists\\": [], \\"direct_answer\\": \\"Uno"}}]}\n\n'
        await gate.wait()
        yield b'data: {"error": {"type": "exceed_context_size_error"}}\n\n'

    provider.script = lambda _: Reply(raw=stream())
    run_id = await chat.send("Chi è Vittoria?")
    seen = await author.watch(run_id, until=lambda events: events.text)
    gate.set()
    events = await author.watch(run_id, seen)
    assert (events.outcome, events.text, len(provider.requests)) == ("context_overflow", "Uno", 1)


async def test_opinions_that_overflow_the_synthesis_are_shortened(chat, provider):
    overflow = Reply("This model's maximum context length is 8000 tokens", 400)
    opinion = "It holds, for several reasons. " * 200
    turn = panel(consulting("law"), lambda _: opinion)
    provider.script = lambda request: overflow if len(request.last) > len(opinion) else turn(request)
    assert (await chat.ask("È legale?")).text == "The synthesis."
    assert "It holds" in provider.requests[-1].last
    assert (await chat.messages())[-1]["contributions"][0]["text"] == opinion


async def test_what_an_opinion_invents_is_marked_for_the_author_and_for_the_synthesis(author, novel, provider):
    marked = {
        "law": "Dice «saliva i centoventi gradini» [1.1] e <<il faro era spento>> [non è nel manoscritto].",
        "history": 'The text says "Pioveva da tre giorni" [not in the manuscript], and that is the point.',
    }
    provider.script = panel(consulting(*marked), lambda name: re.sub(r" \[no.*?]", "", marked[name]))
    first_reader = await author.new_chat(novel, as_of_chapter_id=novel["chapters"][0]["id"])
    await first_reader.ask("È legale?")
    assert {each["specialist"]: each["text"] for each in (await first_reader.messages())[-1]["contributions"]} == marked
    assert all(text in provider.requests[-1].last for text in marked.values())


async def test_only_the_check_writes_the_warning_and_it_writes_it_once(chat, provider):
    said = 'The text says "Pioveva da tre giorni" {} and "the lamp was out" [not in the manuscript], and that is all.'
    provider.script = panel(consulting("law"), lambda _: said.format("[non è nel manoscritto]"))
    await chat.ask("Is it legal?")
    assert (await chat.messages())[-1]["contributions"][0]["text"] == said.format("(non è nel manoscritto)")


async def test_a_cut_off_answer_is_not_saved(chat, provider):
    provider.script = panel(consulting("law"), synthesis=Reply("Half an ans", finish="length"))
    assert (await chat.ask("È legale?")).outcome == "cut_off"
    assert await chat.said() == [("user", "È legale?")]


async def test_stopping_during_a_consultation_closes_its_call_and_saves_no_answer(author, chat, provider):
    provider.script = panel(consulting("law"), lambda _: Reply("Never", hold_at=0))
    run_id = await chat.send("È legale?")
    (call,) = await eventually(lambda: [request for request in provider.requests if specialist_of(request)])
    expect(await author.post(f"/runs/{run_id}/cancel"), 202)
    assert (await author.watch(run_id)).outcome == "cancelled"
    await eventually(call.closed.is_set)
    assert await chat.said() == [("user", "È legale?")]


async def test_only_the_latest_unanswered_question_can_be_retried(author, chat, provider):
    provider.script = lambda _: Reply("down", 500)
    failed = (await chat.ask("Prima?"))[0]["runId"]
    provider.script = lambda _: direct("Ecco.")
    done = (await chat.ask("Seconda?"))[0]["runId"]
    for run_id in (failed, done):
        assert expect(await author.post(f"/runs/{run_id}/retry"), 409)["code"] == "not_retryable"
