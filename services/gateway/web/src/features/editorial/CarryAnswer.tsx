import { useMutation } from "@tanstack/react-query";
import { FileDiff, FilePlus, PenLine } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { chapterOptions, useNovel } from "@/api/novels";
import type { Slots } from "@/shell/feature";
import { FormDialog, Menu, MenuItem, Select } from "@/ui";
import { withoutMarkers } from "../chat/citations";
import { EDITORIAL, sceneOptions, to } from "./api";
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
  return (
    <FormDialog
      title={t.asProposal}
      action={t.propose}
      onClose={props.onClose}
      onSubmit={carry.mutate}
      busy={carry.isPending}
      error={carry.error}
    >
      <blockquote className="ed-quote ed-clamp serif">{props.shown}</blockquote>
      <div className="ed-fields">
        <Select
          label={t.chapter}
          options={chapterOptions(novel)}
          value={chapterId}
          onChange={({ target }) => setChapter(target.value)}
        />
        <Select label={t.targets.scene} name="scene" key={chapterId} options={sceneOptions(novel, chapterId)} />
      </div>
      <Select label={t.placement} name="placement">
        <option value="append">{t.append}</option>
        <option value="replace">{t.replace}</option>
      </Select>
    </FormDialog>
  );
}
