import { useEditorState } from "@tiptap/react";
import {
  Bold,
  Check,
  CloudAlert,
  Ellipsis,
  History,
  Italic,
  List,
  MessageCircle,
  Quote,
  Scissors,
  Superscript,
} from "lucide-react";
import { useState, type MouseEvent } from "react";
import { useNavigate } from "react-router";
import { useNovel, type Chapter } from "@/api/novels";
import { links, Slot, type AskAbout } from "@/shell";
import { Button, IconButton, Menu, MenuItem, toastError } from "@/ui";
import { saveAll, unsaved } from "./autosave";
import { insertSign } from "./extensions";
import { HistoryDialog } from "./HistoryDialog";
import { offsetAt, selected } from "./prose";
import type { OpenScene } from "./SceneEditor";
import { t } from "./strings";
import type { Structure } from "./structure";

interface Props {
  chapter: Chapter;
  active?: OpenScene;
  structure: Structure;
  onNote: () => void;
  onOutline: () => void;
}

/** What a computer's keyboard lacks. A phone's has them. */
const SIGNS: [string, string?][] = [["«", "»"], ["“", "”"], ["‘", "’"], ["—"], ["–"], ["…"], ["È"]];

const keepCaret = (event: MouseEvent) => event.preventDefault();

function SaveState() {
  const states = unsaved.useValue().map(({ state }) => state);
  const state = !states.length ? "saved" : states.every((each) => each === "saving") ? "saving" : "failed";
  return (
    <span className={`ms-state ms-${state}`} data-testid="save-state">
      {state === "saved" && <Check aria-hidden />}
      {state === "saving" && <Ellipsis className="phone-only" aria-hidden />}
      {state === "failed" && <CloudAlert aria-hidden />}
      <span>{t.status[state]}</span>
    </span>
  );
}

function SceneTools({ chapter, active: { editor, saver }, structure, onNote }: Props & { active: OpenScene }) {
  const novelId = useNovel().id;
  const navigate = useNavigate();
  const [inHistory, setInHistory] = useState(false);
  const { sceneId } = saver;
  const { italic, bold, hasSelection } = useEditorState({
    editor,
    selector: () => ({
      italic: editor.isActive("italic"),
      bold: editor.isActive("bold"),
      hasSelection: !editor.state.selection.empty,
    }),
  });

  async function prepare() {
    const { doc, selection } = editor.state;
    await saveAll(novelId);
    return { versionId: saver.base, selection: selected(doc, selection.from, selection.to) };
  }

  async function ask() {
    const { selection } = await prepare();
    await navigate(links.chat(novelId), { state: { sceneId, selection: selection?.text } satisfies AskAbout });
  }

  const toggle = (mark: string) => () => editor.chain().focus().toggleMark(mark).run();
  const split = (newChapter: boolean) => () =>
    structure.splitScene(saver, offsetAt(editor.state.doc, editor.state.selection.from), newChapter);
  const question = hasSelection ? t.askSelection : t.askScene;

  return (
    <>
      <IconButton
        icon={Italic}
        label={t.italic}
        aria-pressed={italic}
        onMouseDown={keepCaret}
        onClick={toggle("italic")}
      />
      <IconButton icon={Bold} label={t.bold} aria-pressed={bold} onMouseDown={keepCaret} onClick={toggle("bold")} />
      <IconButton icon={Superscript} label={t.footnote} onMouseDown={keepCaret} onClick={onNote} />
      <Menu icon={Quote} label={t.signs} className="desktop-only">
        {SIGNS.map(([open, close]) => (
          <MenuItem key={open} onSelect={() => insertSign(editor, open, close)}>
            <span className="ms-sign serif">
              {open} {close}
            </span>
          </MenuItem>
        ))}
      </Menu>
      <Menu icon={Scissors} label={t.split}>
        <MenuItem onSelect={split(false)}>{t.splitScene}</MenuItem>
        <MenuItem onSelect={split(true)}>{t.splitChapter}</MenuItem>
      </Menu>
      <IconButton icon={History} label={t.history} onClick={() => saver.flush().then(() => setInHistory(true))} />
      <span className="ms-divider desktop-only" />
      <Button small variant="ghost" icon={MessageCircle} aria-label={question} onClick={() => ask().catch(toastError)}>
        <span className="desktop-only">{question}</span>
      </Button>
      <Slot name="manuscript.toolbar" chapterId={chapter.id} {...{ novelId, sceneId, hasSelection, prepare }} />
      {inHistory && <HistoryDialog saver={saver} onClose={() => setInHistory(false)} />}
    </>
  );
}

export function Toolbar({ active, ...props }: Props) {
  return (
    <div className="ms-toolbar">
      <IconButton className="phone-only" icon={List} label={t.outline} onClick={props.onOutline} />
      <div className="ms-tools" role="group" aria-label={t.tools}>
        {active && <SceneTools key={active.saver.sceneId} active={active} {...props} />}
      </div>
      <SaveState />
    </div>
  );
}
