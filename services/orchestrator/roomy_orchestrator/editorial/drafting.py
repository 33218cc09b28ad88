"""A chapter from a brief. One longer than a model writes well at once is planned, then written part by part."""

import asyncio
import re
from math import ceil

import orjson

from roomy_core.editorial import markup
from roomy_core.editorial.results import Part
from roomy_core.errors import CallFailed
from roomy_core.json_schema import TEXT, array, record
from roomy_orchestrator.context.markup import heading, joined, section, shortened
from roomy_orchestrator.editorial.chatter import strip_chatter
from roomy_orchestrator.editorial.desk import Desk

_MOST_WORDS_AT_ONCE = 2500
_FOR_A_BEAT = 100
_SCENE_BREAK = re.compile(r"^[ \t]*(?:[*#~-][ \t]*){3,}$", re.MULTILINE)


async def draft(desk: Desk) -> list[Part]:
    run, wanted = desk.run, desk.run.input["words"]
    brief = section("brief", run.input["instruction"])
    closing = "\n".join(filter(None, [desk.quotes(), desk.say("only_prose"), desk.say("before")]))
    room = (desk.room(brief, closing, desk.say("draft", words=wanted)) - _FOR_A_BEAT) // desk.shrink
    story, ending = _story_so_far(desk, room // 2)
    at_once = min(_MOST_WORDS_AT_ONCE, desk.limits.output_tokens * 2 // 5, wanted) // desk.shrink
    count = ceil(wanted / max(at_once, 50))
    beats = await _plan(desk, brief, count) if count > 1 else [""]
    written: list[str] = []
    for number, beat in enumerate(beats, 1):
        if written:
            run.show("\n\n")
        if (text := await run.recall(name := f"part.{count}.{number}")) is not None:
            run.show(text)
        else:
            before = _tail(markup.without_markup(joined(written)) if written else ending, room // 2)
            context = await desk.context(joined([brief, before]), story, section("before", before), brief)
            values = {"number": number, "count": len(beats), "words": wanted // len(beats), "beat": beat}
            task = desk.say("draft_part" if len(beats) > 1 else "draft", **values)
            text = strip_chatter(await desk.ask(context, f"{task}\n{closing}", show=True))
            if not text:
                raise CallFailed("unusable_reply", "The model replied with no prose.")
            await desk.keep(name, text)
        written.append(text)
        run.progress(number, len(beats))
    if len(beats) > 1:
        desk.notices.add("in_pieces")
    return await asyncio.to_thread(_scenes, desk, joined(written))


def _scenes(desk: Desk, text: str) -> list[Part]:
    scenes = [tokens for scene in _SCENE_BREAK.split(text) if (tokens := markup.read(scene, [], desk.marks))]
    if not scenes:
        raise CallFailed("unusable_reply", "The model replied with no prose.")
    return [Part.of(None, None, [], (0, 0), tokens) for tokens in scenes]


async def _plan(desk: Desk, brief: str, count: int) -> list[str]:
    """What happens in each part. Without a plan, the first part would tell the whole chapter."""
    if stored := await desk.run.recall(name := f"plan.{count}"):
        return list(stored)
    bounds = {"minItems": count, "maxItems": count} if desk.limits.small_model else {}
    schema = record(parts=array(TEXT) | bounds)
    with desk.run.step("plan"):
        reply = await desk.ask(await desk.context(brief, brief), desk.say("plan", count=count), "plan", schema=schema)
    beats = [shortened(beat, _FOR_A_BEAT - 30) for beat in orjson.loads(reply)["parts"] if beat.strip()][: 2 * count]
    beats += [""] * (count - len(beats))
    await desk.keep(name, beats)
    return beats


def _story_so_far(desk: Desk, room: int) -> tuple[str, str]:
    """The latest summaries that fit, and the text that the new chapter follows."""
    chapters = desk.view.chapters
    last = desk.view.manuscript.order.get(desk.run.input["chapter_id"])
    earlier = [each for each in chapters if last is None or desk.view.manuscript.order[each.outline.id] <= last]
    summaries = "\n".join(f"{heading(each)}: {each.outline.summary}" for each in earlier if each.outline.summary)
    ending = next((scene.text for each in earlier[::-1] for scene in each.scenes[::-1] if scene.text.strip()), "")
    return section("story_so_far", _tail(summaries, room)), ending[-4000:]


def _tail(text: str, tokens: int) -> str:
    kept = text.encode()[-3 * max(tokens - 15, 1) :].decode(errors="ignore")
    return text if kept == text else f"… {kept.partition(' ')[2] or kept}"
