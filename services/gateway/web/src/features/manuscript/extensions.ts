/** All that the editor can hold. What has no place here is dropped from a paste, and nothing typed is Markdown. */

import { Extension, Mark, Node, type Editor } from "@tiptap/core";
import { history, redo, undo } from "@tiptap/pm/history";
import { keymap } from "@tiptap/pm/keymap";
import { Fragment, Slice } from "@tiptap/pm/model";
import { Plugin, PluginKey, TextSelection } from "@tiptap/pm/state";
import { Decoration, DecorationSet } from "@tiptap/pm/view";

const Paragraph = Node.create({
  name: "paragraph",
  content: "inline*",
  parseHTML: () => [
    // Word's notes are read at their marks. Its comments and tracked deletions are not prose.
    { tag: "[style*='note-list'], [style*='comment-list'], .MsoCommentReference, del", ignore: true },
    { tag: "p, h1, h2, h3, h4, h5, h6" },
  ],
  renderHTML: () => ["p", 0],
});

const LineBreak = Node.create({
  name: "lineBreak",
  group: "inline",
  inline: true,
  selectable: false,
  parseHTML: () => [{ tag: "br" }],
  renderHTML: () => ["br"],
  renderText: () => "\n",
  addKeyboardShortcuts: () => ({ "Shift-Enter": ({ editor }) => editor.commands.insertContent({ type: "lineBreak" }) }),
});

function wordNote(mark: HTMLElement) {
  const id = /#_((?:ftn|edn)\d+)$/.exec(mark.getAttribute("href") ?? "")?.[1];
  const body = id && (mark.getRootNode() as HTMLElement).querySelector(`#${id}`)?.textContent;
  const note = body?.replace(mark.textContent, "").replace(/\s+/g, " ").trim();
  return note ? { note } : false;
}

const Note = Node.create({
  name: "note",
  group: "inline",
  inline: true,
  atom: true,
  addAttributes: () => ({ note: { default: "", parseHTML: (element: HTMLElement) => element.dataset.note } }),
  parseHTML: () => [{ tag: "sup[data-note]" }, { tag: "a[href*='#_']", getAttrs: wordNote }],
  renderHTML: ({ node: { attrs } }) => ["sup", { "data-note": attrs.note, title: attrs.note, role: "doc-noteref" }],
});

const style = (name: string, tags: [string, string], property: string, on: RegExp, key: string) =>
  Mark.create({
    name,
    parseHTML: () => [
      // Google Docs wraps a whole paste in a <b> whose style turns it off again.
      { tag: tags.join(), getAttrs: (node: HTMLElement) => node.style.getPropertyValue(property) !== "normal" && null },
      { style: property, getAttrs: (value) => !on.test(value) && null, clearMark: (mark) => mark.type.name === name },
      { style: property, getAttrs: (value) => on.test(value) && null },
    ],
    renderHTML: () => [tags[0], 0],
    addKeyboardShortcuts: () => ({ [key]: ({ editor }) => editor.commands.toggleMark(name) }),
  });

/** Word processors space their paragraphs with empty ones. */
function withoutBlanks(slice: Slice) {
  const full = slice.content.content.filter((node) => !node.isBlock || node.childCount > 1 || node.textContent.trim());
  return full.length && full.length < slice.content.childCount ? Slice.maxOpen(Fragment.from(full)) : slice;
}

const lit = new PluginKey<DecorationSet>("lit");

/** Marks a passage until the next edit. A selection would do too, but one key would then replace the passage. */
export function light(editor: Editor, from: number, to: number) {
  const marks = from < to ? [Decoration.inline(from, to, { nodeName: "mark" })] : [];
  editor.view.dispatch(editor.state.tr.setMeta(lit, DecorationSet.create(editor.state.doc, marks)));
}

/** A pair goes around the selection, or around the caret. */
export function insertSign({ state: { tr, selection }, view }: Editor, open: string, close?: string) {
  const { from, to } = TextSelection.between(selection.$from, selection.$to);
  if (close) {
    tr.insertText(close, to).insertText(open, from);
    tr.setSelection(TextSelection.create(tr.doc, from + open.length, to + open.length));
  } else tr.insertText(open);
  view.dispatch(tr);
  view.focus();
}

const Behaviour = Extension.create({
  name: "behaviour",
  addProseMirrorPlugins: () => [
    history(),
    keymap({ "Mod-z": undo, "Mod-y": redo, "Shift-Mod-z": redo }),
    new Plugin({
      key: lit,
      state: {
        init: () => DecorationSet.empty,
        apply: (change, marks) => change.getMeta(lit) ?? (change.docChanged ? DecorationSet.empty : marks),
      },
      props: { decorations: (state) => lit.getState(state), transformPasted: withoutBlanks },
    }),
  ],
});

export const extensions = [
  Node.create({ name: "doc", topNode: true, content: "paragraph+" }),
  Node.create({ name: "text", group: "inline" }),
  Paragraph,
  LineBreak,
  Note,
  style("italic", ["em", "i"], "font-style", /italic|oblique/, "Mod-i"),
  style("bold", ["strong", "b"], "font-weight", /bold|[6-9]00/, "Mod-b"),
  Behaviour,
];
