import { Download, History, ScrollText, Trash2 } from "lucide-react";
import { useNavigate, useParams } from "react-router";
import { api, download, unwrap, type Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { queryClient, refresh } from "@/api/queries";
import { common, formatDateTime } from "@/i18n";
import { RunStatus, StatusLine, useRun } from "@/runs";
import { Button, confirm, EmptyState, IconButton, Loaded, Menu, MenuItem, Page } from "@/ui";
import { reviewLink, REVIEWS, useChange, useResume, useReview, useReviews, type Review } from "./api";
import { Letter } from "./Letter";
import { t } from "./strings";
import { useStart } from "./useStart";
import "./reviews.css";

type Summary = Schemas["ReviewSummary"];

export default function ReviewsPage() {
  const reviews = useReviews();
  const start = useStart();
  const all = reviews.data ?? [];
  const shownId = useParams().reviewId ?? all[0]?.id;
  const shown = all.find(({ id }) => id === shownId);
  const actions = all.length > 0 && (
    <>
      {all.some(({ id }) => id !== shownId) && <PastReviews all={all} shownId={shownId} />}
      {shown && <Keeping review={shown} />}
      <Button disabled={all.some(({ status }) => status === "running")} onClick={start}>
        {t.another}
      </Button>
    </>
  );
  const first = (
    <Button variant="primary" onClick={start}>
      {t.start}
    </Button>
  );
  return (
    <Page title={t.editor} lead={!shownId && t.lead} actions={actions}>
      <Loaded query={reviews}>
        {() =>
          shownId ? (
            <OneReview key={shownId} id={shownId} />
          ) : (
            <EmptyState icon={ScrollText} title={t.first} action={first}>
              {t.firstBody}
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}

function PastReviews({ all, shownId }: { all: Summary[]; shownId?: string }) {
  const novel = useNovel();
  const navigate = useNavigate();
  return (
    <Menu icon={History} trigger={t.past}>
      {all.map(({ id, created_at, status }) => (
        <MenuItem
          key={id}
          checked={id === shownId}
          hint={t.statuses[status]}
          onSelect={() => navigate(reviewLink(novel.id, id))}
        >
          {formatDateTime(created_at)}
        </MenuItem>
      ))}
    </Menu>
  );
}

function Keeping({ review }: { review: Summary }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const change = useChange();
  const save = (format: string) => download(`/api/v1/novels/${novel.id}/reviews/${review.id}/export?format=${format}`);
  const remove = () =>
    change.mutate(async (path) => {
      if (!(await confirm({ title: t.askDelete, body: t.deleteBody, action: common.delete, danger: true }))) return;
      await unwrap(api.DELETE(`${REVIEWS}/{review_id}`, { params: { path: { ...path, review_id: review.id } } }));
      queryClient.setQueryData<Summary[]>(["reviews", novel.id], (all) => all?.filter(({ id }) => id !== review.id));
      await navigate(reviewLink(novel.id), { replace: true });
    });
  return (
    <>
      {(review.status === "completed" || review.status === "incomplete") && (
        <Menu icon={Download} trigger={common.export}>
          <MenuItem onSelect={() => save("docx")}>{t.word}</MenuItem>
          <MenuItem onSelect={() => save("md")}>{t.markdown}</MenuItem>
        </Menu>
      )}
      <IconButton icon={Trash2} label={common.delete} onClick={remove} />
    </>
  );
}

function OneReview({ id }: { id: string }) {
  return (
    <Loaded query={useReview(id)}>
      {(review) => (
        <>
          <Progress review={review} />
          {review.report && <Letter review={review} report={review.report} />}
          {review.status === "completed" && review.run_id && <StatusLine runId={review.run_id} />}
        </>
      )}
    </Loaded>
  );
}

/** The review's run while it lasts, and afterwards if it was stopped or failed. */
function Progress({ review }: { review: Review }) {
  const novel = useNovel();
  const resume = useResume(review);
  const run = useRun(review.status === "completed" ? null : review.run_id, {
    onEnd: () => void refresh("reviews", novel.id),
  });
  const running = review.status === "running";
  if (review.report && !running && !run?.error) return null;
  return (
    <div className="card stack">
      {run && <RunStatus run={run} label={t.steps[run.step as keyof typeof t.steps] ?? t.steps.reading} />}
      {running && <p className="small muted">{t.goOn}</p>}
      {review.resumable && !review.report && (
        <div className="row between wrap">
          <p className="muted">{t.kept}</p>
          <Button variant="primary" onClick={resume}>
            {t.resume}
          </Button>
        </div>
      )}
    </div>
  );
}
