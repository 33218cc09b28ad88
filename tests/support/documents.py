"""Small DOCX, ODT and EPUB files, built from the markup that a test is about, and ways to read a book."""

import io
import json
import subprocess
import zipfile
from xml.sax.saxutils import escape

from roomy_core.prose import paragraph_text, tidy

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OFFICE = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "style", "fo")
)


def zipped(entries, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def para(text="", style="", look="", layout=""):
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{layout}</w:pPr>{run(text, look) if text else ''}</w:p>"


def docx(*body, **parts):
    """`parts` are styles, footnotes or numbering."""
    entries = {f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()}
    return zipped({"word/document.xml": f"<w:document {WORD}><w:body>{''.join(body)}</w:body></w:document>"} | entries)


def odt(*body, styles="", extra=None):
    content = (
        f"<office:document-content {OFFICE}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{''.join(body)}</office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content} | (extra or {}))


def epub(pages, spine=None, extra=None):
    """`pages` maps a name to the content of its body, in the manifest's order. The page "nav" is the contents."""
    items = "".join(
        f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml" properties="{name}"/>'
        for name in pages
    )
    order = "".join(f'<itemref idref="{name}"/>' for name in spine or pages)
    page = '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><body>{}</body></html>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": f"<package><manifest>{items}</manifest><spine>{order}</spine></package>",
            **{f"{name}.xhtml": page.format(body) for name, body in pages.items()},
            **(extra or {}),
        }
    )


def paragraphs(book):
    return [paragraph for chapter in book.chapters for scene in chapter.scenes for paragraph in scene.paragraphs]


def texts(book):
    return [paragraph_text(paragraph) for paragraph in paragraphs(book)]


def _spans(inlines, **look):
    for inline in inlines:
        if inline["t"] in ("Emph", "Strong"):
            yield from _spans(inline["c"], **look, **{"italic" if inline["t"] == "Emph" else "bold": True})
        elif inline["t"] == "Note":
            yield {"text": "", "note": "".join(span["text"] for span in _spans(inline["c"][0]["c"]))}
        else:
            yield {"text": " "} if inline["t"] == "Space" else {"text": inline["c"], **look}


def read_with_pandoc(data, choice):
    command = ["pandoc", "--from=docx", "--to=json", f"--track-changes={choice}"]
    blocks = json.loads(subprocess.run(command, input=data, capture_output=True, check=True).stdout)["blocks"]
    # Pandoc leaves a space where it has joined a paragraph to an emptied one.
    paragraphs = (block["c"][:-1] if block["c"][-1]["t"] == "Space" else block["c"] for block in blocks)
    return tidy({"spans": list(_spans(inlines))} for inlines in paragraphs)
