const MARKDOWN = /^\s*(#+|[-*+>]|\d+[.)])\s+|[*`]|(?<!\w)_|_(?!\w)/gm;
// The segmenter ends a sentence at "Mr." and at an initial.
const UNFINISHED = /\b(Mrs?|Ms|Dr|St|Prof|Sig|Dott|Avv|[A-Z])\. $/;

/** An answer's sentences as plain text, each once. */
export function sentences(answer: string): string[] {
  const found = [""];
  for (const { segment } of new Intl.Segmenter([], { granularity: "sentence" }).segment(answer.replace(MARKDOWN, ""))) {
    found.push(UNFINISHED.test(found.at(-1) ?? "") ? found.pop() + segment : segment);
  }
  return [...new Set(found.map((each) => each.trim()))].filter((each) => /\p{L}/u.test(each));
}
