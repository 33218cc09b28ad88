"""Every write in the OpenAPI document. They leave the novel as they found it, give or take a few lines."""

import asyncio
from functools import partial
from itertools import count

from benchmarks.wide.clock import JOB, READ, TIMES, WRITE
from roomy_core.ids import new_id
from tests.support.author import Author
from tests.support.chat import held_answer
from tests.support.session import session_of
from tests.support.world import paragraphs

QUESTION = "Why is the letter kept secret?"


async def writes(api, db, world, provider):
    await _chat(api, world, provider)
    await _text(api, world)
    await _structure(api, world)
    await _world(api, world)
    await _editorial(api, world)
    await _review(api, world, provider)
    await _accounts(api, db)


async def _chat(api, world, provider):
    api.ids["run_id"] = (await api.time_run("send_message", "to its answer", WRITE, TIMES, text=QUESTION))["id"]
    await api.time_run("send_message", "specialists", 2 * WRITE, TIMES, text=QUESTION, specialists=["law", "history"])
    spare = {"conversation_id": (await api.time("create_conversation"))["id"]}
    script, provider.script = provider.script, lambda _: held_answer(asyncio.Event())
    run_id = (await api.call("send_message", text=QUESTION, **spare)).json()["run_id"]
    await api.author.watch(run_id, until=lambda events: events.text)
    await api.time("cancel_run", run_id=run_id)
    await api.author.watch(run_id)
    provider.script = script
    await api.time_run("retry_run", run_id=run_id)
    await api.time("rename_conversation", title="Letters", **spare)
    await api.time("delete_conversation", **spare)
    own = {"specialist_id": (await api.time("add_specialist", name="Cook", field="Food", brief="Dinners."))["id"]}
    await api.time("change_specialist", enabled=False, **own)
    await api.time("delete_specialist", **own)


async def _last_answer(api):
    return (await api.call("list_messages", query="latest=true")).json()["items"][-1]


async def _text(api, world):
    scene, serial = await world.read(f"/scenes/{world.scenes[1]}"), count()
    api.ids |= {"scene_id": scene["id"], "version_id": scene["version_id"]}

    async def save():
        text = scene["paragraphs"] + paragraphs(f"Line {next(serial)}.")
        saved = await api.call("save_scene", base_version_id=api.ids["version_id"], paragraphs=text)
        api.ids["version_id"] = saved.json()["version_id"]

    await api.clock.time("save_scene", save, WRITE, TIMES)
    await api.time_run("send_message", "after an edit", text=QUESTION)
    await api.time_run("start_extraction", "after an edit", JOB)
    await api.time("set_text_aside", paragraphs=scene["paragraphs"][:-1])
    versions = (await world.read(f"/scenes/{scene['id']}/versions"))["items"]
    await api.time("restore_scene_version", version_id=versions[-1]["id"], base_version_id=api.ids["version_id"])
    api.ids["version_id"] = await world.version(scene["id"])
    await api.time("change_novel", synopsis="People meet.")
    draft = ("draft.docx", (await api.call("export_novel", query="format=docx")).content)
    revision = (await api.time("preview_draft", "", JOB, file=draft))["revision"]
    await api.time("apply_draft", "", JOB, query=f"revision={revision}", file=draft)


async def _structure(api, world):
    text = (await world.read(f"/scenes/{api.ids['scene_id']}"))["paragraphs"]
    chapter = {"chapter_id": (await api.time("add_chapter", title="New", position=0))["chapters"][0]["id"]}
    first = (await api.time("add_scene", paragraphs=text, position=0, **chapter))["scene_id"]
    cut = {"scene_id": first, "offset": 200}
    second = (await api.time("split_scene", base_version_id=await world.version(first), **cut))["scene_id"]
    half = (await api.time("split_chapter", scene_id=second, **chapter))["chapters"][1]["id"]
    await api.time("merge_chapter", chapter_id=half)
    await api.time("merge_scene", scene_id=second)
    await api.time("change_scene", scene_id=first, title="Again")
    await api.time("change_chapter", position=2, **chapter)
    await api.time("set_part", part="Aside", chapter_ids=[chapter["chapter_id"]])
    await api.time("set_chapter_summary", text="It is said again.", **chapter)
    await api.time("delete_scene", scene_id=first)
    await api.time("restore_cut", cut_id=(await world.read("/cuts"))["items"][0]["id"])
    await api.call("add_scene", paragraphs=text, **chapter)
    await api.time("delete_chapter", **chapter)
    await api.time("delete_cut", cut_id=(await world.read("/cuts"))["items"][0]["id"])


