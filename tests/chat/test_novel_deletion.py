from tests.support.author import eventually, expect
from tests.support.chat import held_answer


async def test_deleting_a_novel_ends_its_answer_and_closes_the_connection(author, novel, chat, provider):
    provider.script = lambda _: held_answer(None)
    run_id = await chat.send("Racconta.")
    await author.watch(run_id, until=lambda events: events.text)
    expect(await author.delete(f"/novels/{novel['id']}"), 204)
    await eventually(provider.requests[0].closed.is_set)
    expect(await author.get(f"/runs/{run_id}"), 404)
