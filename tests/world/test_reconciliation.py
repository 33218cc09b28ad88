import pytest

from roomy_core.names import NameMatcher
from roomy_gateway.world.proposing import subject_of


def pending(text, **more):
    return {"text": text, "status": "pending", **more}


async def test_a_proposal_is_weighed_against_canon_on_the_same_matter_and_can_replace_it(world):
    anna = await world.add("Anna", "Anna has grey eyes", "Anna rows", pending("Her eyes are green", quote="green eyes"))
    [proposed] = (await world.proposals())["Anna"]["facts"]
    [clash] = proposed["conflicts"]
    assert (proposed["quote"], clash["fact"]["text"]) == ("green eyes", "Anna has grey eyes")
    await world.call("PATCH", f"/facts/{proposed['id']}", 200, status="canon", supersedes_id=clash["fact"]["id"])
    assert [fact["superseded"] for fact in await world.facts(anna)] == [True, False, False]
    assert await world.proposals() == {}


async def test_decisions_in_bulk_and_their_undoing(world):
    james = await world.add("James", status="pending")
    anna = await world.add(
        "Anna", pending("Weds James", related_entity_id=james["id"]), pending("Rows"), status="pending"
    )
    emma = await world.add("Emma", pending("Owns a coat", quote="Emma’s coat"), pending("Sings"), status="pending")
    assert await world.decide("approve", facts=anna["facts"][:1]) == {"entities": 2, "facts": 1}
    assert await world.decide("reject", [emma]) == {"entities": 1, "facts": 2}
    assert [[fact["text"] for fact in each["facts"]] for each in (await world.proposals()).values()] == [["Rows"]]
    assert list(await world.proposals(view="rejected")) == ["Emma"]
    await world.decide("reopen", facts=emma["facts"])
    assert [fact["status"] for fact in await world.facts(emma)] == ["unsupported", "pending"]
    assert await world.names(status="pending") == ["Emma"]
    await world.call("POST", "/proposals/decisions", 404, action="approve", entity_ids=[emma["id"], "none"])
    assert await world.names(status="canon") == ["Anna", "James"]


async def test_merging_entities_moves_names_facts_and_relations(world):
    three = world.chapters[2]
    anna = await world.add("Anna Rossi")
    widow = await world.add("the widow", pending("Wears black"), status="pending", known_from={"the widow": three})
    marco = await world.add("Marco", {"text": "Her brother", "related_entity_id": widow["id"]})
    merged = await world.call("POST", f"/entities/{anna['id']}/merge", 200, entity_ids=[widow["id"]])
    assert (merged["aliases"], merged["known_from"]) == (["the widow"], {"the widow": three})
    assert [(fact["text"], fact["status"]) for fact in merged["facts"]] == [("Wears black", "pending")]
    assert (await world.facts(marco))[0]["related_entity_id"] == anna["id"]
    assert await world.names() == ["Anna Rossi", "Marco"]


async def test_merging_a_proposal_into_canon_gives_it_the_evidence(world):
    anna = await world.add("Anna", "Green-eyed", pending("Has green eyes", quote="had green eyes"))
    canon, proposed = anna["facts"]
    merged = await world.call("POST", f"/facts/{canon['id']}/merge", 200, fact_ids=[proposed["id"]])
    assert (merged["text"], merged["quote"], merged["status"]) == ("Green-eyed", "had green eyes", "canon")
    assert await world.proposals() == {}


