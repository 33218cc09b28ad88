import { useQuery } from "@tanstack/react-query";
import { Coins } from "lucide-react";
import { useEffect } from "react";
import { Link } from "react-router";
import { queryClient, refresh } from "@/api/queries";
import { formatNumber } from "@/i18n";
import { links } from "@/shell";
import { creditsQuery } from "./api";
import { t } from "./strings";

export default function Balance() {
  const { data } = useQuery(creditsQuery);
  // Any feature may start paid work, and none has to know about credits.
  useEffect(
    () =>
      queryClient.getMutationCache().subscribe((event) => {
        if (event.type === "updated" && ["success", "error"].includes(event.action.type))
          void refresh("credits", "own");
      }),
    [],
  );
  if (!data) return null;
  const label = t.count(data.balance);
  return (
    <Link to={links.settings("credits")} className="button ghost small numeric" aria-label={label} title={label}>
      <Coins aria-hidden />
      {formatNumber(data.balance)}
    </Link>
  );
}
