import { useMutation } from "@tanstack/react-query";
import { Check, ChevronLeft, ChevronRight, X } from "lucide-react";
import { Fragment, useEffect, useEffectEvent, useMemo, useState } from "react";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { refresh } from "@/api/queries";
import { Button, confirm, IconButton, Menu, MenuItem, Notice, toast } from "@/ui";
import { refreshAll } from "../manuscript/cache";
import { RESULT, type Result } from "./api";
import { layOut, textOf } from "./blocks";
import { Passage } from "./Diff";
import { t } from "./strings";
import { useChoices } from "./useChoices";

type View = keyof typeof t.views;

function useDeciding(result: Result) {
  const novel = useNovel();
  const params = { path: { novel_id: novel.id, result_id: result.id } };
  // The page has said that the text was edited. An edit that it has not shown gets a refusal.
  const only_fitting = result.parts.some(({ state }) => state !== "current");
  return useMutation({
    async mutationFn(changes: number[]) {
      if (!changes.length) return void (await unwrap(api.POST(`${RESULT}/reject`, { params })));
      const outcome = await unwrap(api.POST(`${RESULT}/accept`, { params, body: { changes, only_fitting } }));
      const [skipped, flagged] = [outcome.skipped.length, outcome.flagged_fact_ids.length];
      const done = result.operation === "draft" ? t.chapterAdded : t.applied(outcome.applied.length);
      toast([done, skipped && t.skipped(skipped), flagged && t.flagged(flagged)].filter(Boolean).join(" "));
    },
    onSuccess: () => refreshAll(novel.id),
    onSettled: (_, error) => error && refresh("editorial", novel.id),
  });
}

export function Proposal({ result }: { result: Result }) {
  const isDraft = result.operation === "draft";
  const scenes = useMemo(() => layOut(result.parts), [result.parts]);
  const [view, setView] = useState<View>(isDraft ? "proposal" : "changes");
  const { verdicts, having, choose, clear } = useChoices(result);
  const [current, setCurrent] = useState(() => Math.max(0, verdicts.indexOf("open")));
  const decide = useDeciding(result);
  const isOpen = result.status === "proposed" && result.changes > 0;
  const stepping = isOpen && !isDraft;
  const [open, accepted] = [having("open"), having("accepted")];
  const untouched = !accepted.length && !verdicts.includes("rejected");

  function go(number: number) {
    setView("changes");
    setCurrent(number);
    const change = document.getElementById(`change-${number}`);
    const { top = 0, bottom = 0 } = change?.getBoundingClientRect() ?? {};
    if (top < 120 || bottom > innerHeight - 220)
      change?.scrollIntoView({ block: bottom - top > 400 ? "start" : "center" });
  }
  const step = (by: number) => go((current + by + result.changes) % result.changes);
  function judge(verdict: "accepted" | "rejected") {
    choose([current], verdict);
    go(open.find((number) => number > current) ?? open.find((number) => number !== current) ?? current);
  }
  function applyLabel() {
    if (untouched) return result.unfit.length ? t.apply(open.length) : t.acceptAll;
    return accepted.length || open.length ? t.apply(accepted.length) : t.rejectAll;
  }
  async function apply() {
    if (decide.isPending) return;
    if (untouched) return open.length > 0 && decide.mutate(open);
    const action = accepted.length ? t.apply(accepted.length) : t.rejectAll;
    if (!open.length || (await confirm({ title: `${action}?`, body: t.undecided(open.length), action })))
      decide.mutate(accepted);
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.altKey || (event.target as Element).closest("input, textarea, select, dialog, [popover]")) return;
    const plain: Record<string, () => unknown> = {
      arrowright: () => step(1),
      arrowleft: () => step(-1),
      j: () => step(1),
      k: () => step(-1),
      a: () => judge("accepted"),
      r: () => judge("rejected"),
      u: () => choose([current], undefined),
    };
    const act = event.ctrlKey || event.metaKey ? event.key === "Enter" && apply : plain[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    void act();
  });
  useEffect(() => {
    if (!stepping) return;
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [stepping]);

  if (!result.changes) return !result.notices.includes("left_unchecked") && <Notice tone="good">{t.noChanges}</Notice>;
  const change = result.parts.flatMap(({ segments }) => segments.filter((each) => each.new))[current];
  const verdict = verdicts[current] ?? "open";
  return (
    <>
      {!isDraft && (
        <div className="ed-views" role="group" aria-label={t.view}>
          {Object.entries(t.views).map(([key, name]) => (
            <button key={key} type="button" aria-pressed={view === key} onClick={() => setView(key as View)}>
              {name}
            </button>
          ))}
        </div>
      )}
      <div className={`ed-diff prose book ${view}`} dir="auto">
        {scenes.map((groups, index) => (
          <Fragment key={index}>
            {index > 0 && <div className="ed-scene-break">* * *</div>}
            {groups.map((group, at) => (
              <Passage
                key={at}
                group={group}
                whole={view !== "changes" && result.target !== "selection"}
                verdictOf={(number) => verdicts[number] ?? "open"}
                current={stepping ? current : null}
                onPick={setCurrent}
              />
            ))}
          </Fragment>
        ))}
      </div>
      {isOpen && (
        <footer className="ed-bar">
          {stepping && (
            <div className="row ed-stepper">
              <IconButton small icon={ChevronLeft} label={t.previous} onClick={() => step(-1)} />
              <span className="small numeric" role="status">
                {t.position(current + 1, result.changes)}
                <span className="sr-only">
                  , {t.verdicts[verdict]}:{" "}
                  {change && `${textOf(change.old)} → ${textOf(change.new ?? [])}`.slice(0, 400)}
                </span>
              </span>
              <IconButton small icon={ChevronRight} label={t.next} onClick={() => step(1)} />
              <Button
                small
                icon={X}
                disabled={verdict === "unfit"}
                aria-pressed={verdict === "rejected"}
                onClick={() => judge("rejected")}
              >
                {t.reject}
              </Button>
              <Button
                small
                icon={Check}
                disabled={verdict === "unfit"}
                aria-pressed={verdict === "accepted"}
                onClick={() => judge("accepted")}
              >
                {t.accept}
              </Button>
            </div>
          )}
          <div className="row end grow">
            {isDraft ? (
              <Button small onClick={() => decide.mutate([])}>
                {t.reject}
              </Button>
            ) : (
              <Menu small>
                <MenuItem disabled={!open.length} onSelect={() => choose(open, "accepted")}>
                  {t.acceptRest}
                </MenuItem>
                <MenuItem disabled={untouched} onSelect={clear}>
                  {t.startOver}
                </MenuItem>
                <MenuItem danger onSelect={() => decide.mutate([])}>
                  {t.rejectAll}
                </MenuItem>
              </Menu>
            )}
            <Button
              small
              variant="primary"
              busy={decide.isPending}
              disabled={!accepted.length && (untouched ? !open.length : open.length > 0)}
              onClick={apply}
            >
              {isDraft ? t.addChapter : applyLabel()}
            </Button>
          </div>
          {stepping && (
            <p className="ed-keys desktop-only muted">
              <kbd>←</kbd>
              <kbd>→</kbd> {t.keys.move} <kbd>A</kbd> {t.accept.toLowerCase()} <kbd>R</kbd> {t.reject.toLowerCase()}{" "}
              <kbd>U</kbd> {t.keys.undo} <kbd>Ctrl ↵</kbd> {t.keys.apply}
            </p>
          )}
        </footer>
      )}
    </>
  );
}
