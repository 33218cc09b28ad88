import { useEffect, useRef, useState } from "react";
import { ModelText } from "./ModelText";

const FRAME_MS = 28;
// Each frame reveals this share of the backlog, so the pace follows the model's and stays about one batch behind it.
const SHARE = 0.3;
const still = matchMedia("(prefers-reduced-motion: reduce)");

/** Text that arrives in batches, revealed evenly. What is there at the first render is shown at once. */
export function useSmoothText(text: string): string {
  const [shown, setShown] = useState(text);
  const target = useRef(text);
  const behind = shown !== text && !still.matches;
  useEffect(() => {
    target.current = text;
  }, [text]);
  useEffect(() => {
    if (!behind) return;
    const timer = setInterval(() => {
      const whole = target.current;
      setShown((old) => {
        if (document.hidden || !whole.startsWith(old)) return whole;
        const end = old.length + Math.ceil((whole.length - old.length) * SHARE);
        return whole.slice(0, (whole.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
      });
    }, FRAME_MS);
    return () => clearInterval(timer);
  }, [behind]);
  return behind && text.startsWith(shown) ? shown : text;
}

export function StreamingText({ text, streaming = true }: { text: string; streaming?: boolean }) {
  return <ModelText text={useSmoothText(text)} streaming={streaming} />;
}
