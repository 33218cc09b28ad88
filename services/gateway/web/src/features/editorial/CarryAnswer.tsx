import { useMutation } from "@tanstack/react-query";
import { FileDiff, FilePlus, PenLine } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { common } from "@/i18n";
import type { Slots } from "@/shell/feature";
import { Button, Dialog, ErrorNotice, Menu, MenuItem, Select } from "@/ui";
import { withoutMarkers } from "../chat/citations";
import { EDITORIAL, sceneName, to } from "./api";
import { ChapterSelect } from "./fields";
import { StartDialog } from "./StartDialog";
import { t } from "./strings";

/** Carries the selected part of an answer, or else all of it. */
export default function CarryAnswer({ messageId, text, selection }: Slots["chat.answer"]) {
  const [selected, setSelected] = useState("");
  const [use, setUse] = useState<"brief" | "proposal" | null>(null);
  const shown = selected || withoutMarkers(text);
  const close = () => setUse(null);
  return (
    <>
      <Menu
        small
        icon={PenLine}
        label={t.carry}
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => setSelected(selection().trim())}
      >
        <MenuItem icon={FileDiff} onSelect={() => setUse("proposal")}>
          {t.asProposal}
        </MenuItem>
        <MenuItem icon={FilePlus} onSelect={() => setUse("brief")}>
          {t.asBrief}
        </MenuItem>
      </Menu>
      {use === "brief" && <StartDialog operation="draft" brief={shown} onClose={close} />}
      {use === "proposal" && <PlaceDialog {...{ messageId, selected, shown }} onClose={close} />}
    </>
  );
}

function PlaceDialog(props: { messageId: string; selected: string; shown: string; onClose: () => void }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const [chapterId, setChapter] = useState(
    (novel.chapters.find(({ number }) => number) ?? novel.chapters[0])?.id ?? "",
  );
  const carry = useMutation({
    mutationFn: (form: FormData) =>
      unwrap(
        api.POST(`${EDITORIAL}/answers`, {
          params: { path: { novel_id: novel.id } },
          body: {
            message_id: props.messageId,
            text: props.selected,
            scene_id: form.get("scene") as string,
            placement: form.get("placement") as "append" | "replace",
          },
        }),
      ),
    meta: { inline: true },
    onSuccess: ({ result_id }) => navigate(to.result(novel.id, result_id)),
  });
  const actions = (
    <>
      <Button onClick={props.onClose}>{common.cancel}</Button>
      <Button type="submit" variant="primary" busy={carry.isPending}>
        {t.propose}
      </Button>
    </>
  );
  return (
    <Dialog title={t.asProposal} onClose={props.onClose} onSubmit={carry.mutate} actions={actions}>
      <blockquote className="ed-quote ed-clamp serif">{props.shown}</blockquote>
      <div className="ed-fields">
        <ChapterSelect label={t.chapter} value={chapterId} onChange={setChapter} />
        <Select label={t.targets.scene} name="scene" key={chapterId}>
          {novel.chapters
            .find(({ id }) => id === chapterId)
            ?.scenes.map(({ id }) => (
              <option key={id} value={id}>
                {sceneName(novel, id)}
              </option>
            ))}
        </Select>
      </div>
      <Select label={t.placement} name="placement">
        <option value="append">{t.append}</option>
        <option value="replace">{t.replace}</option>
      </Select>
      <ErrorNotice error={carry.error} />
    </Dialog>
  );
}
