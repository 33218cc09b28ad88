import { HeatMap } from "@/features/world/HeatMap";
import "@/features/world/world.css";
import { formatDate, formatList } from "@/i18n";
import { ModelText } from "@/text";
import { Button, Notice } from "@/ui";
import { chapterName, useResume, type Report, type Review } from "./api";
import { Findings } from "./Findings";
import { Pacing } from "./Pacing";
import { t } from "./strings";

interface Props {
  review: Review;
  report: Report;
}

export function Letter({ review, report }: Props) {
  const conflicts = review.findings.filter(
    ({ kind, dismissed }) => !dismissed && ["contradiction", "world"].includes(kind),
  );
  const about = [
    formatDate(review.created_at),
    t.size(report.chapters.length, review.words),
    review.outdated && t.outdated,
  ];
  return (
    <article className="review-letter">
      <header className="stack tight">
        <h2 className="review-title">{review.title}</h2>
        <p className="small muted">{about.filter(Boolean).join(" · ")}</p>
      </header>
      <Gaps review={review} report={report} />
      <section lang={review.language}>
        <ModelText text={report.assessment} />
      </section>
      {report.strengths.length > 0 && (
        <section>
          <h2>{t.strengths}</h2>
          <ul className="prose review-strengths" lang={review.language}>
            {report.strengths.map((strength) => (
              <li key={strength}>{strength}</li>
            ))}
          </ul>
        </section>
      )}
      <section>
        <h2>{t.parts.structure}</h2>
        <ModelText text={`${report.structure}\n\n${report.pacing}`} />
        <Pacing chapters={report.chapters} />
      </section>
      {report.characters.length > 0 && <Characters report={report} />}
      <section>
        <h2>{t.parts.continuity}</h2>
        <p className="prose">{t.compared(report.statements, conflicts.length)}</p>
      </section>
      <Findings review={review} report={report} />
      <footer className="small muted">
        {t.checked} {report.dropped > 0 && t.dropped(report.dropped)}
      </footer>
    </article>
  );
}

function Gaps({ review, report }: Props) {
  const resume = useResume(review);
  const named = (read: string) => formatList(report.chapters.filter((each) => each.read === read).map(chapterName));
  const gaps = [
    named("no") && t.notRead(named("no")),
    named("partly") && t.partlyRead(named("partly")),
    report.missing.length > 0 && t.unfinished(report.missing.map((part) => t.parts[part]).join(", ")),
  ].filter(Boolean);
  const action = review.resumable && (
    <Button small onClick={resume}>
      {t.resume}
    </Button>
  );
  return (
    gaps.length > 0 && (
      <Notice tone="warn" action={action}>
        <strong>{t.incomplete}</strong> {gaps.join(" ")}
      </Notice>
    )
  );
}

function Characters({ report }: { report: Report }) {
  const rows = report.characters.map((each) => ({
    ...each,
    id: each.entity_id ?? each.name,
    unlisted: !each.entity_id,
  }));
  return (
    <section>
      <h2>{t.parts.arcs}</h2>
      {rows.map(
        ({ id, name, arc }) =>
          arc && (
            <div key={id} className="stack tight">
              <h3>{name}</h3>
              <ModelText text={arc} />
            </div>
          ),
      )}
      <figure className="review-figure">
        <figcaption className="eyebrow">{t.presence}</figcaption>
        <HeatMap chapters={report.chapters} rows={rows} />
      </figure>
    </section>
  );
}
