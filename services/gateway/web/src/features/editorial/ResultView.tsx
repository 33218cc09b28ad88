import { useMutation } from "@tanstack/react-query";
import { BookOpenText, Copy, Download, Trash2 } from "lucide-react";
import { useNavigate } from "react-router";
import { api, download, unwrap } from "@/api/client";
import { chapterOfScene, useNovel } from "@/api/novels";
import { refresh } from "@/api/queries";
import { common, formatDateTime, formatNumber } from "@/i18n";
import { roleName, StatusLine } from "@/runs";
import { links } from "@/shell";
import { ModelText, toUtf16, type TextMark } from "@/text";
import { Badge, confirm, copyText, IconButton, Loaded, Notice } from "@/ui";
import { opinionMarks } from "../chat/citations";
import { placeOf, RESULT, to, useResult, type Result } from "./api";
import { proposedText } from "./blocks";
import { Proposal } from "./Proposal";
import { t } from "./strings";

export function ResultView({ resultId }: { resultId: string }) {
  const query = useResult(useNovel().id, resultId);
  return (
    <Loaded query={query}>
      {(result) => (
        <article className="ed-sheet stack">
          <Heading result={result} />
          {result.instruction && <blockquote className="ed-quote ed-clamp small">{result.instruction}</blockquote>}
          <Notices result={result} />
          {isText(result) ? <Report result={result} /> : <Proposal result={result} />}
        </article>
      )}
    </Loaded>
  );
}

const isText = ({ status }: Result) => status === "completed" || status === "stopped";

function Heading({ result }: { result: Result }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE(RESULT, { params: { path: { novel_id: novel.id, result_id: result.id } } })),
    async onSuccess() {
      await navigate(to.list(novel.id));
      void refresh("editorial", novel.id, "results");
    },
  });
  const added = result.status === "accepted" ? novel.chapters.find(({ id }) => id === result.chapter_id) : undefined;
  const sceneId = result.scene_id ?? added?.scenes[0]?.id ?? "";
  const { words_before: before, words_after: after } = result;
  const compared = !isText(result) && result.operation !== "draft";
  const facts = [
    compared && t.changes(result.changes),
    compared && before && before !== after
      ? `${formatNumber(before)} → ${t.words(after)}`
      : (after || before) && t.words(after || before),
    formatDateTime(result.created_at),
  ];
  const askToRemove = async () =>
    (await confirm({ title: t.deleteTitle, body: t.deleteBody, action: common.delete, danger: true })) &&
    remove.mutate();
  return (
    <header className="stack tight">
      <div className="row">
        <span className="eyebrow grow">{t.names[result.operation]}</span>
        {chapterOfScene(novel, sceneId) && (
          <IconButton
            icon={BookOpenText}
            label={t.openScene}
            onClick={() => navigate(links.scene(novel.id, { sceneId }))}
          />
        )}
        <IconButton
          icon={Copy}
          label={common.copy}
          onClick={() => copyText(result.text || proposedText(result.parts))}
        />
        {!isText(result) && (
          <IconButton
            icon={Download}
            label={t.exportWord}
            onClick={() => download(`/api/v1/novels/${novel.id}/editorial/results/${result.id}/export`)}
          />
        )}
        <IconButton icon={Trash2} label={common.delete} onClick={askToRemove} />
      </div>
      <h1>{placeOf(novel, result)}</h1>
      <p className="small muted">{facts.filter(Boolean).join(" · ")}</p>
      {result.run_id && <StatusLine runId={result.run_id} />}
    </header>
  );
}

function Notices({ result }: { result: Result }) {
  const edited = result.parts.some(({ state }) => state !== "current");
  const grave = result.notices.filter((code) => code === "left_unchecked" || code === "much_shorter");
  const slight = result.notices.filter(
    (code) => !(grave as string[]).includes(code) && !(code === "in_pieces" && result.operation === "proofread"),
  );
  return (
    <>
      {result.status === "stopped" && <Notice tone="warn">{t.stopped}</Notice>}
      {result.status === "accepted" && (
        <Notice tone="good">
          {result.operation === "draft" ? t.chapterAdded : `${t.applied(result.applied.length)} ${t.inHistory}`}
        </Notice>
      )}
      {edited && result.status === "proposed" && result.changes > 0 && (
        <Notice tone="warn">{t.edited(result.unfit.length)}</Notice>
      )}
      {edited && result.status === "completed" && <Notice>{t.reportOutdated}</Notice>}
      {grave.map((code) => (
        <Notice key={code} tone="warn">
          {t.notices[code]}
        </Notice>
      ))}
      {slight.length > 0 && <p className="small muted">{slight.map((code) => t.notices[code]).join(" ")}</p>}
    </>
  );
}

function Report({ result }: { result: Result }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const marks = result.citations.map(({ answer_start, answer_end, place }): TextMark => {
    const href = place && links.scene(novel.id, { ...place, sceneId: place.scene_id });
    const end = toUtf16(result.text, answer_end);
    return {
      start: toUtf16(result.text, answer_start),
      // The warning goes after the closing quotation mark.
      end: !href && /["”»’']/.test(result.text.charAt(end)) ? end + 1 : end,
      render: (piece, last) =>
        href ? (
          <a
            className="ed-cited"
            href={href}
            title={t.openScene}
            onClick={(event) => (event.preventDefault(), navigate(href))}
          >
            {piece}
          </a>
        ) : (
          <span className="ed-invented">
            {piece} {last && <Badge tone="warn">{t.notInText}</Badge>}
          </span>
        ),
    };
  });
  return (
    <>
      <ModelText text={result.text} marks={marks} />
      {result.contributions.length > 0 && <h2 className="eyebrow">{t.specialists}</h2>}
      {result.contributions.map(({ specialist, name, task, status, text }) => (
        <details key={specialist} className="card ed-opinion">
          <summary>
            <strong>{roleName(specialist, name)}</strong>{" "}
            {status === "unavailable" && <Badge tone="warn">{t.unavailable}</Badge>}
            <span className="small muted"> {task}</span>
          </summary>
          <ModelText text={text} marks={opinionMarks(text)} />
        </details>
      ))}
    </>
  );
}
