"""A workspace in which every tool has been used, through the API."""

from tests.support.author import expect
from tests.support.chat import consulting, panel
from tests.support.provider.script import default_script
from tests.support.reviews import Editor, problem
from tests.support.world import BOOK, World, reader, reading


async def lived_in(author, provider):
    world = await World.of(author, BOOK + "\n* * *\n\nThe _last_ ferry left. Però l’acqua saliva.\n", "The Ferry.txt")
    await world.call("PATCH", "", 200, synopsis="A ferry and a wedding.", style_notes="Short sentences.")
    expect(await author.delete(f"{world.path}/scenes/{world.scenes[-1]}"), 200)
    await world.rewrite(world.scenes[2], "Rossi entrò. Nobody said why.\n\nEmma’s coat hung by the door.")

    james = await world.add("James")
    anna = await world.add(
        "Anna Rossi",
        {"text": "Unmarried.", "quote": "she had never married"},
        aliases=["Anna", "the bride"],
        known_from={"the bride": world.chapters[2]},
    )
    links = {"supersedes_id": anna["facts"][0]["id"], "related_entity_id": james["id"]}
    await world.add_fact(anna, "Married to James.", from_chapter_id=world.chapters[2], **links)

    brief = {"name": "River pilot", "field": "Rivers and ferries", "brief": "You know currents."}
    expect(await author.post("/specialists", json=brief), 201)
    expect(await author.patch("/specialists/military", json={"enabled": False}), 200)
    provider.script = panel(consulting("medicine", "river-pilot"), synthesis="“She kept the ferry at Lodrone” [1].")
    chat = await author.new_chat(world.novel, as_of_chapter_id=world.chapters[1])
    assert (await chat.ask("Could Anna cross at night?", scene_id=world.scenes[0])).outcome == "success"

    provider.script = reader(
        {"at dusk": reading("Marco Rossi", facts=[("Marco Rossi", "Hates it", "hated the river")])}
    )
    await world.extract()
    await world.extract(conversation_id=chat.id)

    provider.script = Editor()
    provider.script.problems = {"at dusk": [problem("Marco Rossi came down at dusk")]}
    review = expect(await author.post(f"{world.path}/reviews", json={}), 202)
    assert (await author.watch(review["run_id"])).outcome == "success"

    provider.script = lambda request: consulting("history") if request.schema else "Marco came down, and hated it."
    for work in (
        {"operation": "rewrite", "scene_id": world.scenes[1]},
        {"operation": "analyse", "chapter_id": world.chapters[0]},
    ):
        run = await world.call("POST", "/editorial/runs", 202, **work)
        assert (await author.watch(run["run_id"])).outcome == "success"
    provider.script = default_script
    return world
