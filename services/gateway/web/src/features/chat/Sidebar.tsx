import { Glasses, SquarePen, X } from "lucide-react";
import { useState } from "react";
import { Link, NavLink } from "react-router";
import { useNovel } from "@/api/novels";
import { common, toDate } from "@/i18n";
import { links } from "@/shell";
import { Button, ErrorNotice, IconButton, SearchField, useDebounced } from "@/ui";
import { NEW, useConversations, type Conversation } from "./api";
import { t } from "./strings";

const DAY_MS = 86_400_000;

function periodOf({ updated_at }: Conversation): string {
  const before = new Date().setHours(0, 0, 0, 0) - toDate(updated_at).getTime();
  return before <= 0 ? t.periods.today : before <= 7 * DAY_MS ? t.periods.week : t.periods.older;
}

/** On a narrow screen it is a drawer, which `onClose` puts away. */
export function Sidebar({ onClose }: { onClose: () => void }) {
  const novel = useNovel();
  const [search, setSearch] = useState("");
  const q = useDebounced(search.trim());
  const list = useConversations(novel.id, q);
  const items = list.data ?? [];
  return (
    <nav
      className="chat-sidebar"
      aria-label={t.conversations}
      onKeyDown={(event) => event.key === "Escape" && onClose()}
    >
      <div className="row">
        <Link className="button" to={links.chat(novel.id, NEW)} onClick={onClose}>
          <SquarePen aria-hidden />
          {t.newChat}
        </Link>
        <IconButton className="chat-drawer-only" icon={X} label={common.close} onClick={onClose} />
      </div>
      <SearchField
        label={t.searchChats}
        maxLength={200}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <div className="chat-list">
        <ErrorNotice error={list.error} onRetry={list.refetch} />
        {list.isSuccess && !items.length && <p className="small muted">{q ? t.noMatches : t.noChats}</p>}
        {Object.values(t.periods).map((period) => {
          const group = items.filter((item) => periodOf(item) === period);
          return (
            group.length > 0 && (
              <section key={period}>
                <h2 className="eyebrow">{period}</h2>
                {group.map(({ id, title, as_of_chapter_id }) => (
                  <NavLink key={id} to={links.chat(novel.id, id)} title={title} className="row" onClick={onClose}>
                    <span className="grow truncate">{title}</span>
                    {as_of_chapter_id && <Glasses aria-label={t.firstReader} />}
                  </NavLink>
                ))}
              </section>
            )
          );
        })}
        {list.hasNextPage && (
          <Button small variant="ghost" busy={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
            {common.showMore}
          </Button>
        )}
      </div>
    </nav>
  );
}