async def _world(api, world):
    await api.time("get_dashboard", "first", READ)
    entity = {"entity_id": (await api.time("create_entity", name="Somebody New"))["id"]}
    await api.time("get_dashboard", "after a new name", READ)
    fact = {"fact_id": (await api.time("create_fact", text="Is tall", **entity))["id"]}
    await api.time("get_dashboard", "after a new fact", READ)
    await api.time_run("send_message", "after a new fact", text=QUESTION)
    await api.time("update_entity", aliases=["Newcomer"], **entity)
    await api.time("update_fact", "quoting the text", quote="“Yes,”  said", **fact)
    answer = await _last_answer(api)
    await api.time("propose_sentence", message_id=answer["id"], text=answer["text"], **entity)
    twin = await world.add("Somebody Else", "Is very tall")
    await api.time("merge_entities", entity_ids=[twin["id"]], **entity)
    await api.time("merge_facts", fact_ids=[twin["facts"][0]["id"]], **fact)
    await api.time("delete_fact", **fact)
    await api.time("delete_entity", **entity)
    page = [each["id"] for entry in (await world.read("/proposals"))["items"] for each in entry["facts"]]
    await api.time("decide_proposals", "a page", action="approve", fact_ids=page)
    await api.call("decide_proposals", action="reopen", fact_ids=page)


async def _editorial(api, world):
    work = {"operation": "proofread", "scene_id": api.ids["scene_id"]}
    await api.time("estimate_editorial", "", READ, **work)
    proofread = (await api.time_run("start_editorial", "proofreading a scene", JOB, **work))["result"]
    await api.time("accept_proposal", **proofread)
    api.ids["version_id"] = await world.version(work["scene_id"])
    carry = partial(api.time, "carry_answer", message_id=(await _last_answer(api))["id"], scene_id=work["scene_id"])
    await api.time("reject_proposal", **await carry())
    await api.time("delete_editorial_result", **await carry())
    await api.time_run("start_editorial", "proofreading a scene", JOB, **work)


async def _review(api, world, provider):
    review = await world.latest()
    finding = {"review_id": review["id"], "finding_id": review["findings"][0]["id"]}
    await api.time("dismiss_finding", **finding)
    await api.time("restore_finding", **finding)

    async def stop(run_id):
        await api.call("cancel_run", run_id=run_id)
        await api.author.watch(run_id)

    script, provider.script = provider.script, lambda _: held_answer(asyncio.Event())
    await stop((await api.time("start_review", "to its acceptance", JOB))["run_id"])
    stopped = {"review_id": (await world.read("/reviews"))["items"][0]["id"]}
    await stop((await api.time("resume_review", "to its acceptance", **stopped))["run_id"])
    provider.script = script
    await api.time("delete_review", **stopped)


async def _accounts(api, db):
    await api.time("change_workspace", allowed_providers=None)
    await api.time("grant_credits", amount=1)
    await api.time("set_route", scope="chapter", primary="lab/scripted")
    await api.time("clear_route", scope="chapter")
    await api.time("revoke_invitation", invitation_id=(await api.time("create_invitation"))["id"])
    link = (await api.call("create_invitation")).json()["url"]
    async with await Author.create(api.author.url, db) as newcomer, session_of(newcomer) as browser:
        guest = api.through(browser)
        await guest.time("accept_invitation", token=link.partition("#")[2])
        await guest.time("switch_workspace", workspace_id=api.ids["workspace_id"])
        await guest.time("set_active_novel", novel_id=api.ids["novel_id"])
        await guest.time("revoke_token", token_id=(await guest.time("create_token", name="Scripts"))["id"])
        another = await guest.time("create_workspace", name=new_id())
        await guest.time("sign_out")
        await api.time("erase_any_workspace", workspace_id=another["id"], name=another["name"])
        await api.time("change_user", user_id=newcomer.owner.user_id, operator=False)
    member = next(each for each in (await api.author.read("/workspace/members"))["items"] if each["role"] == "member")
    await api.time("change_member_role", member_id=member["id"], role="owner")
    await api.time("remove_member", member_id=member["id"])
    await api.call("delete_novel", novel_id=(await api.time("add_sample_novel"))["id"])


async def deletions(api):
    archive = (await api.call("export_workspace")).content
    # It leaves a new version of every scene, so it comes after whatever else would read them.
    revision = (await api.call("find_text", query="text=the")).json()["revision"]
    await api.time("replace_text", "in every scene", JOB, text="the", replacement="ye", revision=revision)
    await api.time("delete_conversation", "the longest")
    await api.time("delete_novel", "", JOB)
    await api.time("import_workspace", "", 2 * JOB, file=("all.roomy.zip", archive))
    await api.time("erase_workspace", "", JOB, name=api.clock.size)
