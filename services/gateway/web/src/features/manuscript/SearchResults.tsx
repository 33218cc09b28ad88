import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, unwrap, type Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { links, type Place } from "@/shell";
import { Loaded } from "@/ui";
import { t } from "./strings";

const LEAD = 50;
const LENGTH = 170;

/** Where the query is in a passage, or else its longest word that is there. The passage may match by meaning alone. */
function findIn(text: string, query: string) {
  const terms = [query, ...(query.match(/[\p{L}\p{N}]+/gu) ?? []).sort((a, b) => b.length - a.length)];
  const lower = text.toLowerCase();
  const term = terms.find((each) => lower.includes(each.toLowerCase())) ?? "";
  return { term, at: lower.indexOf(term.toLowerCase()) };
}

/** The query's own words if the passage has them, and otherwise all of it. */
function placeOf({ scene_id: sceneId, start, end, text }: Schemas["SearchHit"], query: string): Place {
  const { term, at } = findIn(text, query);
  if (term !== query) return { sceneId, start, end };
  const from = start + [...text.slice(0, at)].length;
  return { sceneId, start: from, end: from + [...term].length };
}

function Excerpt({ text, query }: { text: string; query: string }) {
  const { term, at } = findIn(text, query);
  const start = at > LEAD ? text.lastIndexOf(" ", at - LEAD) + 1 : 0;
  return (
    <span className="serif">
      {start > 0 && "…"}
      {text.slice(start, at)}
      <mark>{text.slice(at, at + term.length)}</mark>
      {text.slice(at + term.length, at + LENGTH)}
      {at + LENGTH < text.length && "…"}
    </span>
  );
}

export function SearchResults({ query }: { query: string }) {
  const novel_id = useNovel().id;
  const hits = useQuery({
    queryKey: ["manuscript", novel_id, "search", query],
    queryFn: ({ signal }) => {
      const params = { path: { novel_id }, query: { q: query, limit: 30 } };
      return unwrap(api.GET("/api/v1/novels/{novel_id}/search", { params, signal }));
    },
    placeholderData: keepPreviousData,
  });
  return (
    <section className="ms-hits" aria-label={t.search}>
      <Loaded query={hits}>
        {({ items }) =>
          items.length ? (
            items.map((hit) => (
              <Link key={`${hit.scene_id} ${hit.start}`} to={links.scene(novel_id, placeOf(hit, query))}>
                <span className="eyebrow truncate">{hit.label}</span>
                <Excerpt text={hit.text} query={query} />
              </Link>
            ))
          ) : (
            <p className="muted">{t.nothingFound}</p>
          )
        }
      </Loaded>
    </section>
  );
}
