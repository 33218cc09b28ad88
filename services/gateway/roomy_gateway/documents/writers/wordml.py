"""Paragraphs of spans as WordprocessingML. Every Word file that Roomy writes is built here.

document = WordDocument("Review", "en")
document.paragraph(document.runs(spans), style="Heading1")
document.paragraph(document.runs(kept), document.deleted(old, "Roomy"), document.inserted(new, "Roomy"))
data = document.save()
"""

import io
import re
import zipfile
from collections.abc import Iterable
from html import escape
from itertools import count
from typing import Literal

from roomy_core.prose import Span
from roomy_core.text import resource
from roomy_gateway.documents.blocks import INVISIBLE

StyleId = Literal["Normal", "BodyText", "Title", "Heading1", "Heading2", "Heading3", "SceneBreak", "Quote"]

_OOXML = "http://schemas.openxmlformats.org"
_W = f'xmlns:w="{_OOXML}/wordprocessingml/2006/main"'
_OFFICE = f"{_OOXML}/officeDocument/2006/relationships"
_PARTS = ("styles", "footnotes", "settings")
_CONTROLS = {"\n": "<w:br/>", "\t": "<w:tab/>"}
_CONTROL = re.compile("([\n\t])")
_LOCALES = {"it": "it-IT", "en": "en-US"}
_PAGE = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440"'
    ' w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>'
)
_SETTINGS = (
    '<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr><w:compat><w:compatSetting'
    ' w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
)
_NOTE_RUN = '<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>{}</w:r>'


def _text(text: str) -> str:
    return escape(INVISIBLE.sub("", text), quote=False)


def _attribute(text: str) -> str:
    return escape(INVISIBLE.sub("", text))


class WordDocument:
    def __init__(self, title: str, language: str) -> None:
        self._title, self._language = title, language
        self._body: list[str] = []
        self._notes: list[str] = []
        self._ids = count(1)

    def paragraph(
        self, *content: str, style: StyleId = "BodyText", mark: Literal["ins", "del"] | None = None, author: str = ""
    ) -> None:
        """Add a paragraph of what the other methods return. `mark` tracks its own insertion or deletion."""
        tracked = f"<w:rPr><w:{mark} {self._revision(author)}/></w:rPr>" if mark else ""
        self._body.append(f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{tracked}</w:pPr>{"".join(content)}</w:p>')

    def runs(self, spans: Iterable[Span]) -> str:
        return "".join(self._run(span, "w:t") for span in spans)

    def inserted(self, spans: Iterable[Span], author: str) -> str:
        return f"<w:ins {self._revision(author)}>{self.runs(spans)}</w:ins>"

    def deleted(self, spans: Iterable[Span], author: str) -> str:
        return f"<w:del {self._revision(author)}>{''.join(self._run(span, 'w:delText') for span in spans)}</w:del>"

    def bookmark(self, name: str) -> str:
        """A number is added to make the name unique. Word hides a name that starts with an underscore."""
        key = next(self._ids)
        return f'<w:bookmarkStart w:id="{key}" w:name="{_attribute(name)}_{key}"/><w:bookmarkEnd w:id="{key}"/>'

    def _revision(self, author: str) -> str:
        return f'w:id="{next(self._ids)}" w:author="{_attribute(author)}"'

    def _run(self, span: Span, tag: str) -> str:
        look = "<w:b/>" * span.get("bold", False) + "<w:i/>" * span.get("italic", False)
        content = "".join(
            _CONTROLS.get(piece) or f'<{tag} xml:space="preserve">{_text(piece)}</{tag}>'
            for piece in _CONTROL.split(span["text"])
            if piece
        )
        run = f"<w:r>{f'<w:rPr>{look}</w:rPr>' if look else ''}{content}</w:r>" if content else ""
        if span.get("note"):
            key = len(self._notes) + 1
            self._notes.append(
                f'<w:footnote w:id="{key}"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>'
                f"{_NOTE_RUN.format('<w:footnoteRef/>')}{self._run({'text': ' ' + span['note']}, tag)}"
                "</w:p></w:footnote>"
            )
            run += _NOTE_RUN.format(f'<w:footnoteReference w:id="{key}"/>')
        return run

    def save(self) -> bytes:
        rules = "".join(
            f'<w:footnote w:type="{kind}" w:id="{key}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
            for key, kind in ((-1, "separator"), (0, "continuationSeparator"))
        )
        locale = _attribute(_LOCALES.get(self._language, self._language))
        parts = {
            "[Content_Types].xml": _content_types(),
            "_rels/.rels": _relationships(
                {
                    "word/document.xml": f"{_OFFICE}/officeDocument",
                    "docProps/core.xml": f"{_OOXML}/package/2006/relationships/metadata/core-properties",
                }
            ),
            "docProps/core.xml": f'<cp:coreProperties xmlns:cp="{_OOXML}/package/2006/metadata/core-properties"'
            f' xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{_text(self._title)}</dc:title></cp:coreProperties>',
            "word/_rels/document.xml.rels": _relationships({f"{name}.xml": f"{_OFFICE}/{name}" for name in _PARTS}),
            "word/document.xml": f"<w:document {_W}><w:body>{''.join(self._body)}{_PAGE}</w:body></w:document>",
            "word/styles.xml": resource(__package__, "styles.xml").replace("{locale}", locale),
            "word/footnotes.xml": f"<w:footnotes {_W}>{rules}{''.join(self._notes)}</w:footnotes>",
            "word/settings.xml": f"<w:settings {_W}>{_SETTINGS}</w:settings>",
        }
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as package:
            for name, xml in parts.items():
                package.writestr(name, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}')
        return buffer.getvalue()


def _relationships(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{key}" Type="{kind}" Target="{target}"/>'
        for key, (target, kind) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{links}</Relationships>'


def _content_types() -> str:
    vendor = "application/vnd.openxmlformats"
    types = {f"/word/{name}.xml": f"officedocument.wordprocessingml.{name}" for name in _PARTS}
    types["/word/document.xml"] = "officedocument.wordprocessingml.document.main"
    types["/docProps/core.xml"] = "package.core-properties"
    overrides = "".join(
        f'<Override PartName="{name}" ContentType="{vendor}-{kind}+xml"/>' for name, kind in types.items()
    )
    return (
        f'<Types xmlns="{_OOXML}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>'
        f'<Default Extension="rels" ContentType="{vendor}-package.relationships+xml"/>{overrides}</Types>'
    )
