"""Reviews that go wrong. The services are this module's own, since failures open the router's breakers."""

import asyncio
import re
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import select
from roomy_core.tables.reviews import review_readings, review_scenes
from roomy_core.text import estimate_tokens
from tests.support.author import Author, eventually, expect
from tests.support.provider import Reply
from tests.support.reviews import BROWN, GREEN, Reviewed, passages, quoted, reading, section
from tests.support.servers import create_database
from tests.support.stack import Hosted
from tests.support.world import book

FORTY = book(
    [[f"On day {n} Anna walked to the harbour. She waited there until day {n} was over."] for n in range(1, 41)]
)


@pytest.fixture(scope="module")
async def db(new_database):
    return await new_database("sqlite")


@pytest.fixture
async def open_novel(db, provider, editor, tmp_path):
    async with AsyncExitStack() as stack:

        async def start(text, window=128_000, small=False):
            (path := tmp_path / "routes.toml").write_text(provider.routes(context_window=window, small_model=small))
            url = await stack.enter_async_context(
                together(db, LocalBus(), runs_per_minute=0, routes=path, credits=True)
            )
            author = await stack.enter_async_context(await Author.create(url, db, operator=True))
            expect(await author.post(f"/operator/workspaces/{author.workspace_id}/credits", json={"amount": 500}), 201)
            return await Reviewed.of(author, text)

        yield start


async def spent(novel):
    return 500 - (await novel.author.read("/credits"))["balance"]


async def stored(db, author, table=review_readings):
    async with db.read(author.workspace_id) as tx:
        return await tx.all(select(table))


def day(passage):
    found = re.search(r"day (\d+)", passage)
    return int(found[1]) if found else 0


def cut_off():
    return Reply('{"summary": "It', finish="length")


async def test_a_model_that_gives_out_at_chapter_31_loses_nothing(open_novel, provider, editor, db):
    novel = await open_novel(FORTY)
    provider.script = lambda request: cut_off() if day(section(request, "passage")) > 30 else editor(request)
    price = (await novel.read("/reviews/estimate"))["price"]
    review = await novel.review()
    assert (review["status"], review["resumable"], await spent(novel)) == ("incomplete", True, price)
    assert [each["number"] for each in review["report"]["chapters"] if each["read"] == "no"] == list(range(31, 41))
    exported = await novel.author.get(f"{novel.path}/reviews/{review['id']}/export?format=md")
    assert "This review is incomplete. Not read: Chapter 31, Chapter 32," in exported.text

    provider.script = lambda _: cut_off()
    assert (await novel.resume(review, outcome="cut_off"))["report"] == review["report"]
    failed_run = (await novel.latest())["run_id"]

    provider.reset()
    provider.script = editor
    await novel.author.watch(expect(await novel.author.post(f"/runs/{failed_run}/retry"), 202)["run_id"])
    finished = await novel.latest()
    assert sorted(map(day, passages(provider))) == list(range(31, 41))
    assert (finished["id"], finished["status"]) == (review["id"], "completed")
    assert await spent(novel) == price + review["resume_price"] < 2 * price
    assert not await stored(db, novel.author, review_scenes)
    for again in (f"{novel.path}/reviews/{review['id']}/resume", f"/runs/{failed_run}/retry"):
        assert expect(await novel.author.post(again), 409)["code"] == "review_not_resumable"


async def test_a_stopped_or_failed_review_keeps_its_chapters_and_costs_nothing(open_novel, provider, editor, db):
    novel = await open_novel(FORTY)
    provider.script = lambda r: asyncio.Event().wait() if day(section(r, "passage")) > 20 else editor(r)
    run_id = await novel.start()
    await novel.author.watch(run_id, until=lambda events: {"done": 20, "total": 40} in events.custom("progress"))
    await novel.author.post(f"/runs/{run_id}/cancel")
    await novel.author.watch(run_id)
    assert (await novel.latest())["status"] == "stopped"

    await asyncio.gather(*(r.closed.wait() for r in provider.requests if not r.finished))
    provider.reset()
    provider.script = lambda request: cut_off() if request.schema_name == "review_assessment" else editor(request)
    await novel.author.watch(expect(await novel.author.post(f"/runs/{run_id}/retry"), 202)["run_id"])
    failed = await novel.latest()
    assert (failed["status"], failed["report"], await spent(novel)) == ("failed", None, 0)
    assert set(map(day, passages(provider))) == set(range(21, 41))

    provider.reset()
    provider.script = editor
    assert (await novel.resume(failed))["status"] == "completed"
    assert (passages(provider), await spent(novel)) == ([], failed["resume_price"])


async def test_a_provider_that_goes_down_fails_the_review_early(open_novel, provider, editor):
    novel = await open_novel(book([[f"On day {n} Anna walked to the harbour."] for n in range(1, 101)]))
    provider.script = lambda r: Reply("No credit", status=402) if day(section(r, "passage")) > 5 else editor(r)
    review = await novel.review(outcome="quota_exhausted")
    assert (review["status"], review["resumable"], await spent(novel)) == ("failed", True, 0)
    assert max(map(day, passages(provider))) < 100


