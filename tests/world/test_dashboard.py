async def cast_of(world):
    shelves = {shelf["kind"]: shelf for shelf in (await world.read("/dashboard"))["shelves"]}
    return {each["name"]: (each["by_chapter"], each["shared_by_chapter"]) for each in shelves["character"]["leading"]}


async def test_who_appears_where_counts_possessives_and_keeps_a_shared_surname_apart(world):
    for name in ("Anna Rossi", "Marco Rossi", "Emma", "James", "Ghost"):
        await world.add(name)
    await world.add("Nobody", status="rejected")
    assert await cast_of(world) == {
        "Anna Rossi": ([2, 0, 1], [0, 1, 0]),
        "Emma": ([0, 1, 1], []),
        "James": ([0, 1, 1], []),
        "Marco Rossi": ([1, 0, 0], [0, 1, 0]),
        "Ghost": ([0, 0, 0], []),
    }


async def test_it_follows_edits_to_the_text_and_to_names(world):
    anna = await world.add("Anna")
    assert await cast_of(world) == {"Anna": ([2, 0, 1], [])}
    await world.rewrite(world.scenes[2], "Anna met the Widow.")
    assert await cast_of(world) == {"Anna": ([2, 1, 1], [])}
    await world.call("PATCH", f"/entities/{anna['id']}", 200, aliases=["the Widow"])
    assert (await world.read(f"/entities/{anna['id']}/appearances"))["presence"]["by_chapter"] == [2, 2, 1]
    widow = await world.add("the Widow")
    await world.rewrite(world.scenes[3], "Nobody came.")
    assert await cast_of(world) == {"Anna": ([2, 1, 0], [0, 1, 0]), "the Widow": ([0, 0, 0], [0, 1, 0])}
    await world.decide("reject", [widow])
    assert await cast_of(world) == {"Anna": ([2, 2, 0], [])}


async def test_the_graph_shows_the_relations_that_hold_now(world):
    anna, james, emma = [await world.add(name) for name in ("Anna", "James", "Emma")]
    engaged = await world.add_fact(anna, "Engaged", related_entity_id=james["id"])
    await world.add_fact(anna, "Married", related_entity_id=james["id"], supersedes_id=engaged["id"])
    await world.add_fact(emma, "Will betray her", related_entity_id=anna["id"], planned=True)
    await world.add_fact(emma, "His sister", related_entity_id=james["id"], status="rejected")
    dashboard = await world.read("/dashboard")
    assert {(each["text"], each["canon"]) for each in dashboard["relations"]} == {
        ("Married", True),
        ("Will betray her", False),
    }
    assert dashboard["related"][0]["name"] == "Anna"
