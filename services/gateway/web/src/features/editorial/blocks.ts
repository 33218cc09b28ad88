import type { Result } from "./api";

type Parts = Result["parts"];
export type Stretch = Parts[number]["segments"][number]["old"];
export type Piece = { old: Stretch; new?: undefined } | { old: Stretch; new: Stretch; number: number };

/** What lies between two paragraph ends that no change touches. */
export interface Block {
  pieces: Piece[];
  numbers: number[];
}

/** Unchanged blocks far from any change come as one `folded` group. */
export interface Group {
  folded: boolean;
  blocks: Block[];
}

const LEAST_FOLDED = 3;

export function layOut(parts: Parts): Group[][] {
  let number = 0;
  return parts.map(({ segments }) => {
    let block: Block = { pieces: [], numbers: [] };
    const blocks = [block];
    for (const segment of segments) {
      if (segment.new) {
        block.numbers.push(number);
        block.pieces.push({ old: segment.old, new: segment.new, number: number++ });
      } else
        for (const [index, paragraph] of segment.old.entries()) {
          if (index) blocks.push((block = { pieces: [], numbers: [] }));
          block.pieces.push({ old: [paragraph] });
        }
    }
    const groups: Group[] = [];
    for (const [at, each] of blocks.entries()) {
      const folded = !blocks.slice(Math.max(0, at - 1), at + 2).some(({ numbers }) => numbers.length);
      const last = groups.at(-1);
      if (last?.folded === folded) last.blocks.push(each);
      else groups.push({ folded, blocks: [each] });
    }
    return groups.map((group) => ({ ...group, folded: group.folded && group.blocks.length >= LEAST_FOLDED }));
  });
}

export const textOf = (stretch: Stretch) =>
  stretch.map(({ spans }) => spans.map(({ text }) => text).join("")).join("\n\n");

export const proposedText = (parts: Parts) =>
  parts.map(({ segments }) => segments.map((each) => textOf(each.new ?? each.old)).join("")).join("\n\n* * *\n\n");
