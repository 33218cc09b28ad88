import type { Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { formatList } from "@/i18n";
import { Badge, Notice } from "@/ui";
import { PassageLink } from "./citations";
import { t } from "./readingStrings";
import { placeName } from "./scenes";
import { reveal } from "./useFollowEnd";

/** Tells several passages of one scene apart. */
function nth(passages: Schemas["ReadPassage"][], index: number) {
  const alike = passages.flatMap(({ scene_id }, at) => (scene_id === passages[index]?.scene_id ? [at] : []));
  return alike.length > 1 && `· ${alike.indexOf(index) + 1}/${alike.length}`;
}

/** Background is cut from most questions on a small model. Only the loss of what the author chose is a warning. */
const CHOSEN = ["selection", "open_scene", "named_chapter", "pinned_facts", "later_text"];
const lostChosen = ({ omitted }: Schemas["Reading"]) => omitted.some(({ what }) => CHOSEN.includes(what));

export function Shortfall({ reading }: { reading: Schemas["Reading"] }) {
  if (lostChosen(reading)) return <Badge tone="warn">{t.notAllFitted}</Badge>;
  return reading.omitted.length > 0 && <span className="muted">({t.inPart})</span>;
}

/** What the model was given for one answer, and what did not fit. */
export function Reading({ reading }: { reading: Schemas["Reading"] }) {
  const novel = useNovel();
  const { whole_novel, as_of_chapter_id, chapters, summaries, turns, entities, passages, omitted } = reading;
  const given = [
    chapters > 0 && (whole_novel ? t.fullText(chapters) : t.outline(chapters)),
    !whole_novel && summaries > 0 && t.summaries(summaries),
    passages.length > 0 && t.passageCount(passages.length),
    turns > 0 && t.turns(turns),
  ].filter((part) => part !== false);
  return (
    <section ref={reveal} className="card stack chat-aside">
      <p>
        {given.length > 0 && t.read(formatList(given))} {as_of_chapter_id && t.nothingLater}
      </p>
      {passages.length > 0 && (
        <div className="stack tight">
          <h4 className="eyebrow">{t.passages}</h4>
          <div className="row wrap">
            {passages.map((passage, index) => (
              <PassageLink
                key={index}
                place={passage}
                className={`badge tone-${passage.reason === "search" ? "neutral" : "accent"}`}
              >
                <span className="truncate">{placeName(novel, passage.scene_id)}</span>
                {nth(passages, index)}
              </PassageLink>
            ))}
          </div>
        </div>
      )}
      {entities.length > 0 && (
        <div className="stack tight">
          <h4 className="eyebrow">{t.fromWorld}</h4>
          <div className="row wrap">
            {entities.map(({ id, name, facts }) => (
              <Badge key={id}>
                <span className="truncate">{name}</span> · {t.facts(facts)}
              </Badge>
            ))}
          </div>
        </div>
      )}
      {omitted.length > 0 && (
        <Notice tone={lostChosen(reading) ? "warn" : "neutral"}>
          {t.leftOut(formatList(omitted.map(({ what, count }) => t.omitted[what](count))))}
        </Notice>
      )}
    </section>
  );
}
