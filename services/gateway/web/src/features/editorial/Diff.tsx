import { Fragment, memo, useState } from "react";
import { cx } from "@/ui";
import { textOf, type Block, type Group, type Stretch } from "./blocks";
import { t } from "./strings";

export type Verdict = keyof typeof t.verdicts;

interface Props {
  verdictOf: (number: number) => Verdict;
  current: number | null;
  onPick: (number: number) => void;
}

function Words({ of }: { of: Stretch }) {
  return of.map(({ spans }, index) => (
    <Fragment key={index}>
      {index > 0 && <span className="ed-break" />}
      {spans.map(({ text, italic, bold, note }, at) => {
        if (note) return <sup key={at} className="ed-note" title={note} />;
        if (!italic && !bold) return text;
        return (
          <span key={at} className={cx(italic && "ed-italic", bold && "ed-bold")}>
            {text}
          </span>
        );
      })}
    </Fragment>
  ));
}

const isEmpty = (stretch: Stretch) => stretch.length === 1 && !stretch[0]?.spans.length;

// Its props are plain values, so that a key press draws two paragraphs again and not the chapter.
const Paragraph = memo(function Paragraph(props: { block: Block; verdicts: string } & Omit<Props, "verdictOf">) {
  const { block, current, onPick } = props;
  const verdicts = props.verdicts.split(" ") as Verdict[];
  return (
    <p>
      {block.pieces.map((piece, at) => {
        if (!piece.new) return <Words key={at} of={piece.old} />;
        const verdict = verdicts[piece.number - (block.numbers[0] ?? 0)] ?? "open";
        return (
          <span
            key={at}
            id={`change-${piece.number}`}
            className={cx("ed-change", verdict, textOf(piece.old).length + textOf(piece.new).length < 3 && "tiny")}
            aria-current={piece.number === current}
            title={t.verdicts[verdict]}
            onClick={() => onPick(piece.number)}
          >
            {!isEmpty(piece.old) && (
              <del>
                <Words of={piece.old} />
              </del>
            )}
            {!isEmpty(piece.new) && (
              <ins>
                <Words of={piece.new} />
              </ins>
            )}
          </span>
        );
      })}
    </p>
  );
});

export function Passage({ group, whole, verdictOf, current, onPick }: Props & { group: Group; whole: boolean }) {
  const [unfolded, setUnfolded] = useState(false);
  if (group.folded && !whole && !unfolded)
    return (
      <button type="button" className="ed-fold" onClick={() => setUnfolded(true)}>
        {t.unchanged(group.blocks.length)}
      </button>
    );
  return group.blocks.map((block, at) => (
    <Paragraph
      key={at}
      block={block}
      verdicts={block.numbers.map(verdictOf).join(" ")}
      current={current !== null && block.numbers.includes(current) ? current : null}
      onPick={onPick}
    />
  ));
}
