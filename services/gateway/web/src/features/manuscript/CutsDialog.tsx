import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { refresh } from "@/api/queries";
import { common, formatDate } from "@/i18n";
import { Button, confirm, Dialog, ErrorNotice, Loading } from "@/ui";
import { Prose } from "./reading";
import { t } from "./strings";
import type { Structure } from "./structure";

const CUTS = "/api/v1/novels/{novel_id}/cuts";

function Cut({ cut, onPutBack }: { cut: Schemas["Cut"]; onPutBack: () => void }) {
  const params = { path: { novel_id: useNovel().id, cut_id: cut.id } };
  const [reading, setReading] = useState(false);
  const text = useQuery({
    queryKey: ["cut", cut.id],
    enabled: reading,
    queryFn: () => unwrap(api.GET(`${CUTS}/{cut_id}`, { params })),
  });
  const erase = useMutation({
    async mutationFn() {
      if (!(await confirm({ title: t.eraseAsk, action: t.erase, danger: true }))) return;
      await unwrap(api.DELETE(`${CUTS}/{cut_id}`, { params }));
      await refresh("manuscript", params.path.novel_id, "cuts");
    },
  });
  return (
    <li className="stack tight">
      <div className="row wrap">
        <span className="grow small muted">
          {[cut.chapter_title, cut.title, t.words(cut.words), formatDate(cut.created_at)].filter(Boolean).join(" · ")}
        </span>
        <Button small variant="ghost" aria-expanded={reading} onClick={() => setReading(!reading)}>
          {t.read}
        </Button>
        <Button small variant="ghost" busy={erase.isPending} onClick={() => erase.mutate()}>
          {t.erase}
        </Button>
        <Button small onClick={onPutBack}>
          {t.putBack}
        </Button>
      </div>
      {reading && text.data ? <Prose paragraphs={text.data.paragraphs} /> : <p className="serif">{cut.opening}</p>}
      <ErrorNotice error={text.error} />
    </li>
  );
}

export function CutsDialog({ structure, onClose }: { structure: Structure; onClose: () => void }) {
  const novel_id = useNovel().id;
  const cuts = useInfiniteQuery({
    queryKey: ["manuscript", novel_id, "cuts"],
    initialPageParam: "",
    queryFn: ({ pageParam }) => unwrap(api.GET(CUTS, { params: { path: { novel_id }, query: { cursor: pageParam } } })),
    getNextPageParam: (page) => page.next,
  });
  const items = cuts.data?.pages.flatMap((page) => page.items);
  function putBack(id: string) {
    onClose();
    structure.putBack(id);
  }
  return (
    <Dialog wide title={t.cuts} onClose={onClose}>
      <p className="muted">{t.noCuts}</p>
      <ErrorNotice error={cuts.error} onRetry={cuts.refetch} />
      {cuts.isPending && <Loading />}
      <ul className="ms-list plain-list">
        {items?.map((cut) => (
          <Cut key={cut.id} cut={cut} onPutBack={() => putBack(cut.id)} />
        ))}
      </ul>
      {cuts.hasNextPage && <Button onClick={() => cuts.fetchNextPage()}>{common.showMore}</Button>}
    </Dialog>
  );
}
