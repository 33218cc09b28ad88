import { createContext, use, type ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { chapterOfScene, useNovel } from "@/api/novels";
import { links } from "@/shell";
import { toUtf16, type TextMark } from "@/text";
import { Badge } from "@/ui";
import { placeName, type Passage } from "./scenes";
import { t } from "./strings";

type Citation = Schemas["Citation"];

/** Opens the manuscript beside the chat. */
export const OpenPassage = createContext<(passage: Passage) => void>(() => undefined);

// A marker such as [3.12] is passage 12 of chapter 3; P and E stand for prologues and epilogues.
const MARKERS = / ?\[([PE]?\d+)\.\d+(?:\s?[,;–-]\s?[PE]?\d+\.\d+)*\]/g;

export const withoutMarkers = (text: string) => text.replace(MARKERS, "");
export const withoutHalfMarker = (text: string) => text.replace(/\[[PE\d.,;–\s-]*$/, "");

const shortName = (marker: string) => t.shortChapter(/[PE]|\d+/.exec(marker)?.[0] ?? "");

interface LinkProps {
  place: Schemas["Place"];
  excerpt?: string;
  className: string;
  children?: ReactNode;
  /** Drawn by the stylesheet, so that it stays out of any text that the author selects. */
  chip?: string;
}

export function PassageLink({ place, excerpt, className, chip, children }: LinkProps) {
  const novel = useNovel();
  const open = use(OpenPassage);
  const passage = { sceneId: place.scene_id, start: place.start, end: place.end, excerpt };
  // Chapters may have been renumbered since the answer was written.
  const number = chip && chapterOfScene(novel, place.scene_id)?.number;
  const label = t.openPassage(placeName(novel, place.scene_id));
  return (
    <a
      href={links.scene(novel.id, passage)}
      className={className}
      data-chip={number ? t.shortChapter(String(number)) : chip}
      aria-label={chip && label}
      title={chip && excerpt ? `${excerpt}…` : label}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        open(passage);
      }}
    >
      {children}
    </a>
  );
}

function draw({ kind, place, excerpt }: Citation, piece: string, last: boolean): ReactNode {
  if (kind === "marker") {
    if (!last) return null;
    return place ? (
      <PassageLink place={place} excerpt={excerpt} className="chat-marker" chip={shortName(piece)} />
    ) : (
      <span className="chat-marker unverified" role="img" aria-label={t.noSource} data-chip={t.noSource} />
    );
  }
  if (place)
    return (
      <PassageLink place={place} excerpt={excerpt} className="chat-citation">
        {piece}
      </PassageLink>
    );
  return (
    <span className="chat-unverified" title={t.notInTextWhy}>
      {piece}
    </span>
  );
}

// An opinion is saved without citations, so the check writes its warnings into the text.
const WARNINGS = /\[(?:not in the manuscript|non è nel manoscritto)\]/g;

const warning = () => (
  <Badge tone="warn" title={t.notInTextWhy}>
    {t.notInText}
  </Badge>
);

/** Where the warning on a quotation goes. */
const pastClosingMark = (text: string, end: number) =>
  end + (/^ ?(?:>>|["”»’'」“])/.exec(text.slice(end))?.[0].length ?? 0);

/** For an answer that goes without its citations. */
export function withWarnings(text: string, citations: Citation[] | null) {
  const cuts = (citations ?? [])
    .filter(({ kind, verified }) => kind === "quotation" && !verified)
    .map(({ answer_end }) => pastClosingMark(text, toUtf16(text, answer_end)));
  return [0, ...cuts].map((start, index) => text.slice(start, cuts[index])).join(` [${t.notInText}]`);
}

export const opinionMarks = (text: string): TextMark[] => [
  ...citationMarks(text, null),
  ...[...text.matchAll(WARNINGS)].map(({ 0: words, index }): TextMark => ({
    start: index,
    end: index + words.length,
    render: (_, last) => last && warning(),
  })),
];

/** `citations` is null for text that has not been checked, whose markers lead nowhere yet. */
export function citationMarks(text: string, citations: Citation[] | null): TextMark[] {
  if (!citations)
    return [...text.matchAll(MARKERS)].map(({ 0: marker, index }) => ({
      start: index + marker.indexOf("["),
      end: index + marker.length,
      render: (_, last) => last && <span className="chat-marker unchecked" data-chip={shortName(marker)} />,
    }));
  return citations.map((citation) => {
    const [start, end] = [toUtf16(text, citation.answer_start), toUtf16(text, citation.answer_end)];
    if (citation.verified || citation.kind === "marker")
      return { start, end, render: (piece, last) => draw(citation, piece, last) };
    return {
      start,
      end: pastClosingMark(text, end),
      render: (piece, last) => (
        <>
          {draw(citation, piece, last)}
          {last && warning()}
        </>
      ),
    };
  });
}
