import asyncio
import json
import os
import re

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.ids import new_id
from roomy_gateway.portable.records import PARTS
from roomy_gateway.portable.records.base import UUID
from tests.accounts.furniture import ids_of, rows_of
from tests.accounts.operations import OPERATIONS
from tests.portable.archives import VERSION_1, bring, content, edited, export, members, packed
from tests.portable.workspace import lived_in
from tests.support.author import Author, Chat, expect
from tests.support.world import World


async def arrived(author, archive=VERSION_1):
    (novel,) = (await bring(author, archive))["novels"]
    world = World(author, await author.read(f"/novels/{novel['id']}"))
    (conversation,) = (await world.read("/conversations"))["items"]
    world.outcome, world.chat = novel["outcome"], Chat(author, novel["id"], conversation["id"])
    return world


async def test_a_workspace_moves_to_the_other_database_unchanged_and_goes_on(
    author, db, dialect, provider, new_database, routes_file
):
    here = await lived_in(author, provider)
    archive = await export(author)
    before = await rows_of(db, author.workspace_id)
    operational = [row.id for table, rows in before.items() if table.name in ("runs", "credentials") for row in rows]
    everything = b"".join(members(archive).values()).decode()
    assert not [each for each in (author.token, author.workspace_id, *operational) if each in everything]

    other = await new_database("postgres" if dialect == "sqlite" else "sqlite")
    async with together(other, LocalBus(), routes=routes_file) as url, await Author.create(url, other) as moved:
        there = await arrived(moved, archive)
        assert content(await export(moved)) == content(archive)
        # The columns that the archive does not carry are worked out to the same values.
        for table, rows in (await rows_of(other, moved.workspace_id)).items():
            if rows and table.name not in ("members", "credentials", "novels"):
                same = [name for name in table.c.keys() if name not in ("workspace_id", "novel_id", "run_id")]  # noqa: SIM118
                ours, theirs = (
                    [[row._mapping[name] for name in same] for row in side] for side in (before[table], rows)
                )
                assert ours == theirs, table.name
        assert await there.read("/extractions/unread") == await here.read("/extractions/unread")

        assert (await there.chat.ask("And by day?")).outcome == "success"
        assert [message["position"] for message in await there.chat.messages()] == [0, 1, 2, 3]
        prompt = provider.requests[-1].prompt
        assert "Could Anna cross at night?" in prompt
        assert "river-pilot" in prompt
        assert "In May" not in prompt, "it is still a first reader's conversation"


async def test_the_first_format_opens_and_touches_no_other_workspace(author, stranger, db):
    await bring(stranger, VERSION_1)
    before = await rows_of(db, stranger.workspace_id)
    world = await arrived(author)
    assert (world.outcome, world.novel["title"]) == ("added", "The Ferry")
    assert content(await export(author)) == content(VERSION_1)
    assert [each["specialist"] for each in (await world.chat.messages())[1]["contributions"]] == [
        "medicine",
        "river-pilot",
    ]
    expect(await author.delete(world.path), 204)
    assert await rows_of(db, stranger.workspace_id) == before


async def test_importing_again_adds_nothing_or_a_copy_and_never_overwrites(author):
    first = await arrived(author)
    again = await arrived(author)
    assert (again.outcome, again.path) == ("unchanged", first.path)

    await first.rewrite(first.scenes[0], "Newer words.")
    expect(await author.patch("/specialists/river-pilot", json={"brief": "Newer brief."}), 200)
    kept = content(await export(author))
    reply = await bring(author, VERSION_1)
    (copy,) = reply["novels"]
    assert (copy["outcome"], copy["title"]) == ("copied", "The Ferry (copy)")
    assert (reply["specialists_added"], reply["specialists_skipped"]) == (0, ["river-pilot"])
    assert content(await export(author, novel_id=first.novel["id"])) == kept

    # Apart from its title and ids it is the archive's novel, and every reference has followed its id.
    copied, original = content(await export(author, novel_id=copy["id"])), content(VERSION_1)
    for records in (copied, original):
        del records["specialists.jsonl"], records["novels/1/novel.jsonl"], records["novels/1/summary_sources.jsonl"]
    new, old = (re.findall(UUID, json.dumps(records)) for records in (copied, original))
    renamed = dict(zip(new, old, strict=True))
    assert not set(new) & set(old)
    assert len(renamed) == len(set(old))
    assert json.loads(re.sub(UUID, lambda found: renamed[found[0]], json.dumps(copied))) == original
    assert (await author.read(f"/novels/{copy['id']}/extractions/unread"))["summaries"] == 0


async def test_a_deleted_novel_comes_back_without_its_later_text(author, provider):
    world = await arrived(author)
    await world.rewrite(world.scenes[0], "A dragon landed.")
    await world.chat.ask("What happens?")
    expect(await author.delete(world.path), 204)
    await (await arrived(author)).chat.ask("What happens?")
    assert "dragon" not in provider.requests[-1].prompt


