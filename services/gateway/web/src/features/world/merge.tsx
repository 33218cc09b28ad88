import { confirm } from "@/ui";
import type { Changes, EntityName } from "./api";
import { t } from "./strings";

/** Merging cannot be undone, so it asks first. Returns whether it was done. */
export async function mergeEntity(world: Changes, entity: EntityName, into: EntityName) {
  const body = <p>{t.mergeBody(entity.name, into.name)}</p>;
  const agreed = await confirm({ title: t.mergeInto, body, action: t.merge });
  if (agreed) await world.mergeEntity(entity.id, into.id);
  return agreed;
}
