import { Check, Pencil, Undo2, X } from "lucide-react";
import type { Schemas } from "@/api/client";
import { common } from "@/i18n";
import { IconButton } from "@/ui";
import { useChange } from "./api";
import { t } from "./strings";

interface Props extends Omit<Schemas["Decision"], "action"> {
  status: Schemas["Fact"]["status"];
  onEdit: () => void;
}

/** The decisions that are open to an entry or a fact in this status. */
export function Verdict({ status, onEdit, ...ids }: Props) {
  const change = useChange();
  const decide = (action: Schemas["Decision"]["action"]) => () =>
    change.mutate((world) => world.decide({ action, ...ids }));
  if (status === "rejected") return <IconButton small icon={Undo2} label={t.reopen} onClick={decide("reopen")} />;
  return (
    <div className="row tight">
      {status !== "canon" && (
        <IconButton small icon={Check} className="world-approve" label={t.approve} onClick={decide("approve")} />
      )}
      <IconButton small icon={Pencil} label={common.edit} onClick={onEdit} />
      <IconButton small icon={X} label={t.reject} onClick={decide("reject")} />
    </div>
  );
}
