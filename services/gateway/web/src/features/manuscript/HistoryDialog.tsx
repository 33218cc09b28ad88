import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { formatDateTime } from "@/i18n";
import { Badge, Button, Dialog, Loaded, Tabs, toast } from "@/ui";
import { saveAll, type Saver } from "./autosave";
import { noteFlagged, refreshAll } from "./cache";
import { Differences, Prose } from "./reading";
import { t } from "./strings";

const VERSIONS = "/api/v1/novels/{novel_id}/scenes/{scene_id}/versions";
const VIEWS = [
  { id: "text", label: t.text },
  { id: "changes", label: t.changesSince },
] as const;

export function HistoryDialog({ saver, onClose }: { saver: Saver; onClose: () => void }) {
  const path = { novel_id: saver.novelId, scene_id: saver.sceneId };
  const queryKey = ["manuscript", saver.novelId, "history", saver.sceneId];
  const [picked, setPicked] = useState<string>();
  const [view, setView] = useState<"text" | "changes">("text");
  const versions = useQuery({ queryKey, gcTime: 0, queryFn: () => unwrap(api.GET(VERSIONS, { params: { path } })) });
  const items = versions.data?.items ?? [];
  const chosen = items.find(({ id }) => id === picked) ?? items.find(({ official }) => !official) ?? items[0];
  const params = { path: { ...path, version_id: chosen?.id ?? "" } };
  const version = useQuery({
    queryKey: [...queryKey, chosen?.id],
    enabled: !!chosen,
    gcTime: 0,
    queryFn: () => unwrap(api.GET(`${VERSIONS}/{version_id}`, { params })),
  });
  const restore = useMutation({
    async mutationFn() {
      await saveAll(saver.novelId);
      const body = { base_version_id: items.find(({ official }) => official)?.id ?? saver.base };
      const saved = await unwrap(api.POST(`${VERSIONS}/{version_id}/restore`, { params, body }));
      toast(t.restored);
      noteFlagged(saved.flagged_fact_ids);
    },
    onSettled: () => refreshAll(saver.novelId),
  });
  const actions = (
    <Button
      variant="primary"
      disabled={!chosen || chosen.official}
      busy={restore.isPending}
      onClick={() => restore.mutate(undefined, { onSuccess: onClose })}
    >
      {t.restore}
    </Button>
  );
  return (
    <Dialog wide title={t.history} actions={actions} onClose={onClose}>
      <Loaded query={versions}>
        {() => (
          <div className="ms-history">
            <ol className="plain-list" aria-label={t.versions}>
              {items.map(({ id, created_at, origin, words, official }) => (
                <li key={id}>
                  <button type="button" aria-current={id === chosen?.id} onClick={() => setPicked(id)}>
                    <span className="row between">
                      {formatDateTime(created_at)} {official && <Badge tone="accent">{t.official}</Badge>}
                    </span>
                    <span className="small muted">
                      {t.origins[origin]} · {t.words(words)}
                    </span>
                  </button>
                </li>
              ))}
            </ol>
            <div className="stack">
              <Tabs label={t.view} tabs={VIEWS} value={view} onChange={setView} />
              <div className="ms-version" tabIndex={0}>
                <Loaded query={version}>
                  {({ paragraphs, differences }) => {
                    if (view === "text") return <Prose paragraphs={paragraphs} />;
                    return differences.length ? (
                      <Differences of={differences} />
                    ) : (
                      <p className="muted">{t.sameWords}</p>
                    );
                  }}
                </Loaded>
              </div>
            </div>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
