"""A review as a file to keep. Whatever a model or an author wrote is text in it, never markup."""

from collections.abc import Iterator
from typing import Any, Literal

from roomy_core.reviews import ReviewedChapter, ReviewReport
from roomy_core.text import toml_resource
from roomy_gateway.documents.blocks import one_line
from roomy_gateway.documents.writers.markdown import plain_line
from roomy_gateway.documents.writers.wordml import StyleId, WordDocument
from roomy_gateway.reviews.shapes import Review, ReviewFinding

Block = tuple[StyleId, str]

_MARKS = {"Title": "# ", "Heading1": "## ", "Heading2": "### ", "Quote": "> "}


def write_review(review: Review, report: ReviewReport, extension: Literal["md", "docx"]) -> bytes:
    blocks = [(style, line) for style, text in _Letter(review, report).blocks() if (line := one_line(text))]
    if extension == "md":
        return "\n".join(f"{_MARKS.get(style, '')}{plain_line(text)}\n" for style, text in blocks).encode()
    document = WordDocument(blocks[0][1], review.language)
    for style, text in blocks:
        document.paragraph(document.runs([{"text": text}]), style=style)
    return document.save()


class _Letter:
    def __init__(self, review: Review, report: ReviewReport) -> None:
        self._review, self._report = review, report
        wording = toml_resource(__package__, "wording.toml")
        self._words: dict[str, Any] = wording.get(review.language, wording["en"])

    def blocks(self) -> Iterator[Block]:
        review, report, words = self._review, self._report, self._words
        yield "Title", words["title"].format(title=review.title)
        yield "Normal", words["about"].format(date=review.created_at.date())
        yield "Normal", " ".join(self._gaps())
        yield from self._section("assessment", report["assessment"])
        yield from self._section("strengths", *report["strengths"])
        yield from self._section("structure", report["structure"], report["pacing"])
        if arcs := [character for character in report["characters"] if character["arc"]]:
            yield "Heading1", words["arcs"]
            for character in arcs:
                yield "Heading2", character["name"]
                yield from _paragraphs(character["arc"])
        standing = [finding for finding in review.findings if not finding.dismissed]
        conflicts = sum(finding.kind in ("contradiction", "world") for finding in standing)
        compared = words["compared"].format(statements=report["statements"], conflicts=conflicts)
        yield from self._section("continuity", compared)
        yield "Heading1", words["findings"]
        yield "Normal", "" if standing else words["no_findings"]
        for number, finding in enumerate(standing, 1):
            yield from self._finding(number, finding)
        yield from self._section("deliberate", *(finding.text for finding in review.findings if finding.dismissed))
        yield from self._section("chapters", *map(self._chapter_line, report["chapters"]))

    def _gaps(self) -> list[str]:
        chapters, words = self._report["chapters"], self._words
        gaps = {read: [self._name(each) for each in chapters if each["read"] == read] for read in ("no", "partly")}
        gaps["missing"] = [words[part] for part in self._report["missing"]]
        named = [f"{words[kind]}: {', '.join(names)}." for kind, names in gaps.items() if names]
        return named and [words["incomplete"], *named]

    def _section(self, name: str, *texts: str) -> Iterator[Block]:
        if any(texts):
            yield "Heading1", self._words[name]
            yield from _paragraphs("\n".join(texts))

    def _finding(self, number: int, finding: ReviewFinding) -> Iterator[Block]:
        words, chapters = self._words, dict(enumerate(self._report["chapters"]))
        yield "Heading2", f"{number} · {words['kinds'][finding.kind]} ({words['severities'][finding.severity]})"
        yield "Normal", finding.text
        for quotation in finding.quotations:
            chapter = chapters.get(quotation["chapter"])
            yield "Quote", quotation["text"] + (f" ({self._name(chapter)})" if chapter else "")
        for label, text in (("canon", finding.canon), ("suggestion", finding.suggestion)):
            if text:
                yield "Normal", f"{words[label]}: {text}"

    def _chapter_line(self, chapter: ReviewedChapter) -> str:
        if chapter["tension"] is None:
            return ""
        tension = self._words["tension"].format(tension=round(chapter["tension"]))
        return f"{self._name(chapter)} ({tension}). {chapter['summary']}"

    def _name(self, chapter: ReviewedChapter) -> str:
        if chapter["number"]:
            return f"{self._words['chapter']} {chapter['number']}"
        return chapter["title"] or str(self._words["epilogue" if chapter["kind"] == "epilogue" else "prologue"])


def _paragraphs(text: str) -> Iterator[Block]:
    return (("Normal", paragraph) for paragraph in text.splitlines())
