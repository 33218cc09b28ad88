import { useQuery } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { formatDate, formatDateTime, formatNumber, language } from "@/i18n";
import { Loaded, Section } from "@/ui";
import { Paged } from "../operator/Paged";
import { creditsQuery } from "./api";
import { t } from "./strings";

type Entry = Schemas["Entry"];

const SIGNS = { grant: "+", hold: "−", charge: "−", refund: "", expiry: "−" };

/** The ledger has a hold and a settlement for each lot that a run touched. An author wants one line for the run. */
function byRun(latestFirst: Entry[]) {
  const lines = new Map<string, Entry>();
  for (const entry of latestFirst) {
    const line = lines.get(entry.run_id ?? entry.id);
    if (!line) lines.set(entry.run_id ?? entry.id, { ...entry });
    else if (line.kind === entry.kind) line.amount += entry.amount;
  }
  return [...lines.values()];
}

function Line({ title, detail, children }: { title: string; detail?: string; children: string }) {
  return (
    <li className="row between wrap">
      <div>
        {title}
        <div className="small muted">{detail}</div>
      </div>
      <span className="numeric">{children}</span>
    </li>
  );
}

const History = ({ credits }: { credits: Schemas["Credits"] }) => (
  <Paged
    queryKey={["credits", "history", credits.balance, credits.held]}
    load={(cursor) => unwrap(api.GET("/api/v1/credits/history", { params: { query: { cursor } } }))}
  >
    {(entries) =>
      entries.length ? (
        <ul className="card rows" aria-label={t.history}>
          {byRun(entries).map(({ id, kind, action, amount, created_at }) => (
            <Line
              key={id}
              title={action ? `${t.kinds[kind]}: ${t.actions[action] ?? action}` : t.kinds[kind]}
              detail={formatDateTime(created_at)}
            >
              {SIGNS[kind] + formatNumber(amount)}
            </Line>
          ))}
        </ul>
      ) : (
        <p className="muted">{t.noHistory}</p>
      )
    }
  </Paged>
);

export default function Credits() {
  return (
    <Loaded query={useQuery(creditsQuery)}>
      {(credits) => (
        <>
          <Section title={t.count(credits.balance)} lead={t.lead}>
            {credits.held > 0 && <p>{t.held(credits.held)}</p>}
            {credits.lots.length ? (
              <ul className="card rows" aria-label={t.lots}>
                {credits.lots.map(({ id, usable_until, note, remaining, granted }) => (
                  <Line key={id} title={usable_until ? t.until(formatDate(usable_until)) : t.forEver} detail={note}>
                    {t.left(remaining, granted)}
                  </Line>
                ))}
              </ul>
            ) : (
              <p>{t.empty}</p>
            )}
          </Section>
          <Section title={t.prices}>
            <ul className="card rows" aria-label={t.prices}>
              {Object.entries(credits.prices).map(([action, { each, per_thousand_words: rate }]) => (
                <Line key={action} title={t.actions[action] ?? action}>
                  {t.count(each) + (rate ? t.perWords(rate.toLocaleString(language)) : "")}
                </Line>
              ))}
            </ul>
          </Section>
          <Section title={t.history}>
            <History credits={credits} />
          </Section>
        </>
      )}
    </Loaded>
  );
}
