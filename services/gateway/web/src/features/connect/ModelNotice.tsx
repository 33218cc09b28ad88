import { useModelInUse } from "@/api/model";
import { ModelLink } from "@/runs";
import { Notice } from "@/ui";
import { t } from "./strings";

export default function ModelNotice() {
  const model = useModelInUse();
  if (!model || model.kind === "configured") return null;
  return (
    <Notice>
      {model.kind === "trial" ? t.trial : t.noModel} <ModelLink />
    </Notice>
  );
}
