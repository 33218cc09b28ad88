"""Putting a turn's prompt together within its budget."""

from collections.abc import Sequence
from typing import cast

from roomy_core.grounding import Omission, Reading
from roomy_core.llm import Message
from roomy_core.text import estimate_tokens
from roomy_orchestrator.context import wording
from roomy_orchestrator.context.book import Book
from roomy_orchestrator.context.citations import markers_in
from roomy_orchestrator.context.excerpts import Excerpts
from roomy_orchestrator.context.focus import Focus, find_focus
from roomy_orchestrator.context.history import MESSAGE_TOKENS, alternating, tokens_of, trimmed
from roomy_orchestrator.context.inquiry import Context, Inquiry, Sources, Turn
from roomy_orchestrator.context.markup import TAG_TOKENS, Omitted, heading, joined, section, shortened, sources_of
from roomy_orchestrator.context.novel import NovelPart, novel_part, rules
from roomy_orchestrator.context.profiles import Profiles, concerned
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

    spare = inquiry.budget - fixed - asked
    focus = await find_focus(view, inquiry, spare * 2 // 3 - TAG_TOKENS, omitted)
    unanswered = shortened(unanswered, spare // 8 - 2 * TAG_TOKENS)
    closing = joined([section("unanswered_message", unanswered), section("selection", focus.selection)])
    shares = divide(inquiry.budget, fixed, asked + (estimate_tokens(closing) if closing else 0))

    novel = await novel_part(view, opening, shares.novel, shares.novel_if_whole)
    omitted += novel.omitted
    used = novel.tokens - estimate_tokens(opening)
    room, steady = shares.free - used, max(0, shares.steady - used)
    for_turn = min(shares.turn, steady // 2) if novel.whole else shares.turn

    search = Search(view, inquiry.question, inquiry.history, focus.selection)
    history = wording.asks_for_history(inquiry.question)
    # To ask for a whole history is to point at more than a turn's share.
    for_facts = (
        max(for_turn, steady // 2) if history and steady > 2 * for_turn else for_turn // (1 if novel.whole else 2)
    )
    profiles = Profiles(view, for_facts, omitted, novel.pinned)
    for entities in concerned(view, inquiry.question, search.mentions, focus.selection, inquiry.history):
        profiles.add(entities, search.words, history=history, chapters=focus.chapters)
    notes = joined([profiles.text(), _bearings(view, novel, focus, for_turn // 4)])
    room -= estimate_tokens(notes)

    excerpts = Excerpts(view, search)
    if not novel.whole:
        # Text that the author points at may push out all of the history but the last exchange.
        most = room - min(tokens_of(exchanges[-2:]), room // 5)
        await excerpts.choose(focus, for_turn - estimate_tokens(notes), for_turn // 3, most, omitted)

    turns = trimmed(exchanges, min(steady - for_turn, room - excerpts.tokens))
    omitted["turns"] = _turns_left_out(exchanges, turns)
    material = joined([notes, excerpts.text(), closing])
    reading = Reading(
        whole_novel=novel.whole,
        as_of_chapter_id=view.as_of_chapter_id,
        chapters=novel.chapters,
        summaries=novel.summaries,
        turns=len(turns),
        entities=profiles.read(),
        passages=[*([focus.selected.as_read("selection")] if focus.selected else []), *excerpts.read()],
        omitted=[cast(Omission, {"what": what, "count": count}) for what, count in omitted.items() if count],
        tokens=novel.tokens + tokens_of(turns) + estimate_tokens(material) + asked + inquiry.reserved,
        budget=inquiry.budget,
    )
    return Context(_prefix(novel, turns), material, reading, novel.sources | _sources(view, excerpts, turns))


def _bearings(view: View, novel: NovelPart, focus: Focus, room: int) -> str:
    """Where the open scene lies in a novel sent whole; else the named chapters' summaries, if the outline cut them."""
    if novel.whole:
        passages = focus.scene.passages if focus.scene else range(0)
        ends = (f"[{view.manuscript.passage(number).marker}]" for number in (*passages[:1], *passages[-1:]))
        return section("open_scene", shortened(" … ".join(ends), room - TAG_TOKENS))
    stored = [] if novel.full_summaries else [(chapter, view.summary(chapter)) for chapter in focus.chapters]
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
    return sources_of(passages)
