import { Editor } from "@tiptap/core";
import { memo, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Location } from "react-router";
import type { Schemas } from "@/api/client";
import { saverOf, type Saver } from "./autosave";
import { extensions, light } from "./extensions";
import { selectedNote } from "./NoteDialog";
import { positionAt, toDocument, toParagraphs, type Paragraph } from "./prose";
import { t } from "./strings";

export interface OpenScene {
  editor: Editor;
  saver: Saver;
}

interface Props {
  novelId: string;
  language: string;
  scene: Schemas["SceneText"];
  label: string;
  /** Set when the address names this scene. */
  visit?: Location;
  onActive: (scene: OpenScene) => void;
  onClose: (scene: OpenScene) => void;
  onNote: () => void;
}

/** Replaces only what differs, and outside the undo history, so that the caret stays and undo cannot bring back stale text. */
function replaceText({ schema, state, view }: Editor, paragraphs: Paragraph[]) {
  const next = schema.nodeFromJSON(toDocument(paragraphs));
  const start = state.doc.content.findDiffStart(next.content);
  const end = state.doc.content.findDiffEnd(next.content);
  if (start === null || !end) return;
  const overlap = Math.max(0, start - Math.min(end.a, end.b));
  const change = state.tr.replace(start, end.a + overlap, next.slice(start, end.b + overlap));
  view.dispatch(change.setMeta("addToHistory", false).setMeta("preventUpdate", true));
}

function reveal(editor: Editor, { search, state }: Location) {
  const query = new URLSearchParams(search);
  const at = (name: string) => positionAt(editor.state.doc, Number(query.get(name) ?? query.get("start")) || 0);
  const [from, to] = [at("start"), at("end")];
  light(editor, from, to);
  editor.commands.setTextSelection(from);
  const scene = editor.view.dom.closest("section");
  if (query.has("start")) {
    const { node } = editor.view.domAtPos(from);
    const passage = editor.view.dom.querySelector("mark") ?? (node instanceof Element ? node : node.parentElement);
    passage?.scrollIntoView({ block: "start" });
  } else (scene?.matches(":first-of-type") ? scene.parentElement : scene)?.scrollIntoView({ block: "start" });
  if (state === "write") editor.view.focus();
}

/** React draws only the frame: the editor owns the text, so typing renders nothing. */
export const SceneEditor = memo(function SceneEditor(props: Props) {
  const { novelId, language, scene, label, visit, onActive, onClose, onNote } = props;
  const frame = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState<OpenScene>();
  const getSaver = useEffectEvent(() => saverOf(novelId, scene));

  useEffect(() => {
    const saver = getSaver();
    const editor: Editor = new Editor({
      element: frame.current,
      extensions,
      content: toDocument(saver.read()),
      injectCSS: false,
      editorProps: {
        scrollThreshold: 80,
        scrollMargin: 80,
        handleClickOn: (_view, _position, node) => void (node.type.name === "note" && setTimeout(onNote)),
        handleKeyDown(_view, event) {
          if (event.key === "s" && (event.ctrlKey || event.metaKey)) void saver.flush();
          else if (event.key === "Enter" && selectedNote(editor)) onNote();
          else return false;
          return true;
        },
      },
      onFocus: () => onActive(opened),
      onUpdate({ transaction }) {
        const { doc } = editor.state;
        if (transaction.docChanged) saver.change(() => toParagraphs(doc));
      },
    });
    const opened = { editor, saver };
    saver.show = (paragraphs) => replaceText(editor, paragraphs);
    setOpen(opened);
    return () => {
      saver.show = undefined;
      void saver.flush();
      onClose(opened);
      editor.destroy();
    };
  }, [onActive, onClose, onNote]);

  useEffect(() => {
    const attributes = { role: "textbox", "aria-multiline": "true", "aria-label": label, lang: language };
    if (!open || open.editor.isDestroyed) return;
    open.editor.setOptions({ editorProps: { ...open.editor.options.editorProps, attributes } });
  }, [open, label, language]);

  useEffect(() => open?.saver.offer(scene), [open, scene]);

  useEffect(() => {
    if (!open || !visit || open.editor.isDestroyed) return;
    onActive(open);
    reveal(open.editor, visit);
  }, [open, visit, onActive]);

  return <div ref={frame} className="ms-text prose book" style={{ "--placeholder": `"${t.placeholder}"` } as object} />;
});
