import { SlowOnTrial } from "@/runs";
import { confirm, toast } from "@/ui";
import type { Changes } from "./api";
import { t } from "./strings";

/** Says what an extraction would read and cost, and starts it if the author agrees. Gives the run's id. */
export async function askToRead(world: Changes, conversation_id?: string) {
  const { scenes, words, summaries, price } = await world.unread(conversation_id);
  if (!words && !summaries) return void toast(t.upToDate);
  const inManuscript = scenes ? t.readBody(scenes, words) : t.summariseBody(summaries);
  const told = [conversation_id ? t.readConversationBody : inManuscript, t.youDecide, price && t.price(price)];
  const title = conversation_id ? t.readConversation : t.read;
  const body = (
    <>
      <p>{told.filter(Boolean).join(" ")}</p>
      {!conversation_id && <SlowOnTrial />}
    </>
  );
  if (!(await confirm({ title, body, action: t.start }))) return;
  return (await world.extract({ conversation_id })).run_id;
}
