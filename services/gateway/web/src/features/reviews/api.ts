import { useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { chapterLabel, useNovel, type Chapter } from "@/api/novels";
import { refresh } from "@/api/queries";
import { links } from "@/shell";
import { confirm } from "@/ui";
import { t } from "./strings";

export type Review = Schemas["Review"];
export type Report = Schemas["ReviewReport"];
export type Finding = Schemas["ReviewFinding"];

export const REVIEWS = "/api/v1/novels/{novel_id}/reviews";
export const reviewLink = (novelId: string, reviewId = "") => links.novel(novelId, `reviews/${reviewId}`);

/** As the chapter was called in the snapshot. */
export const chapterName = (chapter: Report["chapters"][number]) =>
  chapterLabel({ ...chapter, kind: chapter.kind as Chapter["kind"] });

export function useReviews() {
  const { id } = useNovel();
  const params = { path: { novel_id: id }, query: { limit: 200 } };
  return useQuery({
    queryKey: ["reviews", id],
    queryFn: async () => (await unwrap(api.GET(REVIEWS, { params }))).items,
  });
}

export function useReview(reviewId: string) {
  const { id } = useNovel();
  const params = { path: { novel_id: id, review_id: reviewId } };
  return useQuery({
    queryKey: ["reviews", id, reviewId],
    queryFn: () => unwrap(api.GET(`${REVIEWS}/{review_id}`, { params })),
  });
}

/** Runs a change to this novel's reviews, and then reads them again. */
export function useChange() {
  const { id } = useNovel();
  return useMutation({
    mutationFn: (change: (path: { novel_id: string }) => Promise<unknown>) => change({ novel_id: id }),
    onSettled: () => refresh("reviews", id),
  });
}

export function useResume({ id, resume_price: price }: Review) {
  const change = useChange();
  return () =>
    change.mutate(async (novel) => {
      if (price && !(await confirm({ title: t.askResume, body: `${t.kept} ${t.price(price)}`, action: t.resume })))
        return;
      await unwrap(api.POST(`${REVIEWS}/{review_id}/resume`, { params: { path: { ...novel, review_id: id } } }));
    });
}
