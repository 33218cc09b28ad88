"""Proofreading, shortening, rewriting and new versions: a piece at a time, each stored as it is finished."""

import asyncio
from collections.abc import Sequence

from roomy_core.editorial import markup
from roomy_core.editorial.results import Part
from roomy_core.editorial.tokens import Token, text_of, trimmed
from roomy_core.errors import CallFailed
from roomy_core.jobs import SharedContext
from roomy_core.prose import count_words
from roomy_core.text import estimate_tokens
from roomy_orchestrator.context.markup import joined, section
from roomy_orchestrator.editorial.chatter import strip_chatter
from roomy_orchestrator.editorial.desk import Desk, Source
from roomy_orchestrator.editorial.pieces import piece_end

# In tokens. Given more, models skim and abridge. A new version needs to see as much of its scene as it can.
_PIECES = {"proofread": 2000, "shorten": 4000, "rewrite": 3000, "new_version": 8000}
_SMALL_MODELS_PIECE = 450
_LEAST_PIECE = 40
_BEFORE = 200


async def revise(desk: Desk) -> list[Part]:
    total = sum(count_words(text_of(source.chosen)) for source in desk.sources)
    parts: list[Part] = []
    done = checked = 0
    for source in desk.sources:
        new: list[Token] = []
        at, end = source.span
        while at < end:
            start = trimmed(source.tokens, at, end)[0]
            stop, revised = await _piece(desk, source, start, new)
            new += source.tokens[at:start] + (revised or source.tokens[start:stop])
            checked += bool(revised)
            done += count_words(text_of(source.tokens[start:stop]))
            desk.run.progress(min(done, total), total)
            at = stop
        parts.append(
            await asyncio.to_thread(Part.of, source.scene_id, source.version_id, source.tokens, source.span, new)
        )
    if not checked:
        raise CallFailed("unusable_reply", "The model replied with something other than a version of this text.")
    return parts


async def _piece(desk: Desk, source: Source, start: int, so_far: Sequence[Token]) -> tuple[int, list[Token]]:
    """Where the piece ends, and its new text, which is empty if the model's reply is of no use."""
    run, name = desk.run, f"piece.{source.version_id}.{start}"
    if run.shown:
        run.show("\n\n")
    if stored := await run.recall(name):
        stop, reply = stored
        run.show(reply)
    else:
        stop = trimmed(source.tokens, start, piece_end(source.tokens, start, source.span[1], _size(desk, source)))[1]
        earlier = [*source.tokens[max(0, source.span[0] - _BEFORE) : source.span[0]], *so_far[-_BEFORE:]]
        reply = await _ask(desk, source.tokens[start:stop], text_of(earlier)[-3 * _BEFORE :])
        await desk.keep(name, [stop, reply])
    old = source.tokens[start:stop]
    new = await asyncio.to_thread(markup.read, reply, old, desk.marks)
    was, now = text_of(old), text_of(new)
    if stop < source.span[1]:
        desk.notices.add("in_pieces")
    if not now or (desk.operation == "proofread" and not _is_a_correction(was, now)):
        desk.notices.add("left_unchecked")
        return stop, []
    if len(now) < len(was) // (4 if desk.operation == "shorten" else 2):
        desk.notices.add("much_shorter")
    return stop, new


def _size(desk: Desk, source: Source) -> int:
    room = desk.room(_instruction(desk, marked=True, continues=True)) - (_BEFORE if _shows_before(desk) else 0)
    wanted = _SMALL_MODELS_PIECE if desk.limits.small_model else _PIECES[desk.operation]
    size = min(wanted, room, desk.limits.output_tokens * 3 // 5)
    if desk.shrink > 1:
        size = min(size, estimate_tokens(text_of(source.chosen))) // desk.shrink
    return max(size, _LEAST_PIECE)


def _shows_before(desk: Desk) -> bool:
    # A small model would rewrite that too.
    return not desk.limits.small_model and desk.budget > 20 * _BEFORE


def _instruction(desk: Desk, *, marked: bool, continues: bool) -> str:
    # A small model takes an example of dialogue as a request to add some. Its quotation marks are mended in code.
    lines = [desk.say(desk.operation), desk.wish(), "" if desk.limits.small_model else desk.quotes()]
    lines += [desk.say("markup") * marked, desk.say("before") * continues, desk.say("only_text")]
    return "\n".join(filter(None, lines))


async def _ask(desk: Desk, piece: Sequence[Token], before: str) -> str:
    before = before.strip() if _shows_before(desk) else ""
    text = markup.write(piece)
    material = joined([section("before", before), f"<text>\n{text}\n</text>"])
    if desk.limits.small_model:
        # It would copy the World's profiles into the prose.
        context = SharedContext.of([desk.system()], material)
    else:
        context = await desk.context(joined([text_of(piece), desk.run.input["instruction"]]), material)
    instruction = _instruction(desk, marked=any(token.look or token.note for token in piece), continues=bool(before))
    return strip_chatter(await desk.ask(context, instruction, show=True), text)


def _is_a_correction(was: str, now: str) -> bool:
    """Not a remark, a rewrite, or a copy that stops early."""
    from rapidfuzz import fuzz

    return abs(len(now) - len(was)) <= len(was) // 8 + 15 and fuzz.ratio(was.lower(), now.lower()) >= 60
