import asyncio

from roomy_core.prose import plain_text
from tests.editorial.assistant import Assistant, corrected
from tests.support.author import expect
from tests.support.documents import read_with_pandoc


async def test_nothing_changes_before_acceptance_and_results_keep_their_version(assistant):
    before, novel = await assistant.text(), await assistant.author.read(assistant.base)
    operations = ["analyse", "proofread", "shorten", "rewrite", "summarise", "new_version", "draft"]
    for operation in operations:
        await assistant.run(operation, instruction="Mind the ferry.")
    assert (await assistant.text(), await assistant.author.read(assistant.base)) == (before, novel)
    assert [each["operation"] for each in await assistant.results()] == operations[::-1]
    assert len(await assistant.results(scene_id=assistant.scenes[0])) == 6
    assert await assistant.results(scene_id=assistant.scenes[1]) == []

    await assistant.edit("slowly", "fast")
    [part] = (await assistant.run("analyse"))["parts"]
    await assistant.edit("fast", "twice")
    version = await assistant.author.read(f"{assistant.base}/scenes/{part['scene_id']}/versions/{part['version_id']}")
    assert "very fast" in plain_text(version["paragraphs"])


async def test_a_chapter_is_accepted_whole_and_only_once(assistant):
    before = await assistant.text()
    result = await assistant.run("proofread", chapter_id=assistant.chapter)
    replies = await asyncio.gather(assistant.accept(result), assistant.accept(result))
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert await assistant.text() == corrected(before)
    assert {"text": "dawn", "italic": True} in (await assistant.scene())["paragraphs"][0]["spans"]
    after = await assistant.result(result["id"])
    assert (after["status"], after["applied"]) == ("accepted", [0, 1, 2])


async def test_changes_are_accepted_one_by_one(assistant):
    before = await assistant.text()
    result = await assistant.run("proofread", chapter_id=assistant.chapter)
    assert expect(await assistant.accept(result, changes=[3]), 422)["code"] == "no_such_change"
    expect(await assistant.accept(result, changes=[1]), 200)
    assert await assistant.text() == before.replace("beleive", "believe")


async def test_a_selection_leaves_the_rest_alone(assistant):
    before = await assistant.text()
    result = await assistant.run("proofread", selection={"start": 7, "end": 20})
    assert (result["target"], result["opening"]) == ("selection", "recieved the letter")
    expect(await assistant.accept(result), 200)
    assert await assistant.text() == before.replace("recieved", "received")


async def test_a_proposal_is_never_applied_blindly_to_edited_text(assistant):
    result = await assistant.run("proofread", chapter_id=assistant.chapter)
    await assistant.edit("did not beleive", "could not beleive")
    expect(await assistant.author.delete(f"{assistant.base}/scenes/{assistant.scenes[1]}"), 200)
    edited = await assistant.text()
    assert expect(await assistant.accept(result), 409)["code"] == "scene_changed"
    assert expect(await assistant.accept(result, changes=[1], only_fitting=True), 409)["code"] == "nothing_fits"
    assert await assistant.text() == edited
    now = await assistant.result(result["id"])
    assert ([part["state"] for part in now["parts"]], now["unfit"]) == (["edited", "deleted"], [1, 2])
    outcome = expect(await assistant.accept(result, only_fitting=True), 200)
    assert (outcome["applied"], outcome["skipped"]) == ([0], [1, 2])
    assert await assistant.text() == edited.replace("recieved", "received")


async def test_a_rejected_proposal_can_be_exported_and_deleted_but_not_accepted(assistant):
    result, original = await assistant.run("proofread"), (await assistant.scene())["paragraphs"]
    expect(await assistant.post(f"results/{result['id']}/reject"), 204)
    assert expect(await assistant.accept(result), 409)["code"] == "not_proposed"
    path = f"{assistant.base}/editorial/results/{result['id']}"
    data = (await assistant.author.get(f"{path}/export")).content
    assert read_with_pandoc(data, "reject") == original
    assert plain_text(read_with_pandoc(data, "accept")) == corrected(plain_text(original))
    expect(await assistant.author.delete(path), 204)
    assert await assistant.results() == []


async def test_a_draft_becomes_a_chapter_when_accepted(assistant, provider):
    provider.script = lambda _: '# The Crossing\n\n"Go," said *he*.\n\n* * *\n\nThey landed.'
    result = await assistant.run("draft", chapter_id=assistant.chapter, instruction="They cross.", title="Crossing")
    assert "harbour lay empty" in provider.requests[0].last
    assert "Marco waited" not in provider.requests[0].prompt
    outcome = expect(await assistant.accept(result), 200)
    novel = await assistant.author.read(assistant.base)
    assert [chapter["title"] for chapter in novel["chapters"]] == ["One", "Crossing", "Two"]
    chapter = await assistant.author.read(f"{assistant.base}/chapters/{novel['chapters'][1]['id']}")
    assert [scene["id"] for scene in chapter["scenes"]] == outcome["scene_ids"]
    assert [plain_text(scene["paragraphs"]) for scene in chapter["scenes"]] == ["«Go,» said he.", "They landed."]


async def test_a_draft_fills_an_empty_chapter(author, provider):
    assistant = Assistant(author, expect(await author.post("/novels", json={"title": "New"}), 201))
    assert expect(await assistant.post("runs", operation="draft"), 422)["code"] == "brief_required"
    refusal = await assistant.post("runs", operation="rewrite", chapter_id=assistant.chapter)
    assert expect(refusal, 422)["code"] == "nothing_to_edit"
    outcome = expect(await assistant.accept(await assistant.run("draft", instruction="A storm.")), 200)
    assert outcome["scene_ids"] == assistant.scenes
    assert (await assistant.scene())["words"] > 0


async def test_a_chat_answer_becomes_a_proposal_only_when_carried(assistant, provider):
    provider.script = lambda _: {"specialists": [], "direct_answer": '"Late," he *said* [1.1].'}
    chat, before = await assistant.author.new_chat(assistant.novel), await assistant.text()
    await chat.ask("A closing line?")
    assert await assistant.results() == []
    body = {"message_id": (await chat.messages())[1]["id"], "scene_id": assistant.scenes[0]}
    other = await Assistant.open(assistant.author)
    expect(await other.post("answers", **body | {"scene_id": other.scenes[0]}), 404)
    carried = expect(await assistant.post("answers", **body), 201)
    assert await assistant.text() == before
    expect(await assistant.accept({"id": carried["result_id"]}), 200)
    assert await assistant.text() == before.replace("a word.", "a word.\n\n«Late,» he _said_.")
    assert len(provider.requests) == 1


async def test_a_selection_in_a_version_since_replaced_is_refused(assistant):
    version = (await assistant.scene())["version_id"]
    await assistant.edit("Anna", "At last Anna")
    body = {"scene_id": assistant.scenes[0], "version_id": version, "selection": {"start": 0, "end": 4}}
    assert expect(await assistant.post("runs", operation="rewrite", **body), 409)["code"] == "scene_changed"
