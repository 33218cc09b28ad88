import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { refresh } from "@/api/queries";
import { useSession } from "@/api/session";
import { common } from "@/i18n";
import { Button, ErrorNotice, SearchField, Section, Switch, useDebounced } from "@/ui";
import { Entries, Entry } from "./parts";
import { nameOf, t } from "./strings";

export default function People() {
  const me = useSession().user.id;
  const [typed, setTyped] = useState("");
  const q = useDebounced(typed);
  const people = useInfiniteQuery({
    queryKey: ["people", q],
    queryFn: ({ pageParam: after }) => unwrap(api.GET("/api/v1/operator/users", { params: { query: { q, after } } })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  const change = useMutation({
    mutationFn: ({ user_id, operator }: { user_id: string; operator: boolean }) =>
      unwrap(api.PATCH("/api/v1/operator/users/{user_id}", { params: { path: { user_id } }, body: { operator } })),
    onSettled: () => refresh("people"),
  });
  const users = people.data?.pages.flatMap((page) => page.items);
  return (
    <Section title={t.people} lead={t.peopleLead}>
      <SearchField label={common.search} maxLength={200} value={typed} onChange={(e) => setTyped(e.target.value)} />
      <ErrorNotice error={people.error} onRetry={people.refetch} />
      {users?.length === 0 && <p className="muted">{t.nobody}</p>}
      <Entries>
        {users?.map((user) => (
          <Entry key={user.id} title={nameOf(user)} detail={user.email}>
            <Switch
              label={t.operator}
              checked={user.operator}
              disabled={user.id === me}
              onChange={({ target }) => change.mutate({ user_id: user.id, operator: target.checked })}
            />
          </Entry>
        ))}
      </Entries>
      {people.hasNextPage && <Button onClick={() => people.fetchNextPage()}>{common.showMore}</Button>}
    </Section>
  );
}
