/** What an author is told about the model in use, with the way to change it. */

import { Link } from "react-router";
import { useModelInUse } from "@/api/model";
import { hasCode } from "@/api/problems";
import { useSession } from "@/api/session";
import { links } from "@/shell/links";
import { ErrorNotice, Notice } from "@/ui";
import { t } from "./strings";
import type { Run } from "./useRun";

export function ModelLink({ label = t.connect }: { label?: string }) {
  const { operator } = useSession();
  const model = useModelInUse();
  if (!operator) return t.askOperator;
  return model && <Link to={links.settings(model.can_connect ? "connect" : "models")}>{label}</Link>;
}

/** `provider` is the one that last answered, for when no run is under way. */
export function TrialNotice({ run, provider }: { run: Run | null; provider?: string | null }) {
  // The trial model is fetched and loaded before its first call is announced.
  const preparing = ["download", "convert", "load"].includes(run?.waiting?.reason ?? "");
  if (!preparing && (run?.calls.at(-1)?.provider ?? provider) !== "trial") return null;
  return (
    <p className="small muted">
      {t.trial} <ModelLink />
    </p>
  );
}

/** For the question that is asked before work on a whole book. */
export const SlowOnTrial = () => useModelInUse()?.kind === "trial" && <Notice>{t.slowOnTrial}</Notice>;

const NEEDS_ANOTHER_MODEL = [
  "no_model_configured",
  "bad_key",
  "unknown_model",
  "quota_exhausted",
  "provider_unreachable",
  "trial_model_not_installed",
  "trial_model_no_disk",
  "trial_model_no_memory",
];

export function RunError({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  return (
    <ErrorNotice error={error} onRetry={onRetry}>
      {hasCode(error, ...NEEDS_ANOTHER_MODEL) && <ModelLink label={t.openModels} />}
    </ErrorNotice>
  );
}