async def test_a_generic_title_is_replaced_and_an_unanswered_question_can_be_followed(author, provider):
    records = content(edited("conversations", title="Nuova chat"))
    del records["novels/1/messages.jsonl"][1], records["novels/1/contributions.jsonl"]
    chat = (await arrived(author, packed(records))).chat
    assert (await author.read(chat.path))["title"] == "Could Anna cross at night?"
    assert (await chat.ask("Well?")).outcome == "success"
    assert [role for role, _ in await chat.said()] == ["user", "user", "assistant"]


async def test_a_proposal_does_not_undo_an_edit_made_in_the_archive(author):
    records = content(VERSION_1)
    span = records["novels/1/versions.jsonl"][1]["paragraphs"][0]["spans"][0]
    span["text"] = span["text"].replace("at dusk", "at dawn")
    world = await arrived(author, packed(records))
    accept = f"/editorial/results/{records['novels/1/editorial_results.jsonl'][0]['id']}/accept"
    assert (await world.call("POST", accept, 409))["code"] == "scene_changed"
    (scene_id,) = (await world.call("POST", accept, 200, only_fitting=True))["scene_ids"]
    (span,) = (await world.read(f"/scenes/{scene_id}"))["paragraphs"][0]["spans"]
    assert span["text"] == "Marco came down at dawn. He was Anna’s brother, and he feared the river."


async def test_a_fault_anywhere_leaves_nothing_behind(author, db):
    before = await rows_of(db, author.workspace_id)
    records = content(VERSION_1)
    twice = records | {name.replace("/1/", "/2/"): rows for name, rows in records.items()}
    for archive, status, code in (
        (edited("specialists", 1, name=""), 422, "damaged_archive"),
        (packed(twice), 409, "archive_clashes"),
        (packed(records, version=2), 422, "newer_archive"),
        (b"", 422, "not_an_archive"),
    ):
        assert (await bring(author, archive, status))["code"] == code
    assert await rows_of(db, author.workspace_id) == before


async def test_two_imports_at_once_give_one_novel(author):
    replies = await asyncio.gather(bring(author, VERSION_1), bring(author, VERSION_1))
    assert sorted(reply["novels"][0]["outcome"] for reply in replies) == ["added", "unchanged"]


def astray(value, key=""):
    """Every reference that the format does not check now names nothing."""
    if isinstance(value, dict):
        return {name: astray(each, "x_id" if key == "known_from" else name) for name, each in value.items()}
    if isinstance(value, list):
        return [astray(each, key) for each in value]
    return new_id() if key.endswith("id") and value else value


async def test_references_to_nothing_break_no_route(author, db, provider):
    records = content(VERSION_1)
    for name, rows in records.items():
        part = PARTS[name.rpartition("/")[2].removesuffix(".jsonl")]
        checked = {"id", *part.parents, *(["version_id"] if part.name == "scenes" else [])}
        for row in rows:
            row.update(astray({field: value for field, value in row.items() if field not in checked}))
    world = await arrived(author, packed(records))
    assert (await (await author.new_chat(world.novel)).ask("Tell me Anna's full history.")).outcome == "success"
    assert (await world.chat.ask("And Anna?")).outcome == "success"
    await world.extract()
    ids = await ids_of(db, author)
    for operation in sorted(
        OPERATIONS, key=lambda each: (each.method != "GET", each.method == "DELETE", -len(each.path))
    ):
        if "novel_id" in operation.path_ids and not operation.calls_out:
            response = await author.request(**operation.request(author.url, ids))
            assert response.status_code < 500, operation


@pytest.mark.parametrize("dialect", ["postgres"], indirect=True, scope="session")
async def test_export_and_import_share_one_limit_and_a_large_workspace_moves_novel_by_novel(db, routes_file):
    async with (
        together(db, LocalBus(), routes=routes_file, archive_megabytes=1) as url,
        await Author.create(url, db) as author,
        await Author.create(url, db) as other,
    ):
        # Random words hardly compress, and so many chapters take several batches.
        books = ["".join(f"Chapter {n + 1}\n\nIt was {os.urandom(1200).hex()}.\n\n" for n in range(450)) for _ in "ab"]
        novels = [await author.import_novel(book) for book in books]
        assert "one at a time" in expect(await author.get("/workspace/export"), 413)["detail"]
        assert "larger than 1 MB" in (await bring(other, bytes(2 << 20), 413))["detail"]
        archive = await export(author, novel_id=novels[0]["id"])
        await bring(other, archive)
        assert content(await export(other)) == content(archive)
        assert len(content(archive)["novels/1/versions.jsonl"]) == 450
