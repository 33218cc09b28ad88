import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import { api, unwrap, type Schemas } from "@/api/client";
import { listedTitle, sceneTitle, useNovel } from "@/api/novels";
import { hasCode } from "@/api/problems";
import { links } from "@/shell";
import { Button, Checkbox, ErrorNotice, IconButton, Notice, TextField, toast, toastError, useDebounced } from "@/ui";
import { saveAll } from "./autosave";
import { noteFlagged, refreshAll } from "./cache";
import { t } from "./strings";

type Match = Schemas["TextMatch"];
type Sought = Pick<Schemas["Replacement"], "text" | "match_case" | "whole_word">;

/** An offset means something only in its version, so a tick lasts until its own scene is edited. */
const keyOf = ({ version_id, start }: Match) => `${version_id} ${start}`;

function useMatches(sought: Sought) {
  const { id: novel_id, revision } = useNovel();
  const matches = useInfiniteQuery({
    queryKey: ["manuscript", novel_id, "matches", sought],
    enabled: !!sought.text,
    gcTime: 0,
    placeholderData: keepPreviousData,
    initialPageParam: 0,
    queryFn: ({ pageParam: offset, signal }) => {
      const params = { path: { novel_id }, query: { ...sought, offset } };
      return unwrap(api.GET("/api/v1/novels/{novel_id}/matches", { params, signal }));
    },
    getNextPageParam: ({ items, total }, _, offset) => (offset + items.length < total ? offset + items.length : null),
  });
  const { data, refetch } = matches;
  const found = data?.pages[0]?.revision;
  const behind = !!sought.text && found !== undefined && found < revision;
  useEffect(() => void (behind && refetch({ cancelRefetch: false })), [behind, found, revision, refetch]);
  return matches;
}

function Place({ match }: { match: Match }) {
  const chapter = useNovel().chapters.find(({ id }) => id === match.chapter_id);
  if (!chapter) return null;
  const scene = chapter.scenes.length > 1 && sceneTitle(chapter, match.scene_id);
  return <h3 className="eyebrow truncate">{[listedTitle(chapter), scene].filter(Boolean).join(" · ")}</h3>;
}

export function Replace({ onClose }: { onClose: () => void }) {
  const { id } = useNovel();
  const [asked, setAsked] = useState({ text: "", match_case: false, whole_word: true });
  const [replacement, setReplacement] = useState("");
  const [unticked, setUnticked] = useState<string[]>([]);
  const sought = { ...asked, text: useDebounced(asked.text, 250) };
  const matches = useMatches(sought);
  const pages = (asked.text && sought.text && matches.data?.pages) || [];
  const [first] = pages;
  const items = pages.flatMap((page) => page.items);
  const skipped = items.filter((match) => unticked.includes(keyOf(match)));
  const count = (first?.total ?? 0) - skipped.length;
  const settled = sought.text === asked.text && !matches.isPlaceholderData;

  useEffect(() => void saveAll(id).catch(toastError), [id]);

  const replace = useMutation({
    meta: { inline: true },
    async mutationFn(revision: number) {
      await saveAll(id);
      const skip = skipped.map(({ scene_id, start }) => ({ scene_id, start }));
      const request = { params: { path: { novel_id: id } }, body: { ...sought, replacement, revision, skip } };
      const done = await unwrap(api.POST("/api/v1/novels/{novel_id}/replacements", request));
      toast(t.replaced(done.replaced, done.scenes));
      noteFlagged(done.flagged_fact_ids);
    },
    onSuccess: onClose,
    onSettled: () => refreshAll(id),
  });

  function ask(change: Partial<Sought>) {
    setAsked({ ...asked, ...change });
    setUnticked([]);
    replace.reset();
  }

  function toggle(key: string) {
    setUnticked(unticked.includes(key) ? unticked.filter((each) => each !== key) : [...unticked, key]);
  }

  const line = { maxLength: 200, autoComplete: "off", autoCapitalize: "none", spellCheck: false };
  return (
    <section className="ms-replace" aria-label={t.replace} onKeyDown={({ key }) => key === "Escape" && onClose()}>
      <div className="stack tight">
        <header className="row">
          <h2 className="eyebrow grow">{t.replace}</h2>
          <IconButton small icon={X} label={t.closeReplace} onClick={onClose} />
        </header>
        <TextField
          label={t.find}
          value={asked.text}
          autoFocus
          onChange={({ target }) => ask({ text: target.value })}
          {...line}
        />
        <TextField
          label={t.replaceWith}
          value={replacement}
          onChange={({ target }) => setReplacement(target.value)}
          {...line}
        />
        <div className="row wrap small">
          {(["match_case", "whole_word"] as const).map((name) => (
            <Checkbox key={name} label={t[name]} checked={asked[name]} onChange={() => ask({ [name]: !asked[name] })} />
          ))}
        </div>
        <Button
          variant="primary"
          disabled={!count || !settled}
          busy={replace.isPending}
          onClick={() => first && replace.mutate(first.revision)}
        >
          {replacement || !count ? t.replaceCount(count) : t.eraseCount(count)}
        </Button>
        <p className="small muted" role="status">
          {first ? t.matches(first.total) : t.replaceHint}
        </p>
        {skipped.length < unticked.length && <Notice tone="warn">{t.ticksReset}</Notice>}
        {hasCode(replace.error, "novel_changed") ? (
          <Notice tone="warn">{t.matchesChanged}</Notice>
        ) : (
          <ErrorNotice error={replace.error ?? matches.error} />
        )}
      </div>
      <div className="ms-hits">
        {items.map((match, index) => {
          const { scene_id: sceneId, start, end, before, text, after } = match;
          const key = keyOf(match);
          return (
            <div key={index}>
              {sceneId !== items[index - 1]?.scene_id && <Place match={match} />}
              <div className="row tight">
                <Checkbox
                  hideLabel
                  label={t.replaceThis(before + text + after)}
                  checked={!unticked.includes(key)}
                  onChange={() => toggle(key)}
                />
                <Link className="grow" to={links.scene(id, { sceneId, start, end })}>
                  <span className="serif">
                    {before}
                    <mark>{text}</mark>
                    {after}
                  </span>
                </Link>
              </div>
            </div>
          );
        })}
        {first && matches.hasNextPage && (
          <Button small variant="ghost" busy={matches.isFetchingNextPage} onClick={() => matches.fetchNextPage()}>
            {t.moreMatches}
          </Button>
        )}
      </div>
    </section>
  );
}
