import { useState, type KeyboardEvent, type PointerEvent } from "react";
import { chapterName, type Report } from "./api";
import { t } from "./strings";

type Chapters = Report["chapters"];

const MOST_TICKS = 12;
// In a long book single chapters are noise, so the line is a moving average of about this many points.
const MOST_TURNS = 40;

/** A chapter that was not read breaks the line. */
function tensionLine(chapters: Chapters) {
  const reach = Math.floor(chapters.length / MOST_TURNS / 1.5);
  const points = chapters.map(({ tension }, at) => {
    if (tension === null) return "";
    const near = chapters.slice(Math.max(0, at - reach), at + reach + 1).flatMap((each) => each.tension ?? []);
    const y = 5.5 - near.reduce((sum, each) => sum + each) / near.length;
    return `${chapters[at - 1]?.tension ? "L" : "M"}${at + 0.5} ${y}h0`;
  });
  return points.join("");
}

function lengthBars(chapters: Chapters) {
  const longest = Math.max(1, ...chapters.map(({ words }) => words));
  const gap = chapters.length > 120 ? 0 : Math.min(0.1, chapters.length / 400);
  return chapters.map(({ words }, at) => `M${at + gap} 1v${-words / longest}h${1 - 2 * gap}V1z`).join("");
}

export function Pacing({ chapters }: { chapters: Chapters }) {
  const [pointed, point] = useState<number | null>(null);
  const count = chapters.length;
  const chapter = pointed === null ? undefined : chapters[pointed];
  const step = Math.ceil(count / MOST_TICKS / (count > 24 ? 5 : 1)) * (count > 24 ? 5 : 1);
  const within = (at: number) => point(Math.max(0, Math.min(count - 1, at)));

  function onPointer({ clientX, currentTarget }: PointerEvent) {
    const box = currentTarget.getBoundingClientRect();
    within(Math.floor(((clientX - box.left) / box.width) * count));
  }

  function onKeyDown({ key }: KeyboardEvent) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (move) within(pointed === null ? 0 : pointed + move);
  }

  const mark = pointed !== null && <rect className="review-pointed" x={pointed} width={1} height={5} />;
  return (
    <figure className="review-figure">
      <div
        className="review-pacing"
        role="group"
        tabIndex={0}
        aria-label={t.pacingChart}
        onPointerMove={onPointer}
        onPointerDown={onPointer}
        onKeyDown={onKeyDown}
      >
        <p className="eyebrow">{t.tensionChart}</p>
        <svg className="review-tension" viewBox={`0 0 ${count} 5`} preserveAspectRatio="none" aria-hidden>
          {mark}
          <path className="review-grid" d={[0.5, 2.5, 4.5].map((y) => `M0 ${y}H${count}`).join("")} />
          <path d={tensionLine(chapters)} />
        </svg>
        <p className="eyebrow">{t.lengthChart}</p>
        <svg className="review-length" viewBox={`0 0 ${count} 1`} preserveAspectRatio="none" aria-hidden>
          <path d={lengthBars(chapters)} />
          {mark}
        </svg>
        <div className="world-ticks small muted numeric" aria-hidden>
          {chapters.map(({ id, number }, at) =>
            number && (number === 1 || number % step === 0) ? (
              <span key={id} style={{ left: `${(100 * (at + 0.5)) / count}%` }}>
                {number}
              </span>
            ) : null,
          )}
        </div>
      </div>
      <figcaption className="review-reading small muted" aria-live="polite">
        {chapter ? (
          <>
            <strong>{chapterName(chapter)}</strong> · {t.measures(chapter.words, chapter.tension)}
            <br />
            {chapter.summary}
          </>
        ) : (
          t.pointAtChapter
        )}
      </figcaption>
    </figure>
  );
}
