import { ScanText } from "lucide-react";
import type { Slots } from "@/shell/feature";
import { IconButton, toast } from "@/ui";
import { useChange } from "./api";
import { askToRead } from "./askToRead";
import { t } from "./strings";

export default function ReadConversation({ conversationId }: Slots["chat.conversation"]) {
  const change = useChange();
  const read = () =>
    change.mutate(async (world) => {
      if (await askToRead(world, conversationId)) toast(t.conversationStarted);
    });
  return <IconButton icon={ScanText} label={t.readConversation} onClick={read} />;
}
