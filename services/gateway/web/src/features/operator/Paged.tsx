import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { common } from "@/i18n";
import { Button, ErrorNotice, Loading } from "@/ui";

interface Props<T> {
  queryKey: unknown[];
  load: (cursor: string) => Promise<{ items: T[]; next: string | null }>;
  children: (items: T[]) => ReactNode;
}

/** A list that grows by a page at each click. */
export function Paged<T>({ queryKey, load, children }: Props<T>) {
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => load(pageParam),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  return (
    <>
      {query.data ? children(query.data.pages.flatMap((page) => page.items)) : !query.error && <Loading />}
      <ErrorNotice error={query.error} onRetry={query.refetch} />
      {query.hasNextPage && (
        <div className="row">
          <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
            {common.showMore}
          </Button>
        </div>
      )}
    </>
  );
}
