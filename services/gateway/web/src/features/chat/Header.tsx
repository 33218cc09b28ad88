import { useMutation } from "@tanstack/react-query";
import { Download, Glasses, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { api, download, unwrap } from "@/api/client";
import { chapterLabel, useNovel } from "@/api/novels";
import { queryClient, refresh } from "@/api/queries";
import { common } from "@/i18n";
import { links, Slot } from "@/shell";
import { Badge, confirm, Menu, MenuItem, promptText, useTitle } from "@/ui";
import { CONVERSATION, conversationQuery, pathOf, type Conversation } from "./api";
import { t } from "./strings";

function Actions({ conversation: { id, novel_id: novelId, title } }: { conversation: Conversation }) {
  const navigate = useNavigate();
  const params = { path: pathOf(novelId, id) };
  const { queryKey } = conversationQuery(novelId, id);
  const rename = useMutation({
    async mutationFn() {
      const next = await promptText({ title: common.rename, label: t.title, value: title });
      if (!next) return;
      queryClient.setQueryData(queryKey, await unwrap(api.PATCH(CONVERSATION, { params, body: { title: next } })));
      await refresh("conversations", novelId);
    },
  });
  const remove = useMutation({
    async mutationFn() {
      if (!(await confirm({ title: t.deleteAsk(title), body: t.deleteWarning, action: common.delete, danger: true })))
        return;
      await unwrap(api.DELETE(CONVERSATION, { params }));
      await refresh("conversations", novelId);
      await navigate(links.chat(novelId), { replace: true, flushSync: true });
      queryClient.removeQueries({ queryKey });
    },
  });
  return (
    <Menu small label={t.actions}>
      <MenuItem icon={Pencil} onSelect={rename.mutate}>
        {common.rename}
      </MenuItem>
      {Object.entries(t.exports).map(([format, label]) => (
        <MenuItem
          key={format}
          icon={Download}
          onSelect={() => download(`/api/v1/novels/${novelId}/conversations/${id}/export?format=${format}`)}
        >
          {label}
        </MenuItem>
      ))}
      <hr />
      <MenuItem icon={Trash2} danger onSelect={remove.mutate}>
        {common.delete}
      </MenuItem>
    </Menu>
  );
}

interface Props {
  conversation?: Conversation;
  asOf: string | null;
  before: ReactNode;
  after: ReactNode;
}

export function Header({ conversation, asOf, before, after }: Props) {
  const novel = useNovel();
  const chapter = novel.chapters.find(({ id }) => id === asOf);
  useTitle(conversation?.title ?? novel.title);
  return (
    <header className="chat-bar">
      {before}
      <h1 className="truncate">{conversation?.title ?? t.newChat}</h1>
      {asOf && (
        <Badge tone="info" title={t.firstReaderHint}>
          <Glasses aria-hidden />
          <span className="desktop-only">{t.firstReader}:</span>
          {chapter ? <span className="truncate">{chapterLabel(chapter)}</span> : t.chapterGone}
        </Badge>
      )}
      <span className="grow" />
      {conversation && <Slot name="chat.conversation" novelId={novel.id} conversationId={conversation.id} />}
      {conversation && <Actions conversation={conversation} />}
      {after}
    </header>
  );
}
