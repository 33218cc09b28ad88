import { useEffect, useMemo, useState } from "react";
import type { Result } from "./api";
import type { Verdict } from "./Diff";

type Choices = Record<number, "accepted" | "rejected" | undefined>;

/** The author's choices so far. They stay in this browser until the proposal is decided. */
export function useChoices({ id, status, changes, applied, unfit }: Result) {
  const key = `roomy.editorial.${id}`;
  const [choices, setChoices] = useState(() => JSON.parse(localStorage.getItem(key) ?? "{}") as Choices);
  useEffect(() => {
    if (status === "proposed" && Object.keys(choices).length) localStorage.setItem(key, JSON.stringify(choices));
    else localStorage.removeItem(key);
  }, [key, choices, status]);
  const verdicts = useMemo(() => {
    const [made, lost] = [new Set(applied), new Set(unfit)];
    return Array.from({ length: changes }, (_, number): Verdict => {
      if (status === "accepted") return made.has(number) ? "accepted" : "rejected";
      if (status !== "proposed") return "open";
      return lost.has(number) ? "unfit" : (choices[number] ?? "open");
    });
  }, [status, changes, applied, unfit, choices]);
  return {
    verdicts,
    having: (verdict: Verdict) => verdicts.flatMap((each, number) => (each === verdict ? [number] : [])),
    choose: (numbers: number[], verdict: Choices[number]) =>
      setChoices((before) => ({ ...before, ...Object.fromEntries(numbers.map((number) => [number, verdict])) })),
    clear: () => setChoices({}),
  };
}
