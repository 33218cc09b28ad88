import type { Chapter } from "@/api/novels";
import { t } from "./strings";

export function Counts({ of }: { of: Pick<Chapter, "words" | "characters" | "cartelle"> }) {
  return (
    <p className="ms-counts muted numeric">
      <span>{t.words(of.words)}</span> <span>{t.characters(of.characters)}</span>{" "}
      <span title={t.cartella}>{t.cartelle(of.cartelle)}</span>
    </p>
  );
}
