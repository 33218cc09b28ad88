export interface Series {
  key: string;
  label: string;
  /** Null leaves a gap: nothing is known, which is not zero. */
  values: (number | null)[];
}

export const COLOURS = [
  "var(--accent)",
  "var(--info)",
  "var(--good)",
  "light-dark(#b8860b, #e0c866)",
  "light-dark(#7b4a94, #c7a2dc)",
  "var(--muted)",
];

/** The next round number, whose half is round too. */
function ceiling(value: number) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}

interface Props {
  title: string;
  summary: string;
  times: string[];
  series: Series[];
  format: (value: number) => string;
}

/** Lines placed by percentages, so that it fits any width without being measured. */
export function Chart({ title, summary, times, series, format }: Props) {
  const known = series.flatMap(({ values }) => values.filter((value) => value !== null));
  const top = ceiling(Math.max(0, ...known) || 1);
  const x = (index: number) => `${(100 * index) / (times.length - 1)}%`;
  const y = (value: number) => `${100 - (100 * value) / top}%`;
  return (
    <figure className="card stack operator-chart" aria-label={title}>
      <figcaption className="row between">
        <span className="muted">{title}</span>
        <strong className="numeric">{summary}</strong>
      </figcaption>
      {known.length > 0 && (
        <div className="operator-plot small muted numeric">
          <div className="operator-scale" aria-hidden>
            {[top, top / 2, 0].map((value) => (
              <span key={value}>{format(value)}</span>
            ))}
          </div>
          <svg aria-hidden>
            {[top, top / 2, 0].map((value) => (
              <line key={value} x1={0} x2="100%" y1={y(value)} y2={y(value)} stroke="var(--line)" />
            ))}
            {series.map(({ key, label, values }, number) => (
              <g key={key} style={{ color: COLOURS[number] }} stroke="currentColor" fill="currentColor">
                {values.map((value, index) => {
                  const before = values[index - 1] ?? null;
                  return (
                    value !== null && (
                      <g key={index}>
                        <title>{`${label}, ${times[index]}: ${format(value)}`}</title>
                        {before !== null && (
                          <line x1={x(index - 1)} y1={y(before)} x2={x(index)} y2={y(value)} strokeWidth={1.75} />
                        )}
                        <circle cx={x(index)} cy={y(value)} r={2.5} stroke="transparent" strokeWidth={10} />
                      </g>
                    )
                  );
                })}
              </g>
            ))}
          </svg>
          <div className="row between" aria-hidden>
            <span>{times[0]}</span>
            <span>{times.at(-1)}</span>
          </div>
        </div>
      )}
    </figure>
  );
}
