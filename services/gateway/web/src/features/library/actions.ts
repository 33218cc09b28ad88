import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { api, download, unwrap } from "@/api/client";
import { queryClient, refresh } from "@/api/queries";
import { common } from "@/i18n";
import { links } from "@/shell";
import { confirm } from "@/ui";
import { t } from "./strings";

export const exports = (novelId: string) =>
  Object.entries(t.formats).map(([format, name]) => ({
    label: t.exportAs(name),
    start: () => download(`/api/v1/novels/${novelId}/export?format=${format}`),
  }));

export function useDeleteNovel({ id, title }: { id: string; title: string }) {
  const navigate = useNavigate();
  return useMutation({
    async mutationFn() {
      if (!(await confirm({ title: t.deleteAsk(title), body: t.deleteWarning, action: common.delete, danger: true })))
        return;
      await unwrap(api.DELETE("/api/v1/novels/{novel_id}", { params: { path: { novel_id: id } } }));
      await navigate(links.library, { state: "deleted", flushSync: true });
      queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[1] === id });
      await Promise.all([refresh("novels"), refresh("session")]);
    },
  });
}
