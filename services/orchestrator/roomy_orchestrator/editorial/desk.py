"""What every operation works with: the text, the notes that the model is given, and the room that it has."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import Template
from typing import Any

from sqlalchemy import bindparam

from roomy_core.db import select
from roomy_core.editorial.quotation import DASHES, Marks
from roomy_core.editorial.results import Notice
from roomy_core.editorial.tokens import Token, covering, text_of, tokenise, trimmed
from roomy_core.errors import NotFound, TooLarge
from roomy_core.jobs import SharedContext
from roomy_core.language import prompt_language
from roomy_core.llm import Call, Limits, Message
from roomy_core.tables.manuscript import novels, scene_versions
from roomy_core.text import estimate_tokens, toml_resource
from roomy_orchestrator.context import Book
from roomy_orchestrator.context.manuscript import Chapter
from roomy_orchestrator.context.markup import Omitted, joined, section, shortened
from roomy_orchestrator.context.profiles import Profiles, concerned
from roomy_orchestrator.context.view import View
from roomy_orchestrator.runs import Run

_SCOPES = {
    "analyse": "structure",
    "summarise": "structure",
    "proofread": "proofreading",
    "shorten": "rewriting",
    "rewrite": "rewriting",
    "new_version": "rewriting",
    "draft": "chapter",
}
_LEAST_ROOM = 150
_MOST_FOR_THE_WORLD = 3000
_SAMPLE = 20_000
_VERSIONS = select(scene_versions, *scene_versions.c["id", "paragraphs"]).where(
    scene_versions.c.id.in_(bindparam("ids", expanding=True))
)


@dataclass(frozen=True)
class Source:
    """One version of a scene, and the tokens of it to be worked on."""

    scene_id: str
    version_id: str
    tokens: list[Token]
    span: tuple[int, int]

    @property
    def chosen(self) -> list[Token]:
        return self.tokens[self.span[0] : self.span[1]]


@dataclass
class Desk:
    run: Run
    book: Book
    view: View
    language: str
    limits: Limits
    sources: list[Source]
    chapter: Chapter | None
    marks: Marks
    shrink: int = 1
    """What sizes are divided by, after a model has run out of room."""
    notices: set[Notice] = field(default_factory=set)

    @classmethod
    async def open(cls, run: Run) -> "Desk":
        wanted = run.input["sources"]
        async with run.read() as tx:
            novel = await tx.get(novels, run.novel_id, *novels.c["revision", "world_revision", "language"])
            rows = await tx.all(_VERSIONS, ids=[each["version_id"] for each in wanted])
        texts = {row.id: row.paragraphs for row in rows}
        if len(texts) < len(wanted):
            raise NotFound.of("scene")
        sources = await asyncio.to_thread(lambda: [_source(each, texts[each["version_id"]]) for each in wanted])
        book = await run.services.library.open(run.workspace_id, run.novel_id, (novel.revision, novel.world_revision))
        view = await book.view(None)
        chapter = view.manuscript.by_id.get(run.input["chapter_id"])
        own = "\n".join(text_of(source.tokens)[:_SAMPLE] for source in sources)[: 5 * _SAMPLE]
        nearby = [scene for each in [*([chapter] if chapter else []), *view.chapters[:5]] for scene in each.scenes[:3]]
        marks = await asyncio.to_thread(Marks.of, own, "\n".join(scene.text[:_SAMPLE] for scene in nearby))
        limits = await run.services.router.limits(_SCOPES[run.input["operation"]])
        return cls(run, book, view, novel.language, limits, sources, chapter, marks)

    @property
    def operation(self) -> str:
        return str(self.run.input["operation"])

    @property
    def budget(self) -> int:
        return min(self.limits.input_tokens, self.run.services.settings.context_tokens)

    def say(self, name: str, **values: object) -> str:
        wording = toml_resource(__package__, f"prompts/{prompt_language(self.language)}.toml")
        return Template(wording[name]).substitute(values)

    def wish(self) -> str:
        wish = self.run.input["instruction"]
        return wish and self.say("wish", wish=wish)

    def quotes(self) -> str:
        opening, closing = self.marks.opening, self.marks.closing
        return opening and self.say("quotes", example=f"{opening} …" if opening in DASHES else f"{opening}…{closing}")

    def system(self) -> Message:
        """The same for every piece, so that a provider's prompt cache hits."""
        view = self.view
        style = shortened(view.style_notes, self.budget // 6)
        if style != view.style_notes:
            self.notices.add("notes_shortened")
        wants_synopsis = self.operation in ("analyse", "new_version", "draft") and not self.limits.small_model
        synopsis = shortened(view.synopsis, self.budget // 16) if wants_synopsis else ""
        rules = self.say("rules", title=shortened(view.manuscript.title, 40))
        text = joined([rules, section("synopsis", synopsis), section("style_notes", style)])
        return Message(role="system", text=text, cache=True)

    def room(self, *instructions: str) -> int:
        """Tokens left for the text, beside the notes and these."""
        fixed = estimate_tokens(joined([self.system().text, *instructions])) + self._for_the_world + 40
        if self.budget - fixed < _LEAST_ROOM:
            detail = "The instructions leave this model no room for the text. Shorten them, or the style notes."
            raise TooLarge("instruction_too_long", detail)
        return self.budget - fixed

    async def context(self, about: str, *material: str) -> SharedContext:
        """The notes, the World as far as the text `about` names it, then the `material`."""
        world = await asyncio.to_thread(self._world, about)
        return SharedContext.of([self.system()], joined([world, *material]))

    async def ask(
        self, context: SharedContext, instruction: str, name: str = "", role: str = "editor", **options: Any
    ) -> str:
        name, messages = f"editorial_{name or self.operation}", context.messages(instruction)
        call = Call(scope=_SCOPES[self.operation], name=name, role=role, messages=messages, **options)
        return (await self.run.generate(call)).text

    async def keep(self, name: str, value: object) -> None:
        async with self.run.write() as tx:
            await self.run.remember(tx, name, value)

    @property
    def _for_the_world(self) -> int:
        return min(self.budget // 7, _MOST_FOR_THE_WORLD) if self.view.entities else 0

    def _world(self, about: str) -> str:
        view, omitted = self.view, Omitted()
        profiles = Profiles(view, self._for_the_world, omitted, ())
        chapters: Sequence[Chapter] = [self.chapter] if self.chapter else []
        for entities in concerned(view, "", view.matcher.in_prose(about), "", ()):
            profiles.add(entities, (), history=False, chapters=chapters)
        if omitted.total():
            self.notices.add("world_shortened")
        return profiles.text()


def _source(wanted: dict[str, Any], paragraphs: Any) -> Source:
    tokens = tokenise(paragraphs)
    span = covering(tokens, *wanted["selection"]) if wanted["selection"] else trimmed(tokens, 0, len(tokens))
    return Source(wanted["scene_id"], wanted["version_id"], tokens, span)