async def test_a_sentence_of_an_answer_is_proposed_with_no_model_call(world, provider):
    sentences = ["Marco is bitter.", "We read that «he hated the river».", "He says “I will never row again”."]
    await world.add("Marco Rossi")
    provider.script = lambda _: {
        "specialists": [],
        "direct_answer": "It is a quiet book. " + " ".join(sentences).replace("is bitter", "[1.2] is bitter"),
    }
    chat = await world.author.new_chat(world.novel)
    await chat.ask("What is the mood?")
    path = f"/conversations/{chat.id}/messages/{(await chat.messages())[-1]['id']}/proposals"
    made = [await world.call("POST", path, 201, text=text) for text in (*sentences, "It is a quiet book.")]
    assert [(each["entity"]["name"], each["fact"]["status"], each["fact"]["quote"]) for each in made] == [
        ("Marco Rossi", "pending", None),
        ("Marco Rossi", "pending", "he hated the river"),
        ("Marco Rossi", "unsupported", None),
        ("Notes from conversations", "pending", None),
    ]
    assert await world.call("POST", path, 201, text=sentences[0]) == made[0]
    assert (await world.call("POST", path, 422, text="Nobody wrote this."))["code"] == "sentence_not_found"
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("sentence", "before", "question", "subject"),
    [
        ("Marco loves Anna.", "", "", "marco"),
        ("She rows.", "Marco left. Anna met Marco.", "", "anna"),
        ("She rows.", "", "who is anna?", "anna"),
        ("Rossi rows.", "", "", None),
        ("Rossi rows.", "Marco is strong.", "", "marco"),
    ],
)
def test_whom_a_sentence_is_about(sentence, before, question, subject):
    matcher = NameMatcher({"anna": ["Anna Rossi"], "marco": ["Marco Rossi"]})
    assert subject_of(matcher, sentence, before, question) == subject


async def test_a_merged_fact_takes_the_evidence_as_an_edit_would_give_it(world):
    anna = await world.add("Anna", {"text": "Wed", "status": "unsupported"}, pending("Wife", quote="married James"))
    quoted, bare = sorted(anna["facts"], key=lambda fact: not fact["quote"])
    merged = await world.call("POST", f"/facts/{bare['id']}/merge", 200, fact_ids=[quoted["id"]])
    assert (merged["status"], merged["from_chapter_id"]) == ("pending", world.chapters[2])


async def test_merging_canon_away_leaves_what_is_true_as_it_was(world):
    anna = await world.add("Anna", "Single")
    married = await world.add_fact(anna, "Married", supersedes_id=anna["facts"][0]["id"], pinned=True)
    await world.add_fact(anna, "Widowed", supersedes_id=married["id"])
    wed = await world.add_fact(anna, "Wed", status="pending")
    assert (await world.call("POST", f"/facts/{wed['id']}/merge", 200, fact_ids=[married["id"]]))["pinned"]

    async def canon():
        return {fact["text"]: fact["superseded"] for fact in await world.facts(anna) if fact["status"] == "canon"}

    assert await canon() == {"Single": True, "Wed": True, "Widowed": False}
    # The two ends of one history must not come to replace each other.
    single, _, widowed, _ = await world.facts(anna)
    await world.call("POST", f"/facts/{single['id']}/merge", 200, fact_ids=[widowed["id"]])
    assert await canon() == {"Single": True, "Wed": False}


async def test_a_merge_that_would_lose_aliases_is_refused(world):
    anna, other = [await world.add(name, aliases=[f"{name} {n}" for n in range(150)]) for name in ("Anna", "Nina")]
    refusal = await world.call("POST", f"/entities/{anna['id']}/merge", 422, entity_ids=[other["id"]])
    assert (refusal["code"], await world.names()) == ("too_many_aliases", ["Anna", "Nina"])


@pytest.mark.parametrize("action", ["approve", "reopen", "edit"])
async def test_a_fact_taken_back_from_the_rejected_catches_up_with_the_text(world, action):
    anna = await world.add("Anna", pending("Green", quote="had green eyes"), pending("Single", quote="never married"))
    await world.decide("reject", facts=anna["facts"])
    await world.rewrite(world.scenes[0], "Anna had grey eyes.")
    await world.rewrite(world.scenes[3], "She had never married.")
    if action == "edit":
        for fact in anna["facts"]:
            await world.call("PATCH", f"/facts/{fact['id']}", 200, status="canon")
    else:
        await world.decide(action, facts=anna["facts"])
    green, single = await world.facts(anna)
    assert (green["evidence_lost"], single["from_chapter_id"]) == (True, world.chapters[2])


async def test_an_entity_rejected_by_an_edit_leaves_no_open_proposal(world):
    emma = await world.add("Emma", pending("Sings"), status="pending")
    await world.call("PATCH", f"/entities/{emma['id']}", 200, status="rejected")
    assert await world.proposals() == {}
