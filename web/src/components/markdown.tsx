import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { Fragment, memo, type ReactNode } from "react";
import { CodeBlock } from "./code.js";
import { Link } from "./link.js";
import { Image } from "./media.js";

/** Past this, text is shown plain: the parser is slow on some long inputs. */
const maxLength = 100_000;

/** Draws Markdown as elements, never as HTML: tags in it stay text, but for <br>. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const tokens = lex(text);
  return (
    <div className="rind-markdown">
      {tokens ? tokens.map((token, i) => <Block key={i} token={token} />) : <p className="rind-text">{text}</p>}
    </div>
  );
});

function lex(text: string): Token[] | undefined {
  if (text.length > maxLength || /(?:(?:>|[-*+] ) *){40}/.test(text)) return undefined;
  try {
    return new Lexer({ gfm: true, breaks: true }).lex(text);
  } catch {
    return undefined; // nested too deep for the stack
  }
}

/** While a reply streams, only its last block is drawn again. */
const Block = memo(
  function Block({ token }: { token: Token }) {
    return draw(token as MarkedToken);
  },
  (before, after) => before.token.raw === after.token.raw,
);

function all(tokens: Token[]): ReactNode {
  return tokens.map((token, i) => <Fragment key={i}>{draw(token as MarkedToken)}</Fragment>);
}

function draw(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "heading":
      return <div role="heading" aria-level={token.depth} className="rind-heading">{all(token.tokens)}</div>;
    case "blockquote":
      return <blockquote>{all(token.tokens)}</blockquote>;
    case "list":
      return token.ordered ? <ol start={token.start === "" ? 1 : token.start}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
    case "list_item":
      return <li>{all(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token);
    case "code":
      return <CodeBlock text={token.text} language={token.lang} />;
    case "hr":
      return <hr className="rind-divider" />;
    case "br":
      return <br />;
    case "strong":
      return <strong>{all(token.tokens)}</strong>;
    case "em":
      return <em>{all(token.tokens)}</em>;
    case "del":
      return <del>{all(token.tokens)}</del>;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      return link(token.href, all(token.tokens));
    case "image":
      // Loading a picture from elsewhere would tell its host whatever the model put in the address.
      return /^[\w.][^:\\]*$/.test(token.href) ? <Image src={token.href} alt={token.text} /> : link(token.href, token.text || token.href);
    case "text":
      return token.tokens ? all(token.tokens) : unescape(token.text);
    case "escape":
      return token.text;
    case "html":
      return withBreaks(token.text);
  }
}

function link(address: string, content: ReactNode): ReactNode {
  return <Link address={address}>{content}</Link>;
}

function table({ header, rows }: Tokens.Table): ReactNode {
  const cells = (row: Tokens.TableCell[], Cell: "th" | "td") => row.map((cell, i) => <Cell key={i} style={{ textAlign: cell.align ?? undefined }}>{all(cell.tokens)}</Cell>);
  return (
    <table tabIndex={0}>
      <thead><tr>{cells(header, "th")}</tr></thead>
      <tbody>{rows.map((row, i) => <tr key={i}>{cells(row, "td")}</tr>)}</tbody>
    </table>
  );
}

function withBreaks(html: string): ReactNode {
  return html.split(/<br\s*\/?>/i).map((text, i) => <Fragment key={i}>{i > 0 && <br />}{unescape(text)}</Fragment>);
}

function unescape(text: string): string {
  return text.replace(/&#?\w{1,32};/g, character);
}

const common: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&nbsp;": "\u00a0" };

/** The browser knows some 2,000 entities. It is given one alone, which can hold no tag. A server has no page, and knows the common ones. */
function character(entity: string): string {
  if (typeof document === "undefined") return common[entity] ?? entity;
  const decoder = document.createElement("textarea");
  decoder.innerHTML = entity;
  // A longer result is a name that only begins like an entity, such as &notes;.
  return Array.from(decoder.value).length <= 2 ? decoder.value : entity;
}
