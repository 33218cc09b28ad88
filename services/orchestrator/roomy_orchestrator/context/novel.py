"""The system message: the rules and the novel. No question affects it, so providers can cache it."""

import asyncio
from dataclasses import dataclass, field

from roomy_core.text import estimate_tokens, resource
from roomy_orchestrator.context.inquiry import Sources
from roomy_orchestrator.context.manuscript import Chapter
from roomy_orchestrator.context.markup import (
    TAG_TOKENS,
    Omitted,
    heading,
    joined,
    passages_text,
    section,
    shortened,
    sources_of,
)
from roomy_orchestrator.context.profiles import fact_line, is_settled
from roomy_orchestrator.context.view import View

_SHORTEST_SUMMARY = 20
_TITLE_TOKENS = 40


@dataclass
class NovelPart:
    text: str = ""
    tokens: int = 0
    whole: bool = False
    chapters: int = 0
    summaries: int = 0
    full_summaries: bool = False
    pinned: set[str] = field(default_factory=set)
    sources: Sources = field(default_factory=dict)
    omitted: Omitted = field(default_factory=Omitted)


def rules(view: View, *, brief: bool) -> str:
    """All of the system message that is never left out."""
    text = resource(__package__, "prompts/rules_brief.txt" if brief else "prompts/rules.txt")
    if view.as_of_chapter_id:
        last = heading(view.chapters[-1]).partition(":")[0] if view.chapters else "the title page"
        text += "\n" + resource(__package__, "prompts/first_reader.txt").format(chapter=last)
    return joined([text, section("title", shortened(view.manuscript.title, _TITLE_TOKENS))])


async def novel_part(view: View, opening: str, room: int, room_if_whole: int) -> NovelPart:
    def render() -> NovelPart:
        part = _whole(view, room_if_whole) or _outlined(view, room)
        part.text = joined([opening, part.text])
        part.tokens = estimate_tokens(part.text)
        return part

    key = (opening, room, room_if_whole)
    part: NovelPart | None = view.rendered.get(key)
    if part is None:
        part = view.rendered[key] = await asyncio.to_thread(render)
    return part


def _whole(view: View, room: int) -> NovelPart | None:
    if sum(scene.size for chapter in view.chapters for scene in chapter.scenes) > 4 * room:
        return None
    passages = [view.manuscript.passage(number) for number in range(view.passage_count)]
    text = section("manuscript", passages_text(passages))
    part = _outlined(view, room - estimate_tokens(text) - 1)
    if estimate_tokens(text) >= room or part.omitted.keys() - {"outline", "summaries"}:
        return None
    part.text = joined([part.text, text])
    part.whole, part.chapters, part.omitted = True, len(view.chapters), Omitted()
    part.sources = sources_of(passages)
    return part


def _outlined(view: View, room: int) -> NovelPart:
    part = NovelPart()
    sections = [_pinned(view, room * 2 // 3, part)]
    room -= estimate_tokens(sections[0])
    # The outline keeps half of the room if it needs it.
    for_outline = min(
        room // 2, sum(estimate_tokens(heading(each) + (each.outline.summary or "")) for each in view.chapters)
    )
    for tag, text, share in (
        ("synopsis", view.synopsis, 3 if view.style_notes else 4),
        ("style_notes", view.style_notes, 4),
    ):
        kept = shortened(text, (room - for_outline) * share // 4 - TAG_TOKENS)
        if kept != text:
            part.omitted[tag] = 1
        sections.append(section(tag, kept))
        room -= estimate_tokens(sections[-1])
    sections.append(section("outline", _outline(view, room - TAG_TOKENS, part)))
    part.text = joined(sections)
    return part


def _pinned(view: View, room: int, part: NovelPart) -> str:
    """Those that find no room here are offered again with each turn's entities."""
    lines = []
    room -= TAG_TOKENS
    for fact in view.pinned:
        if is_settled(view, fact):
            line = fact_line(view, fact, under=None)
            if estimate_tokens(line) < room:
                room -= estimate_tokens(line) + 1
                lines.append(line)
                part.pinned.add(fact.id)
    return section("pinned", "\n".join(lines))


def _outline(view: View, room: int, part: NovelPart) -> str:
    titles = _titles(view.chapters)
    summaries = [view.summary(chapter) for chapter in view.chapters]
    stored = sum(map(bool, summaries))
    room -= sum(estimate_tokens(title) + 1 for title in titles)
    if room < 0:
        part.omitted.update(outline=len(titles), summaries=stored)
        # Half a list would pass for the whole book.
        count = f"{sum(bool(chapter.outline.number) for chapter in view.chapters)} chapters"
        return count if room + sum(estimate_tokens(title) + 1 for title in titles) > 8 else ""
    each = _fair_share([estimate_tokens(summary) + 1 for summary in summaries if summary], room)
    kept = [shortened(summary, each - 1) if each >= _SHORTEST_SUMMARY else "" for summary in summaries]
    part.chapters, part.summaries = len(titles), sum(map(bool, kept))
    part.omitted["summaries"] = sum(short != summary for short, summary in zip(kept, summaries, strict=True))
    part.full_summaries = not part.omitted["summaries"]
    return "\n".join(f"{title}\n{summary}" if summary else title for title, summary in zip(titles, kept, strict=True))


def _titles(chapters: list[Chapter]) -> list[str]:
    titles, part = [], None
    for chapter in chapters:
        opens_part = chapter.outline.part and chapter.outline.part != part
        part = chapter.outline.part
        titles.append((f"# {part}\n" if opens_part else "") + f"## {heading(chapter)}")
    return titles


def _fair_share(sizes: list[int], room: int) -> int:
    """The largest cap on each size under which all fit."""
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) > room:
            return room // (len(sizes) - done)
        room -= size
    return max([_SHORTEST_SUMMARY, *sizes])
