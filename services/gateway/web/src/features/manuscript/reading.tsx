import type { Schemas } from "@/api/client";
import { cx } from "@/ui";
import type { Paragraph } from "./prose";

export function Prose({ paragraphs }: { paragraphs: Paragraph[] }) {
  return (
    <div className="ms-reading prose book">
      {paragraphs.map(({ spans }, index) => (
        <p key={index}>
          {spans.map(({ text, italic, bold, note }, at) =>
            note ? (
              <sup key={at} data-note title={note} />
            ) : (
              <span key={at} className={cx(italic && "ms-italic", bold && "ms-bold")}>
                {text}
              </span>
            ),
          )}
        </p>
      ))}
    </div>
  );
}

export function Differences({ of }: { of: Schemas["Difference"][] }) {
  return (
    <ul className="ms-differences plain-list serif">
      {of.map(({ before, removed, added, after }, index) => (
        <li key={index}>
          {before}
          {removed && <del>{removed}</del>}
          {added && <ins>{added}</ins>}
          {after}
        </li>
      ))}
    </ul>
  );
}
