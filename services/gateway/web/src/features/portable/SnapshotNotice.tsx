import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { Notice } from "@/ui";
import { t } from "./strings";

export default function SnapshotNotice() {
  const { data } = useQuery({
    queryKey: ["durability"],
    queryFn: () => unwrap(api.GET("/api/v1/durability")),
    refetchInterval: ({ state }) => (state.data?.state === "off" ? false : 5_000),
  });
  if (data?.state !== "failing") return null;
  return (
    <Notice tone="warn">
      {data.code === "snapshot_diverged" ? t.diverged : t.notConfirmed}
      <details className="small">
        <summary>{t.details}</summary>
        {data.detail}
      </details>
    </Notice>
  );
}
