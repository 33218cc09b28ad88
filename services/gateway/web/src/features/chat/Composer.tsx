import { ArrowUp, BookOpen, GraduationCap, Settings2, Square, TextQuote, X, type LucideIcon } from "lucide-react";
import { useLayoutEffect, useState, type KeyboardEvent, type RefObject } from "react";
import { useNavigate } from "react-router";
import { useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { roleName, type Run } from "@/runs";
import { links, Slot, type AskAbout } from "@/shell";
import { IconButton, Menu, MenuItem, Notice } from "@/ui";
import { useSpecialists } from "./api";
import { getDraft, setDraft, useDraft } from "./drafts";
import { placeName } from "./scenes";
import { t } from "./strings";
import { useMentions } from "./useMentions";

const MESSAGE_LENGTH = 50_000;
const touch = matchMedia("(pointer: coarse)");

function Chip({ icon: Icon, text, onRemove }: { icon: LucideIcon; text: string; onRemove: () => void }) {
  return (
    <span className="badge tone-accent chat-chip">
      <Icon aria-hidden />
      <span className="truncate">{text}</span>
      <button type="button" aria-label={t.remove(text.slice(0, 60))} onClick={onRemove}>
        <X aria-hidden />
      </button>
    </span>
  );
}

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  draftKey: string;
  about: AskAbout | null;
  onDetach: () => void;
  picked: string[];
  onPick: (ids: string[]) => void;
  busy: boolean;
  run: Run | null;
  onSend: () => void;
}

export function Composer({ box, draftKey, about, onDetach, picked, onPick, busy, run, onSend }: Props) {
  const novel = useNovel();
  const navigate = useNavigate();
  const text = useDraft(draftKey);
  const [caret, setCaret] = useState(0);
  const specialists = useSpecialists().data?.filter(({ enabled }) => enabled) ?? [];
  const length = text.length > MESSAGE_LENGTH ? [...text].length : text.length;
  const ready = !busy && !!text.trim() && length <= MESSAGE_LENGTH;

  function replace(start: number, end: number, piece: string) {
    const field = box.current;
    if (!field) return;
    field.setRangeText(piece, start, end, "end");
    field.focus();
    setDraft(draftKey, field.value);
    setCaret(field.selectionEnd);
  }

  function insert(piece: string) {
    const at = box.current?.selectionEnd ?? 0;
    replace(at, at, /\S$/.test(getDraft(draftKey).slice(0, at)) ? ` ${piece}` : piece);
  }

  const mentions = useMentions(text, caret, replace);
  const toggle = (id: string) => onPick(picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || mentions.onKey(event)) return;
    // On a phone, Enter is the only way to start a new line.
    if (event.key !== "Enter" || event.shiftKey || (touch.matches && !event.ctrlKey && !event.metaKey)) return;
    event.preventDefault();
    if (ready) onSend();
  }

  useLayoutEffect(() => {
    const field = box.current;
    if (!field || CSS.supports("field-sizing", "content")) return;
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight}px`;
  }, [box, text]);

  return (
    <>
      {length > MESSAGE_LENGTH && <Notice tone="bad">{t.tooLong(length, MESSAGE_LENGTH)}</Notice>}
      <div className="chat-composer">
        {mentions.list}
        <div className="row wrap chat-chips">
          {about && (
            <Chip
              icon={about.selection ? TextQuote : BookOpen}
              text={about.selection ?? placeName(novel, about.sceneId)}
              onRemove={onDetach}
            />
          )}
          {specialists
            .filter(({ id }) => picked.includes(id))
            .map(({ id, name }) => (
              <Chip key={id} icon={GraduationCap} text={roleName(id, name)} onRemove={() => toggle(id)} />
            ))}
        </div>
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label={t.question}
          aria-autocomplete="list"
          placeholder={t.placeholder}
          autoFocus={!touch.matches}
          value={text}
          onChange={({ target }) => {
            setDraft(draftKey, target.value);
            setCaret(target.selectionEnd);
          }}
          onSelect={(event) => setCaret(event.currentTarget.selectionEnd)}
          onKeyDown={onKeyDown}
          {...mentions.aria}
        />
        <div className="row tight">
          <Menu small icon={GraduationCap} trigger={t.specialists}>
            <p className="eyebrow">{t.pickerHint}</p>
            {specialists.map(({ id, name }) => (
              <MenuItem key={id} keepOpen checked={picked.includes(id)} onSelect={() => toggle(id)}>
                {roleName(id, name)}
              </MenuItem>
            ))}
            <hr />
            <MenuItem icon={Settings2} onSelect={() => navigate(links.settings("specialists"))}>
              {t.manage}
            </MenuItem>
          </Menu>
          <Slot name="chat.composer" novelId={novel.id} insert={insert} />
          <span className="grow" />
          {run?.active ? (
            <IconButton
              className="chat-send"
              variant="secondary"
              icon={Square}
              label={common.stop}
              busy={run.stopping}
              onClick={run.stop}
            />
          ) : (
            <IconButton
              className="chat-send"
              variant="primary"
              icon={ArrowUp}
              label={t.send}
              disabled={!ready}
              onClick={onSend}
            />
          )}
        </div>
      </div>
    </>
  );
}
