import { Check, CircleSlash } from "lucide-react";
import { useState } from "react";
import { roleName } from "@/runs";
import { ModelText } from "@/text";
import { Spinner } from "@/ui";
import { useSpecialists } from "./api";
import { opinionMarks } from "./citations";
import { t } from "./strings";
import { reveal } from "./useFollowEnd";

interface FactCheck {
  query?: string;
  reason?: string;
  status?: string;
  sources?: { title?: string; url?: string; snippet?: string }[];
}

interface Opinion {
  specialist: string;
  name: string;
  task: string;
  status: "running" | "completed" | "unavailable";
  text: string;
  checks?: FactCheck[] | null;
}

export function useSpecialistName() {
  const known = useSpecialists().data;
  return (id: string) => roleName(id, known?.find((each) => each.id === id)?.name);
}

/** A search engine's address becomes a link only if it is a web page, and its host is always shown. */
function Source({ title, url = "", snippet }: NonNullable<FactCheck["sources"]>[number]) {
  const host = /^https?:\/\//i.test(url) && URL.canParse(url) && new URL(url).host;
  return (
    <li>
      {host ? (
        <a href={url} target="_blank" rel="noreferrer">
          {title || host}
        </a>
      ) : (
        title
      )}{" "}
      <span className="muted">{host}</span>
      <p className="muted">{snippet}</p>
    </li>
  );
}

function Checks({ checks }: { checks: FactCheck[] }) {
  return (
    <section className="stack small chat-checks">
      <h4 className="eyebrow">Fact Checker</h4>
      {checks.map(({ query, reason, status, sources = [] }, index) => (
        <div key={index} className="stack tight">
          <p>
            <strong>{query}</strong> <span className="muted">{reason}</span>
          </p>
          {sources.length ? (
            <ul>
              {sources.map((source, key) => (
                <Source key={key} {...source} />
              ))}
            </ul>
          ) : (
            <p>{status === "failed" ? t.checkFailed : t.checkEmpty}</p>
          )}
        </div>
      ))}
      <p className="muted">{t.evidenceOnly}</p>
    </section>
  );
}

const ICONS = { running: Spinner, completed: Check, unavailable: CircleSlash };
const TONES = { running: "accent", completed: "good", unavailable: "warn" };

export function Opinions({ opinions }: { opinions: Opinion[] }) {
  const [openId, setOpenId] = useState<string | null>(null);
  if (!opinions.length) return null;
  const open = opinions.find(({ specialist }) => specialist === openId);
  return (
    <>
      <div className="row wrap" role="group" aria-label={t.opinions}>
        {opinions.map(({ specialist, name, task, status }) => {
          const Icon = ICONS[status];
          return (
            <button
              key={specialist}
              type="button"
              className={`chat-opinion-tab tone-${TONES[status]}`}
              title={task}
              aria-expanded={specialist === openId}
              onClick={() => setOpenId(specialist === openId ? null : specialist)}
            >
              <Icon aria-hidden />
              {roleName(specialist, name)}
              {status === "unavailable" && <span className="muted">{t.unavailable}</span>}
            </button>
          );
        })}
      </div>
      {open && (
        <section
          key={open.specialist}
          ref={reveal}
          className="card stack chat-aside"
          aria-label={roleName(open.specialist, open.name)}
        >
          <p className="small muted">
            {t.asked}: {open.task}
          </p>
          {open.status === "unavailable" && <p>{t.unavailableWhy}</p>}
          {open.text && <ModelText text={open.text} marks={opinionMarks(open.text)} />}
          {!!open.checks?.length && <Checks checks={open.checks} />}
        </section>
      )}
    </>
  );
}
