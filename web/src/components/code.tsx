import { Check, Copy } from "lucide-react";
import { useState } from "react";

/** Makes controls, and the marks that hide or reorder text, visible: a person must judge what will really run. */
export function reveal(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/(?![\n\t\u200d])[\p{Cc}\p{Cf}]/gu, (c) => `‹U+${(c.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}›`);
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <button type="button" className="rind-button" data-variant="ghost" data-size="xs" onClick={() => void copy()}>
      {copied ? <Check size={13} /> : <Copy size={13} />}
      {copied ? "Copied" : label}
    </button>
  );
}

export function CodeBlock({ text, language }: { text: string; language?: string }) {
  return (
    <div className="rind-code">
      <div className="rind-code-bar"><span>{language}</span><CopyButton text={text} /></div>
      <pre tabIndex={0}><code>{text}</code></pre>
    </div>
  );
}

interface DiffLine {
  kind: "file" | "hunk" | "added" | "removed" | "same";
  number?: number;
  text: string;
}

/** Counts each hunk's lines, so that a removed line that starts with "--" isn't taken for a header. */
export function parseDiff(diff: string): DiffLine[] {
  let [oldAt, newAt, oldLeft, newLeft] = [0, 0, 0, 0];
  const lines = reveal(diff).replace(/\n$/, "").split("\n").map((text): DiffLine => {
    if (text.startsWith("\\")) return { kind: "hunk", text };
    if (oldLeft <= 0 && newLeft <= 0) {
      const hunk = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(text);
      if (hunk) [oldAt, oldLeft, newAt, newLeft] = [Number(hunk[1]), Number(hunk[2] ?? 1), Number(hunk[3]), Number(hunk[4] ?? 1)];
      return { kind: hunk ? "hunk" : "file", text };
    }
    const kind = text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "same";
    const number = kind === "removed" ? oldAt : newAt;
    if (kind !== "added") [oldAt, oldLeft] = [oldAt + 1, oldLeft - 1];
    if (kind !== "removed") [newAt, newLeft] = [newAt + 1, newLeft - 1];
    return { kind, number, text };
  });
  return lines.flatMap((line, i) => {
    if (line.kind !== "file") return line;
    if (line.text.startsWith("--- ")) return [];
    return line.text.startsWith("+++ ") ? { ...line, text: fileTitle(lines[i - 1]?.text ?? "", line.text) } : line;
  });
}

function fileTitle(...headers: [string, string]): string {
  const [before, after] = headers.map((header) => header.slice(4).replace(/^[ab]\//, ""));
  if (before === "/dev/null") return `${after ?? ""} (new)`;
  if (after === "/dev/null") return `${before ?? ""} (deleted)`;
  return [...new Set([before, after])].join(" → ");
}

/** A unified diff. */
export function Diff({ text }: { text: string }) {
  const lines = parseDiff(text);
  return (
    <div className="rind-diff" tabIndex={0} role="group" aria-label="Diff">
      {lines.map(({ kind, number, text }, i) => (
        <div key={i} data-kind={kind} data-number={number}>{number === undefined ? text : <><span>{text[0]}</span>{text.slice(1)}</>}</div>
      ))}
    </div>
  );
}
