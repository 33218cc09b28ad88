import { ScanText } from "lucide-react";
import type { Slots } from "@/shell/feature";
import { confirm, IconButton, toast } from "@/ui";
import { useChange } from "./api";
import { t } from "./strings";

export default function ReadConversation({ conversationId }: Slots["chat.conversation"]) {
  const change = useChange();
  const read = () =>
    change.mutate(async (world) => {
      const body = <p>{`${t.readConversationBody} ${t.youDecide}`}</p>;
      if (!(await confirm({ title: t.readConversation, body, action: t.start }))) return;
      await world.extract({ conversation_id: conversationId });
      toast(t.conversationStarted);
    });
  return <IconButton icon={ScanText} label={t.readConversation} onClick={read} />;
}
