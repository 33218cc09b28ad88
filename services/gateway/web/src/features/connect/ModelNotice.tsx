import { Link } from "react-router";
import { useSession } from "@/api/session";
import { links } from "@/shell";
import { Notice } from "@/ui";
import { useModelInUse } from "../operator/api";
import { t } from "./strings";

export default function ModelNotice() {
  const { operator } = useSession();
  const model = useModelInUse();
  if (!model || model.kind === "configured") return null;
  return (
    <Notice>
      {model.kind === "trial" ? t.trial : t.noModel}{" "}
      {operator ? (
        <Link to={links.settings(model.can_connect ? "connect" : "models")}>{t.connect}</Link>
      ) : (
        t.askOperator
      )}
    </Notice>
  );
}