async def test_a_review_that_could_read_nothing_fails(open_novel, provider):
    novel = await open_novel(book([[GREEN], [BROWN]]))
    provider.script = lambda _: "Not JSON."
    assert (await novel.review(outcome="unreadable_reply"))["status"] == "failed"
    assert await spent(novel) == 0


async def test_a_reply_cut_off_is_asked_for_again_in_halves_and_a_failed_part_is_named(open_novel, provider, editor):
    long = " ".join(f"On day {n} Anna walked to the harbour." for n in range(60))
    novel = await open_novel(book([[f"{GREEN} {long}"], [BROWN]]))

    def script(request):
        too_much = len(section(request, "passage")) > 2000 or request.schema_name == "review_continuity"
        return cut_off() if too_much else editor(request)

    provider.script = script
    review = await novel.review()
    assert [each["read"] for each in review["report"]["chapters"]] == ["whole", "whole"]
    assert (review["status"], review["report"]["missing"]) == ("incomplete", ["continuity"])


async def test_a_comparison_or_a_letter_that_is_cut_off_once_is_asked_for_again(open_novel, provider, editor):
    def script(request):
        first = sum(each.last == request.last for each in provider.requests) == 1
        return cut_off() if first and request.schema_name != "review_reading" else editor(request)

    provider.script = script
    review = await (await open_novel(book([[GREEN], [BROWN]]), window=4096, small=True)).review()
    assert (review["status"], quoted(review)[0]) == ("completed", ("contradiction", GREEN, BROWN))
    schema = next(request.schema for request in provider.requests if request.schema_name == "review_continuity")
    assert schema["properties"]["contradictions"]["maxItems"] == 4


async def test_a_book_far_larger_than_the_window_is_read_and_compared(open_novel, provider, editor):
    chapters = [[" ".join(f"Anna tied knot {n}-{k} and Marco untied it." for k in range(90))] for n in range(24)]
    chapters[0].append(GREEN)
    chapters[-1].append(BROWN)
    editor.facts |= {f"knot {n}-{k} ": ("Anna", f"Anna tied knot {n}-{k} and") for n in range(24) for k in (5, 50, 80)}

    def wordy(request):
        reply, words = editor(request), "Much happens, at length. " * 40
        return words if not request.schema else reply | {"summary": words} if "summary" in reply else reply

    provider.script = wordy
    novel = await open_novel(book(chapters), window=4096, small=True)
    review = await novel.review()
    assert review["status"] == "completed"
    assert quoted(review)[0] == ("contradiction", GREEN, BROWN)
    assert max(estimate_tokens(request.prompt + str(request.schema)) for request in provider.requests) <= 2048
    knots = Counter(knot for passage in passages(provider) for knot in re.findall(r"\d+-\d+", passage))
    assert (len(knots), set(knots.values())) == (24 * 90, {1})
    (letter,) = (request for request in provider.requests if request.schema_name == "review_assessment")
    outline = section(letter, "outline").splitlines()
    assert outline[0].startswith("Chapter 1 – ")
    assert any(" – " in section(request, "notes") for request in provider.requests), "notes of notes"
    assert "Chapter 24 (" in outline[-1]


@pytest.mark.timeout(400)
async def test_killing_the_orchestrator_and_a_worker_repeats_no_stored_chapter(
    test_data, tmp_path, provider, editor, routes_file, postgres_server, amqp_url
):
    gate = asyncio.Event()

    async def script(request):
        if request.schema_name != "review_reading":
            return editor(request)
        if len(passages(provider)) > 30:
            await gate.wait()
        return reading(section(request, "passage"), names=("Elizabeth", "Darcy"))

    provider.script = script
    database_url = await create_database(postgres_server)
    async with (
        Hosted(tmp_path, routes_file, database_url, amqp_url, lease_seconds=3) as stack,
        await stack.author() as author,
    ):
        novel = await Reviewed.of(author, (test_data / "novels/pride-and-prejudice.txt").read_bytes())
        run_id = await novel.start()
        await author.watch(run_id, until=lambda events: any(each["done"] >= 20 for each in events.custom("progress")))
        await eventually(lambda: len(passages(provider)) > 30)
        victims = [stack.processes[name][0] for name in ("orchestrator", "specialist-worker")]
        await asyncio.gather(*(victim.stop() for victim in victims))
        kept, before = await stored(stack.db, author), passages(provider)
        async with stack.db.read(author.workspace_id) as tx:
            texts = {row.chapter: row.text for row in await tx.all(select(review_scenes).filter_by(position=0))}
        await novel.rewrite(novel.scenes[-2], "Zebras crossed the square.")
        gate.set()
        await asyncio.gather(*(victim.start() for victim in victims))
        assert (await author.watch(run_id)).outcome == "success"
        review = await novel.latest()

    again = passages(provider)[len(before) :]
    assert 20 <= len(kept) <= 30
    assert not any(passage[:200] in texts[row.chapter] for row in kept for passage in again)
    assert not any("Zebras" in passage for passage in again)
    assert review["status"] == "completed"
    assert [each["number"] for each in review["report"]["chapters"] if each["number"]] == list(range(1, 62))
    assert review["report"]["characters"][0]["name"] == "Elizabeth"
