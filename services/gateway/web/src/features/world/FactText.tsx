import { useMutation } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { links } from "@/shell";
import { Badge } from "@/ui";
import { entryLink, useChapterName, WORLD, type EntityName, type Fact } from "./api";
import { t } from "./strings";

/** A fact with its evidence, its place in the story and its marks. */
export function FactText({ fact, other }: { fact: Fact & { until_chapter_id?: string | null }; other?: EntityName }) {
  const novel = useNovel();
  const chapterName = useChapterName();
  const [from, until] = [chapterName(fact.from_chapter_id), chapterName(fact.until_chapter_id)];
  return (
    <div className="world-fact-text grow">
      <p className="serif">{fact.text}</p>
      {fact.quote && <Evidence fact={fact} />}
      <div className="row wrap small muted">
        {(from ?? until) && <span>{[from && t.from(from), until && t.until(until)].filter(Boolean).join(", ")}</span>}
        {other && <Link to={entryLink(novel.id, other.id)}>{other.name}</Link>}
        {fact.pinned && <Badge tone="accent">{t.pinned}</Badge>}
        {fact.planned && <Badge tone="info">{t.planned}</Badge>}
        {fact.status === "unsupported" && <Badge tone="warn">{t.status.unsupported}</Badge>}
        {fact.evidence_lost && <Badge tone="bad">{t.evidenceLost}</Badge>}
      </div>
    </div>
  );
}

function Evidence({ fact }: { fact: Fact }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const path = { novel_id: novel.id, fact_id: fact.id };
  const open = useMutation({
    mutationFn: () => unwrap(api.GET(`${WORLD}/facts/{fact_id}/evidence`, { params: { path } })),
    onSuccess: ({ scene_id, start, end }) => navigate(links.scene(novel.id, { sceneId: scene_id, start, end })),
  });
  if (fact.evidence_lost) return <del className="world-quote">{fact.quote}</del>;
  return (
    <button type="button" className="world-quote" title={t.openEvidence} onClick={() => open.mutate()}>
      {fact.quote}
    </button>
  );
}
