import { ArrowLeft, PenLine, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, NavLink, useParams } from "react-router";
import { useNovel } from "@/api/novels";
import { formatDateTime } from "@/i18n";
import { Badge, Button, cx, EmptyState, ErrorNotice, Spinner, useTitle } from "@/ui";
import { placeOf, to, useResults, useRunsInProgress, type Summary } from "./api";
import { ResultView } from "./ResultView";
import { Running } from "./Running";
import { StartDialog } from "./StartDialog";
import { t } from "./strings";

export default function AssistantPage() {
  const novel = useNovel();
  const { section, id } = useParams();
  const [starting, setStarting] = useState(false);
  const results = useResults(novel.id);
  const running = useRunsInProgress(novel.id).data?.items ?? [];
  const { refetch } = results;
  useEffect(() => void refetch({ cancelRefetch: false }), [running.length, refetch]);
  useTitle(t.title);
  const items = results.data?.pages.flatMap((page) => page.items) ?? [];
  return (
    <div className={cx("ed-panes", (id || (results.data && !items.length && !running.length)) && "reading")}>
      <nav className="ed-list" aria-label={t.results}>
        <Button icon={Plus} onClick={() => setStarting(true)}>
          {t.newWork}
        </Button>
        {running.map((run) => (
          <NavLink key={run.id} to={to.run(novel.id, run.id)}>
            <span className="row">
              <Spinner /> {t.working}
            </span>
          </NavLink>
        ))}
        {items.map((result) => (
          <Entry key={result.id} result={result} />
        ))}
        <ErrorNotice error={results.error} onRetry={refetch} />
        {results.hasNextPage && (
          <Button small variant="ghost" busy={results.isFetchingNextPage} onClick={() => results.fetchNextPage()}>
            {t.older}
          </Button>
        )}
      </nav>
      <div className="ed-main" key={id}>
        {id ? (
          <>
            <Link className="ed-back phone-only small" to={to.list(novel.id)}>
              <ArrowLeft aria-hidden /> {t.results}
            </Link>
            {section === "runs" ? <Running runId={id} /> : <ResultView resultId={id} />}
          </>
        ) : (
          <EmptyState
            icon={PenLine}
            title={t.title}
            action={
              <Button variant="primary" onClick={() => setStarting(true)}>
                {t.start}
              </Button>
            }
          >
            {t.lead}
          </EmptyState>
        )}
      </div>
      {starting && <StartDialog onClose={() => setStarting(false)} />}
    </div>
  );
}

function Entry({ result }: { result: Summary }) {
  const novel = useNovel();
  const status = (result.changes > 0 || result.status === "stopped") && t.statuses[result.status];
  const tone = result.status === "proposed" ? "accent" : result.status === "accepted" ? "good" : "neutral";
  return (
    <NavLink to={to.result(novel.id, result.id)} title={formatDateTime(result.created_at)}>
      <span className="row between">
        <strong>{t.names[result.operation]}</strong>
        {status && <Badge tone={tone}>{status}</Badge>}
      </span>
      <span className="small ed-line">{placeOf(novel, result)}</span>
      <span className="small muted serif ed-line">{result.opening}</span>
    </NavLink>
  );
}
