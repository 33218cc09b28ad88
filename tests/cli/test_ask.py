import asyncio
import json
import signal

import httpx
import pytest

from roomy_cli.choose import choose_novel
from roomy_cli.display import Display
from roomy_cli.watch import server_sent
from roomy_core.errors import RoomyError
from tests.support.author import eventually
from tests.support.command import ended, one_error
from tests.support.provider import DIRECT_ANSWER, PROSE, Reply, default_script
from tests.support.servers import free_port

BOOK = "Chapter 1\n\nVittoria lit the lamp at dusk.\n\nChapter 2\n\nThe smuggler came ashore.\n"
ASK = ("ask", "--novel", "lighthouse")


def direct(text, **options):
    return Reply(json.dumps({"specialists": [], "direct_answer": text}), **options)


@pytest.fixture
async def novel(commands, author, provider):
    commands.settings |= {"url": author.url, "token": author.token}
    return await author.import_novel(BOOK, "The Lighthouse.txt")


async def conversations(author, novel):
    return (await author.read(f"/novels/{novel['id']}/conversations"))["items"]


async def test_import_and_novels_print_ids_and_name_a_bad_file(commands, novel, tmp_path):
    (tmp_path / "Perché.txt").write_text(BOOK)
    (tmp_path / "photo.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)

    imported = await commands.run("import", "Perché.txt")

    assert "Imported “Perché”: 2 chapters" in imported.err
    listed = (await commands.run("novels")).out.splitlines()
    assert [line.split()[0] for line in listed] == [imported.out.strip(), novel["id"]]
    assert "it is a picture" in one_error(await commands.run("import", "photo.txt"))
    assert "absent.txt: No such file" in one_error(await commands.run("import", "absent.txt"))


async def test_the_answer_streams_inert_and_an_invented_quotation_is_marked(commands, novel, provider):
    gate = asyncio.Event()
    text = "She keeps it.\x1b]52;c;x\x07\x9b2J\r\u202e The novel says “she hated the open sea” of her."
    provider.script = lambda _: direct(text, hold_at=56, gate=gate)

    process = await commands.start(*ASK, "Who is Vittoria?")
    begun = await process.stdout.readexactly(9)
    gate.set()
    result = await ended(process)

    assert begun.decode() + result.out == "She keeps it.]52;c;x2J The novel says “she hated the open sea” of her.\n"
    assert "Not found in the manuscript: she hated the open sea" in result.err
    assert (result.status, result.err.splitlines()[-1]) == (0, "Answered by lab/scripted.")


async def test_a_conversation_continues_with_a_specialist_and_gives_json(commands, novel, provider):
    first = json.loads((await commands.run(*ASK, "--json", "--as-of", 1, "-", stdin="Chi è Vittoria?".encode())).out)
    result = await commands.run(*ASK, "--json", "--continue", "--specialist", "medicine", "Would she survive?")

    second = json.loads(result.out)
    assert (first["text"], first["path"], first["status"]) == (DIRECT_ANSWER, "chat_direct", "completed")
    assert (second["text"], second["conversation_id"]) == (PROSE, first["conversation_id"])
    assert [(each["specialist"], each["status"]) for each in second["contributions"]] == [("medicine", "completed")]
    assert "medicine has answered." in result.err
    assert "Chi è Vittoria?" in provider.requests[-1].prompt
    assert not any("smuggler" in request.prompt for request in provider.requests)


async def test_ctrl_c_stops_the_run(commands, novel, provider, author):
    provider.script = lambda _: direct(DIRECT_ANSWER, hold_at=56)
    process = await commands.start(*ASK, "Who is Vittoria?")
    await process.stdout.readexactly(9)

    process.send_signal(signal.SIGINT)
    result = await ended(process)

    assert (result.status, result.err.splitlines()[-1]) == (130, "Stopped.")
    await provider.requests[0].closed.wait()

    async def cancelled():
        return (await author.read(f"/novels/{novel['id']}/runs"))["items"][0]["status"] == "cancelled"

    await eventually(cancelled)


async def test_an_answer_outlives_a_restart_and_nothing_is_printed_twice(commands, provider, routes_file, tmp_path):
    provider.script = lambda _: direct(DIRECT_ANSWER, hold_at=56)
    port = free_port()
    server = await commands.up("--port", port, routes=routes_file)
    (tmp_path / "lighthouse.txt").write_text(BOOK)
    await commands.run("import", "lighthouse.txt")
    process = await commands.start(*ASK, "Who is Vittoria?")
    begun = await process.stdout.readexactly(9)

    server.kill()
    await server.wait()
    provider.script = default_script
    await commands.up("--port", port, routes=routes_file)
    result = await ended(process)

    assert (result.status, begun.decode() + result.out) == (0, f"{DIRECT_ANSWER}\n")


async def test_errors_name_their_cause_and_leave_no_empty_conversation(commands, novel, provider, author):
    assert "empty_message" in one_error(await commands.run(*ASK, " "))
    assert "medicine, " in one_error(await commands.run(*ASK, "--specialist", "medicin", "Why?"))
    assert "Check ROOMY_TOKEN" in one_error(await commands.run(*ASK, "Why?", token="wrong"))
    assert await conversations(author, novel) == []

    provider.script = lambda _: Reply("No such key.", status=401)
    failed = await commands.run(*ASK, "Why?")
    assert (failed.status, failed.out) == (1, "")
    assert 'The provider "lab"' in failed.err


async def test_the_kept_token_goes_to_no_other_address(commands, provider):
    commands.data_dir.mkdir()
    (commands.data_dir / "access.json").write_text('{"url": "http://127.0.0.1:1", "token": "private"}')
    elsewhere = httpx.URL(provider.url).copy_with(path="/")
    assert "Set ROOMY_TOKEN" in one_error(await commands.run("novels", url=elsewhere))


def test_a_novel_is_chosen_by_id_then_title_then_part_but_never_guessed():
    novels = [{"id": "1", "title": "L’isola"}, {"id": "2", "title": "L’isola, draft 1"}]
    assert [choose_novel(novels, name) for name in ("1", "l'ISOLA", "draft")] == ["1", "1", "2"]
    for name, cause in (("isola", "2 novels match"), ("faro", "No novel"), (" ", "No novel")):
        with pytest.raises(RoomyError, match=cause):
            choose_novel(novels, name)


def test_events_are_the_same_wherever_the_bytes_are_cut():
    stream = ": ping\n\nid: 1:1\ndata: «è\u2028sì»\n\nid: 1:2\ndata: cut short".encode()
    for cut in range(len(stream)):
        events = [event for event in server_sent([stream[:cut], stream[cut:]]) if "id" in event]
        assert events == [{"id": "1:1", "data": "«è\u2028sì»"}]


@pytest.mark.parametrize(
    ("second", "printed"),
    [("She is here", "She is here\n"), ("He is", "She is\n\nHe is\n"), ("She", "She is\n\nShe\n")],
)
def test_replaced_text_is_never_joined_to_its_replacement(capsys, second, printed):
    display = Display(streaming=True)
    for text in ("She is", second):
        display.show({"type": "TEXT_MESSAGE_START"})
        for letter in text:
            display.show({"type": "TEXT_MESSAGE_CONTENT", "delta": letter})
    display.finish()

    out, err = capsys.readouterr()
    assert out == printed
    assert ("replaced" in err) == ("\n\n" in printed)
