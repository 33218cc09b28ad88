import { Marked, type MarkedToken, type Token } from "marked";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { cx } from "@/ui";
import "./text.css";

/** A stretch of the text, in UTF-16 offsets, to be drawn specially. Emphasis may cut it into several pieces. */
export interface TextMark {
  start: number;
  end: number;
  render: (piece: string, last: boolean) => ReactNode;
}

// With these rules off, HTML, links and images are ordinary characters: shown as written, and never fetched.
const off = () => undefined;
const markdown = new Marked({
  tokenizer: {
    html: off,
    tag: off,
    link: off,
    reflink: off,
    def: off,
    autolink: off,
    url: off,
    code: off,
    del: off,
    lheading: off,
  },
});

function render(source: string, marks: TextMark[]): ReactNode {
  let cursor = 0;

  // Tokens carry no positions, but their lines occur in the source in order.
  function marked(line: string): ReactNode[] {
    const start = source.indexOf(line, cursor);
    if (start < 0) return [line];
    const end = (cursor = start + line.length);
    const pieces: ReactNode[] = [];
    let at = start;
    for (const mark of marks) {
      const [from, to] = [Math.max(mark.start, at), Math.min(mark.end, end)];
      if (from >= to) continue;
      const last = !/[^\s*_]/.test(source.slice(to, mark.end));
      pieces.push(source.slice(at, from), mark.render(source.slice(from, to), last));
      at = to;
    }
    return [...pieces, source.slice(at, end)];
  }

  const group = (nodes: ReactNode[]) => createElement(Fragment, null, ...nodes);
  const leaf = (text: string) => (marks.length ? group(text.split(/(\n)/).flatMap(marked)) : text);
  const all = (tokens: Token[]) => group((tokens as MarkedToken[]).map(one));

  function one(token: MarkedToken): ReactNode {
    switch (token.type) {
      case "space":
        return null;
      case "paragraph":
        return <p>{all(token.tokens)}</p>;
      case "heading":
        return <h3>{all(token.tokens)}</h3>;
      case "blockquote":
      case "strong":
      case "em":
      case "list_item":
        return createElement(token.type === "list_item" ? "li" : token.type, null, all(token.tokens));
      case "list":
        return token.ordered ? <ol start={Number(token.start)}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
      case "table":
        return (
          <table className="table">
            <thead>
              <tr>{group(token.header.map((cell) => <th>{all(cell.tokens)}</th>))}</tr>
            </thead>
            <tbody>
              {group(token.rows.map((row) => <tr>{group(row.map((cell) => <td>{all(cell.tokens)}</td>))}</tr>))}
            </tbody>
          </table>
        );
      case "code":
        return <pre>{leaf(token.text)}</pre>;
      case "codespan":
        return <code>{leaf(token.text)}</code>;
      case "hr":
        return <hr />;
      case "br":
        return <br />;
      case "escape":
        return leaf(token.text);
      case "text":
        return token.tokens ? all(token.tokens) : leaf(token.raw);
      default:
        return leaf(token.raw);
    }
  }

  try {
    return all(markdown.lexer(source));
  } catch {
    // A model stuck in a loop can nest quotations deeper than the stack.
    return <p>{source}</p>;
  }
}

/** Closes emphasis that is still being written, so that its asterisks do not flash by. */
function closeEmphasis(text: string): string {
  const open = /(?<=^|[\s(“«"])(\*{1,3})([^\s*][^*\n]*)?(\**)$/.exec(text);
  if (!open) return text;
  const [, stars, words] = open;
  return text.slice(0, open.index) + (words ? stars + words.trimEnd() + stars : "");
}

interface Props {
  text: string;
  marks?: TextMark[];
  streaming?: boolean;
  className?: string;
}

/** A model's Markdown as inert React elements: emphasis, lists, quotations, headings and tables, and nothing else. */
export const ModelText = memo(function ModelText({ text, marks = [], streaming, className }: Props) {
  return (
    <div className={cx("prose model-text", streaming && "streaming", className)} dir="auto">
      {render(
        streaming ? closeEmphasis(text) : text,
        marks.toSorted((a, b) => a.start - b.start),
      )}
    </div>
  );
});
