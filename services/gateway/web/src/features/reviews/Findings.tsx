import { useMutation } from "@tanstack/react-query";
import { ArrowUpRight } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { links } from "@/shell";
import { Badge, Button, toast } from "@/ui";
import { chapterName, REVIEWS, useChange, type Finding, type Report, type Review } from "./api";
import { t } from "./strings";

const FINDING = `${REVIEWS}/{review_id}/findings/{finding_id}` as const;
const TONES = { major: "bad", moderate: "warn", minor: "neutral" } as const;
const AT_FIRST = 20;

interface Props {
  review: Review;
  report: Report;
}

export function Findings({ review, report }: Props) {
  const [chosen, choose] = useState<Finding["kind"] | null>(null);
  const [most, setMost] = useState(AT_FIRST);
  const standing = review.findings.filter(({ dismissed }) => !dismissed);
  const deliberate = review.findings.filter(({ dismissed }) => dismissed);
  const kinds = [...new Set(standing.map(({ kind }) => kind))];
  const filter = kinds.find((kind) => kind === chosen) ?? null;
  const shown = standing.filter(({ kind }) => !filter || kind === filter);
  const list = (findings: Finding[]) => (
    <ol className="review-findings">
      {findings.map((finding) => (
        <FindingItem key={finding.id} review={review} report={report} finding={finding} />
      ))}
    </ol>
  );
  return (
    <section>
      <h2>{t.findings}</h2>
      {kinds.length > 1 && (
        <div className="row wrap review-kinds">
          {[null, ...kinds].map((kind) => (
            <Button key={kind} small variant="ghost" aria-pressed={kind === filter} onClick={() => choose(kind)}>
              {kind ? t.kinds[kind] : t.all}
            </Button>
          ))}
        </div>
      )}
      {shown.length ? list(shown.slice(0, most)) : <p className="prose">{t.noFindings}</p>}
      {shown.length > most && <Button onClick={() => setMost(most + 2 * AT_FIRST)}>{common.showMore}</Button>}
      {deliberate.length > 0 && (
        <details>
          <summary className="muted">{t.deliberate(deliberate.length)}</summary>
          {list(deliberate)}
        </details>
      )}
    </section>
  );
}

function FindingItem({ review, report, finding }: Props & { finding: Finding }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const change = useChange();
  const params = { path: { novel_id: novel.id, review_id: review.id, finding_id: finding.id } };
  const toggle = () =>
    change.mutate(async () => {
      if (finding.dismissed) return unwrap(api.DELETE(`${FINDING}/dismissal`, { params }));
      await unwrap(api.PUT(`${FINDING}/dismissal`, { params }));
      toast(t.dismissed);
    });
  const open = useMutation({
    mutationFn: async (at: number) => (await unwrap(api.GET(`${FINDING}/places`, { params }))).items[at],
    onSuccess(place) {
      if (place?.changed) toast(place.start === null ? t.passageGone : t.passageChanged);
      if (!place?.scene_id) return;
      const { scene_id: sceneId, start, end } = place;
      void navigate(links.scene(novel.id, { sceneId, start: start ?? undefined, end: end ?? undefined }));
    },
  });
  return (
    <li className="stack">
      <div className="row wrap">
        <h3>{t.kinds[finding.kind]}</h3>
        <Badge tone={TONES[finding.severity]}>{t.severities[finding.severity]}</Badge>
        <span className="grow" />
        <Button small busy={change.isPending} onClick={toggle}>
          {finding.dismissed ? t.restore : t.dismiss}
        </Button>
      </div>
      <p className="prose">{finding.text}</p>
      {finding.quotations.map(({ chapter: index, text }, at) => {
        const chapter = report.chapters[index];
        return (
          <button
            key={at}
            type="button"
            className="review-quotation"
            title={t.openPassage}
            onClick={() => open.mutate(at)}
          >
            <span className="serif">{text}</span>
            <span className="small muted">
              {chapter && chapterName(chapter)} <ArrowUpRight aria-hidden />
            </span>
          </button>
        );
      })}
      <Aside label={t.canon} text={finding.canon} />
      <Aside label={t.suggestion} text={finding.suggestion} />
    </li>
  );
}

const Aside = ({ label, text }: { label: string; text: string | null }) =>
  text && (
    <p className="review-aside">
      <span className="eyebrow">{label}</span> {text}
    </p>
  );
