"""Putting a turn's prompt together within its budget."""

from collections.abc import Sequence
from typing import cast

from roomy_core.grounding import Omission, Reading, ReadPassage
from roomy_core.llm import Message
from roomy_core.text import estimate_tokens
from roomy_orchestrator.context import wording
from roomy_orchestrator.context.book import Book
from roomy_orchestrator.context.citations import locate, markers_in
from roomy_orchestrator.context.excerpts import Excerpts, passages_over
from roomy_orchestrator.context.history import MESSAGE_TOKENS, alternating, tokens_of, trimmed
from roomy_orchestrator.context.inquiry import Context, Inquiry, Sources, Turn
from roomy_orchestrator.context.manuscript import Chapter, Passage
from roomy_orchestrator.context.markup import TAG_TOKENS, Omitted, heading, joined, section, shortened
from roomy_orchestrator.context.novel import NovelPart, novel_part, rules, summary_of
from roomy_orchestrator.context.profiles import Profiles, concerned
from roomy_orchestrator.context.references import named_chapters
from roomy_orchestrator.context.retrieval import Search
from roomy_orchestrator.context.shares import BRIEF_RULES_BELOW, divide
from roomy_orchestrator.context.view import View

_JOINS = 10


async def build_context(book: Book, inquiry: Inquiry) -> Context:
    """Raises `TooLarge` if the question alone does not fit."""
    view = await book.view(inquiry.as_of_chapter_id)
    omitted = Omitted()
    opening = rules(view, brief=inquiry.budget < BRIEF_RULES_BELOW)
    fixed = estimate_tokens(opening) + inquiry.reserved + 2 * MESSAGE_TOKENS + _JOINS
    asked = estimate_tokens(inquiry.question)
    exchanges, unanswered = alternating(inquiry.history)
    selection, selected = await _selection(view, inquiry, omitted)
    spare = inquiry.budget - fixed - asked
    if (kept := shortened(selection, spare * 2 // 3 - TAG_TOKENS)) != selection:
        omitted["selection"] = 1
    pointing = joined(
        [
            section("unanswered_message", shortened(unanswered, spare // 8 - 2 * TAG_TOKENS)),
            section("selection", kept),
        ]
    )
    shares = divide(inquiry.budget, fixed, asked + (estimate_tokens(pointing) if pointing else 0))
    novel = await novel_part(view, opening, shares.novel, shares.novel_if_whole)
    omitted += novel.omitted
    room = shares.free - (novel.tokens - estimate_tokens(opening))
    steady_room = max(0, room + (inquiry.budget - fixed - shares.free) - shares.asked)
    for_turn = min(shares.turn, steady_room // 2) if novel.whole else shares.turn

    search = Search(view, inquiry.question, inquiry.history, kept)
    open_scene = view.scene(inquiry.scene_id)
    chapters, beyond = named_chapters(inquiry.question, view.chapters, open_scene.chapter if open_scene else None)
    if view.as_of_chapter_id:
        omitted["later_text"] += beyond
    profiles = Profiles(view, for_turn if novel.whole else for_turn // 2, omitted, novel.pinned)
    profiles.add_pinned()
    for entities in concerned(view, inquiry.question, search.mentions, kept, inquiry.history):
        profiles.add(entities, history=wording.asks_for_history(inquiry.question), chapters=chapters)
    notes = joined([profiles.text(), _summaries(view, novel, chapters, for_turn // 4)])
    if novel.whole and open_scene and open_scene.passages:
        ends = (view.manuscript.passage(open_scene.passages[at]).marker for at in (0, -1))
        notes = joined([notes, section("open_scene", "[{}] … [{}]".format(*ends) * (for_turn > 100))])
    room -= estimate_tokens(notes)

    excerpts = Excerpts(view, search)
    if not novel.whole:
        # Text that the author points at may push out all of the history but the last exchange.
        pointed = room - min(tokens_of(exchanges[-2:]), room // 5)
        if selected:
            around = passages_over(view.manuscript.placed[selected.scene.id], selected.start - 1, selected.end + 1)
            await excerpts.add_pointed([around], "selection", pointed // 2)
        ranges = [chapter.passages for chapter in chapters]
        share = (pointed - excerpts.tokens) * (2 if open_scene else 3) // 3
        omitted["named_chapter"] = await excerpts.add_pointed(ranges, "named_chapter", share)
        if open_scene:
            share = pointed - excerpts.tokens - (0 if selected else for_turn // 3)
            omitted["open_scene"] = await excerpts.add_pointed([open_scene.passages], "open_scene", share)
        wanted = max(for_turn - estimate_tokens(notes) - excerpts.tokens, for_turn // 3)
        await excerpts.add_found(min(wanted, pointed - excerpts.tokens))

    turns = trimmed(exchanges, min(steady_room - for_turn, room - excerpts.tokens))
    omitted["turns"] = _turns_left_out(exchanges, turns)
    material = joined([notes, excerpts.text(), pointing])
    read = excerpts.read()
    if selected:
        read.insert(0, ReadPassage(**selected.place, label=selected.chapter.label, reason="selection"))
    reading = Reading(
        whole_novel=novel.whole,
        as_of_chapter_id=view.as_of_chapter_id,
        chapters=novel.chapters,
        summaries=novel.summaries,
        turns=len(turns),
        entities=profiles.read(),
        passages=read,
        omitted=[cast(Omission, {"what": what, "count": count}) for what, count in omitted.items() if count],
        tokens=novel.tokens + tokens_of(turns) + estimate_tokens(material) + asked + inquiry.reserved,
        budget=inquiry.budget,
    )
    return Context(_prefix(novel, turns), material, reading, novel.sources | _sources(view, excerpts, turns))


async def _selection(view: View, inquiry: Inquiry, omitted: Omitted) -> tuple[str, Passage | None]:
    """The selected text and its place. A first reader gets it only if it is from what they have read."""
    selection, scene = (inquiry.selection or "").strip(), view.scene(inquiry.scene_id)
    found = None
    if selection and (scene or not inquiry.scene_id):
        [found] = await locate(view, [selection], [scene.scene.id] if scene else [])
    if view.as_of_chapter_id and ((inquiry.scene_id and not scene) or (selection and not found)):
        omitted["later_text"] = 1
        return "", None
    return selection, found


def _summaries(view: View, novel: NovelPart, chapters: Sequence[Chapter], room: int) -> str:
    """Those of the chapters that the question names, if the outline had no room for them in full."""
    stored = [] if novel.full_summaries or novel.whole else [(each, summary_of(view, each)) for each in chapters]
    text = "\n".join(f"## {heading(chapter)}\n{summary}" for chapter, summary in stored if summary)
    return section("summaries", shortened(text, room - TAG_TOKENS))


def _turns_left_out(exchanges: Sequence[Turn], kept: Sequence[Turn]) -> int:
    if not kept:
        return exchanges[-1].position + 1 if exchanges else 0
    return kept[0].position + (kept[-2:] != exchanges[-2:])


def _prefix(novel: NovelPart, turns: Sequence[Turn]) -> list[Message]:
    history = [Message(role=turn.role, text=turn.text, cache=turn is turns[-1]) for turn in turns]
    return [Message(role="system", text=novel.text, cache=True), *history]


def _sources(view: View, excerpts: Excerpts, turns: Sequence[Turn]) -> Sources:
    # A model may rightly repeat what it cited a moment ago.
    cited = dict.fromkeys(marker for turn in turns[-6:] if turn.role == "assistant" for marker in markers_in(turn.text))
    passages = [*filter(None, map(view.marked, cited)), *excerpts.passages()]
    return {passage.marker: [passage.scene.id, passage.start, passage.end] for passage in passages}
