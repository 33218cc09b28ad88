/** Between the stored paragraphs, the editor's document, and offsets in the plain text. */

import type { JSONContent } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import type { Schemas } from "@/api/client";
import type { Selected } from ".";

export type Paragraph = Schemas["SceneText"]["paragraphs"][number];
type Span = Paragraph["spans"][number];

const STYLES = ["italic", "bold"] as const;
const BETWEEN_PARAGRAPHS = "\n\n";

function spanContent(span: Span): JSONContent[] {
  const marks = STYLES.filter((style) => span[style]).map((type) => ({ type }));
  const lines = span.text.split(/(\n)/).filter(Boolean);
  return [
    ...lines.map((text) => (text === "\n" ? { type: "lineBreak", marks } : { type: "text", text, marks })),
    ...(span.note ? [{ type: "note", attrs: { note: span.note } }] : []),
  ];
}

export const toDocument = (paragraphs: Paragraph[]): JSONContent => ({
  type: "doc",
  content: (paragraphs.length ? paragraphs : [{ spans: [] }]).map(({ spans }) => ({
    type: "paragraph",
    content: spans.flatMap(spanContent),
  })),
});

const leafText = (node: Node) => node.text ?? (node.type.name === "lineBreak" ? "\n" : "");

// The server refuses these two, and a paste that brought one would never save.
const storable = (text: string) => text.replace(/\p{Cs}/gu, "\ufffd").replaceAll("\0", "\ufffd");

// A keystroke replaces one paragraph's node, so the others are converted only once.
const converted = new WeakMap<Node, Paragraph>();

function toParagraph(node: Node): Paragraph {
  const spans: Span[] = [];
  node.forEach((child) => {
    if (child.type.name === "note") return void spans.push({ text: "", note: storable(child.attrs.note) });
    const span: Span = { text: storable(leafText(child)) };
    for (const style of STYLES) if (child.marks.some((mark) => mark.type.name === style)) span[style] = true;
    const last = spans.at(-1);
    if (last?.text && STYLES.every((style) => last[style] === span[style])) last.text += span.text;
    else spans.push(span);
  });
  converted.set(node, { spans });
  return { spans };
}

export const toParagraphs = (doc: Node) => doc.children.map((node) => converted.get(node) ?? toParagraph(node));

export const plainText = (paragraphs: Paragraph[]) =>
  paragraphs.map(({ spans }) => spans.map((span) => span.text).join("")).join(BETWEEN_PARAGRAPHS);

const textUpTo = (doc: Node, position: number) => plainText(toParagraphs(doc.cut(0, position)));

export const offsetAt = (doc: Node, position: number) => [...textUpTo(doc, position)].length;

export function selected(doc: Node, from: number, to: number): Selected | null {
  const [head, whole] = [textUpTo(doc, from), textUpTo(doc, to)];
  const text = whole.slice(head.length);
  return text.trim() ? { text, start: [...head].length, end: [...whole].length } : null;
}

/** An offset past the end gives the end. */
export function positionAt(doc: Node, offset: number): number {
  let position = 1;
  for (const paragraph of doc.children) {
    for (const child of paragraph.children) {
      const points = [...leafText(child)];
      if (offset < points.length) return position + points.slice(0, Math.max(offset, 0)).join("").length;
      offset -= points.length;
      position += child.nodeSize;
    }
    if (offset <= 0) return position;
    offset -= BETWEEN_PARAGRAPHS.length;
    position += 2;
  }
  return doc.content.size - 1;
}
