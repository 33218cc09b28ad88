import { useState, type MouseEvent } from "react";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { links } from "@/shell";
import { cx } from "@/ui";
import { entryLink, useChapterName } from "./api";
import { t } from "./strings";

/** An `unlisted` name has no entry in the World. */
type Presence = Pick<Schemas["Presence"], "id" | "name" | "by_chapter" | "shared_by_chapter"> & { unlisted?: boolean };

const SHADES = [1, 2, 3, 4, 5];
const MOST_TICKS = 12;
const GAPS_UP_TO = 80;

/** One path for each shade, so that a row of 365 chapters is six elements. */
function cells(counts: number[], fits: (count: number, at: number) => boolean) {
  const width = counts.length > GAPS_UP_TO ? 1 : 1 - counts.length / 500;
  return counts.map((count, at) => (count && fits(count, at) ? `M${at} 0h${width}v1H${at}z` : "")).join("");
}

interface Props {
  chapters: Schemas["ChapterLabel"][];
  rows: Presence[];
  /** One entry's own strip, without its name. */
  bare?: boolean;
}

export function HeatMap({ chapters, rows, bare }: Props) {
  const novel = useNovel();
  const navigate = useNavigate();
  const chapterName = useChapterName();
  const [pointed, point] = useState<{ row: Presence; at: number } | null>(null);
  const most = Math.max(1, ...rows.map((row) => Math.max(...row.by_chapter)));
  const shade = (count: number) => Math.ceil(SHADES.length * Math.sqrt(count / most));
  const step = [1, 2, 5, 10, 20, 50, 100].find((each) => chapters.length / each <= MOST_TICKS) ?? 1000;

  function chapterAt({ clientX, currentTarget }: MouseEvent) {
    const box = currentTarget.getBoundingClientRect();
    return Math.min(chapters.length - 1, Math.floor(((clientX - box.left) / box.width) * chapters.length));
  }

  function open(event: MouseEvent) {
    const scene = novel.chapters.find(({ id }) => id === chapters[chapterAt(event)]?.id)?.scenes[0];
    if (scene) void navigate(links.scene(novel.id, { sceneId: scene.id }));
  }

  function reading({ row, at }: NonNullable<typeof pointed>) {
    const shared = row.shared_by_chapter[at];
    const parts = [row.name, chapterName(chapters[at]?.id), t.mentions(row.by_chapter[at] ?? 0)];
    return [...parts, shared && t.sharedMentions(shared)].filter(Boolean).join(" · ");
  }

  const reach = (row: Presence) => t.appearsIn(row.by_chapter.filter(Boolean).length);
  return (
    <div className={cx("world-heat", bare && "bare")} onMouseLeave={() => point(null)}>
      {rows.map((row) => (
        <div key={row.id}>
          {!bare && row.unlisted && (
            <span className="world-name serif truncate" title={row.name}>
              {row.name}
            </span>
          )}
          {!bare && !row.unlisted && (
            <Link to={entryLink(novel.id, row.id)} className="world-name serif truncate" title={row.name}>
              {row.name}
            </Link>
          )}
          <svg
            role="img"
            aria-label={`${row.name}: ${reach(row)}`}
            viewBox={`0 0 ${chapters.length} 1`}
            preserveAspectRatio="none"
            onMouseMove={(event) => point({ row, at: chapterAt(event) })}
            onClick={open}
          >
            <path className="shared" d={cells(row.shared_by_chapter, (_, at) => !row.by_chapter[at])} />
            {SHADES.map((level) => (
              <path
                key={level}
                opacity={level / SHADES.length}
                d={cells(row.by_chapter, (count) => shade(count) === level)}
              />
            ))}
          </svg>
        </div>
      ))}
      <div className="world-ticks small muted numeric" aria-hidden>
        {chapters.map(
          ({ id, number }, at) =>
            number !== null &&
            (number === 1 || number % step === 0) && (
              <span key={id} style={{ left: `${(100 * (at + 0.5)) / chapters.length}%` }}>
                {number}
              </span>
            ),
        )}
      </div>
      <p className="world-reading small muted">{pointed ? reading(pointed) : bare && rows[0] && reach(rows[0])}</p>
    </div>
  );
}
