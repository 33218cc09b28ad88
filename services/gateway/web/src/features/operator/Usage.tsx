import { useQuery } from "@tanstack/react-query";
import { ChartLine } from "lucide-react";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { formatDuration, formatNumber, language } from "@/i18n";
import { scopeName } from "@/runs";
import { EmptyState, Loaded, Notice, Section, Select, Tabs } from "@/ui";
import { Chart, COLOURS } from "./Chart";
import { t } from "./strings";
import "./operator.css";

type Figures = Schemas["Figures"];
type Dimension = keyof typeof t.dimensions;
type Period = keyof typeof t.periods;

const usd = { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol" } as const;
const cents = new Intl.NumberFormat(language, usd);
// A cheap model's day costs less than a cent, which must not read as nothing.
const fractions = new Intl.NumberFormat(language, { ...usd, maximumSignificantDigits: 2 });
const dollars = (value: number) => (value && value < 0.1 ? fractions : cents).format(value);
const percent = new Intl.NumberFormat(language, { style: "percent", maximumSignificantDigits: 2 }).format;
const days = new Intl.DateTimeFormat(language, { day: "numeric", month: "short", timeZone: "UTC" });
const hours = new Intl.DateTimeFormat(language, { weekday: "short", hour: "numeric", minute: "2-digit" });

const known = (value: number | null, format: (value: number) => string) => (value === null ? "–" : format(value));
const cost = ({ cost_usd, unpriced }: Figures) =>
  cost_usd === null || (unpriced && !cost_usd) ? t.unpriced : `${unpriced ? "> " : ""}${dollars(cost_usd)}`;

const COLUMNS: [string, (figures: Figures) => string][] = [
  [t.calls, (figures) => formatNumber(figures.attempts)],
  [t.failed, (figures) => formatNumber(figures.failures)],
  [t.cost, cost],
  [t.firstText, (figures) => known(figures.first_text_ms, formatDuration)],
  [t.latency, (figures) => known(figures.latency_ms, formatDuration)],
  [t.fallbackRate, (figures) => known(figures.fallback_rate, percent)],
];

const Swatch = ({ index }: { index: number }) => (
  <i className="operator-swatch" style={{ background: COLOURS[index] }} />
);

function Report({ usage, by, period }: { usage: Schemas["Usage"]; by: Dimension; period: Period }) {
  const { total } = usage;
  if (!total.attempts) return <EmptyState icon={ChartLine} title={t.noCalls} />;
  const groups = usage.groups.map((group) => (by === "scope" ? { ...group, label: scopeName(group.key) } : group));
  const times = usage.times.map((time) => (period === "day" ? hours : days).format(new Date(time)));
  const lines = (figure: "cost_usd" | "latency_ms" | "fallback_rate") => ({
    times,
    series: groups
      // A group that is wholly unpriced has no line of costs, not one at zero between its calls.
      .map(({ key, label, total, points }) => ({
        key,
        label,
        values: points.map((point) => (total[figure] === null ? null : point[figure])),
      }))
      .slice(0, COLOURS.length),
  });
  return (
    <>
      {total.unpriced > 0 && <Notice>{t.unpricedCalls(total.unpriced)}</Notice>}
      <div className="row wrap small" aria-hidden>
        {groups.slice(0, COLOURS.length).map(({ key, label }, index) => (
          <span key={key} className="operator-target">
            <Swatch index={index} /> {label}
          </span>
        ))}
      </div>
      <div className="operator-charts">
        <Chart title={t.cost} summary={cost(total)} format={dollars} {...lines("cost_usd")} />
        <Chart
          title={t.latency}
          summary={known(total.latency_ms, formatDuration)}
          format={formatDuration}
          {...lines("latency_ms")}
        />
        <Chart
          title={t.fallbackRate}
          summary={known(total.fallback_rate, percent)}
          format={percent}
          {...lines("fallback_rate")}
        />
      </div>
      <div className="operator-scroll" tabIndex={0}>
        <table className="table operator-figures">
          <thead>
            <tr>
              <th>{t.dimensions[by]}</th>
              {COLUMNS.map(([title]) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {groups.map((group, index) => (
              <tr key={group.key}>
                <td title={group.key}>
                  <Swatch index={index} /> {group.label}
                </td>
                {COLUMNS.map(([title, show]) => (
                  <td key={title} className="numeric">
                    {show(group.total)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {usage.groups_left_out > 0 && <p className="small muted">{t.leftOut(usage.groups_left_out)}</p>}
    </>
  );
}

export default function Usage() {
  const [by, setBy] = useState<Dimension>("scope");
  const [period, setPeriod] = useState<Period>("week");
  const usage = useQuery({
    queryKey: ["usage", by, period],
    queryFn: () => unwrap(api.GET("/api/v1/operator/usage", { params: { query: { by, period } } })),
    refetchInterval: 60_000,
  });
  const periods = (
    <Select
      label={t.period}
      hideLabel
      value={period}
      onChange={({ target }) => setPeriod(target.value as Period)}
      options={Object.entries(t.periods)}
    />
  );
  const tabs = Object.entries(t.dimensions).map(([id, label]) => ({ id: id as Dimension, label }));
  return (
    <Section title={t.usage} lead={t.usageLead} actions={periods}>
      <Tabs label={t.groupBy} tabs={tabs} value={by} onChange={setBy} />
      <Loaded query={usage}>{(data) => <Report usage={data} by={by} period={period} />}</Loaded>
    </Section>
  );
}
