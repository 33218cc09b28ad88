import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useId, useState, type KeyboardEvent } from "react";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { t } from "./strings";

// An @ that starts a word, and up to two words after it. An e-mail address does not match.
const MENTION = /(?<![\p{L}\p{N}])@((?:[^\s@]{1,30}(?: [^\s@]{0,30})?)?)$/u;

/** Completes `@na` before the caret with a name from the World. `replace` puts the name in place of that stretch. */
export function useMentions(text: string, caret: number, replace: (start: number, end: number, name: string) => void) {
  const novel = useNovel();
  const id = useId();
  const [moved, setMoved] = useState({ q: "", at: 0 });
  const [dismissed, setDismissed] = useState<string | null>(null);
  const match = MENTION.exec(text.slice(0, caret));
  const q = match?.[1] ?? "";
  const found = useQuery({
    queryKey: ["world", novel.id, "mentions", q],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/novels/{novel_id}/entities", {
          params: { path: { novel_id: novel.id }, query: { q, limit: 8 } },
        }),
      ),
    enabled: !!match,
    placeholderData: keepPreviousData,
  });
  const options = match && dismissed !== text ? (found.data?.items ?? []) : [];
  const at = moved.q === q ? Math.min(moved.at, options.length - 1) : 0;
  const choose = (name: string) => match && replace(match.index, caret, `${name} `);

  /** True if the list took the key. */
  function onKey(event: KeyboardEvent): boolean {
    const option = options[at];
    if (!option) return false;
    const by = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (by !== undefined) setMoved({ q, at: (at + by) % options.length });
    else if (event.key === "Escape") setDismissed(text);
    else if (event.key !== "Enter" && event.key !== "Tab") return false;
    // A list still showing the previous letter's matches would complete the wrong name.
    else if (!found.isPlaceholderData) choose(option.name);
    event.preventDefault();
    return true;
  }

  const list = options.length > 0 && (
    <ul
      id={id}
      role="listbox"
      aria-label={t.mentions}
      aria-busy={found.isPlaceholderData}
      className="popover plain-list chat-mentions"
      onPointerDown={(event) => event.preventDefault()}
    >
      {options.map(({ id: key, name, aliases }, index) => (
        <li
          key={key}
          id={`${id}-${index}`}
          role="option"
          aria-selected={index === at}
          className="menu-item"
          onClick={() => choose(name)}
        >
          <span className="serif">{name}</span>
          <span className="grow truncate small muted">{aliases.join(", ")}</span>
        </li>
      ))}
    </ul>
  );
  return { list, onKey, aria: list ? { "aria-controls": id, "aria-activedescendant": `${id}-${at}` } : {} };
}
