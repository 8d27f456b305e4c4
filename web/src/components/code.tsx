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
  return withTitles(lines);
}

/** What the header lines say of one file. */
interface FileHeader {
  before: string;
  after: string;
  remarks: string[];
}

/** Replaces each file's header lines with one title. A line that is no known header stays. */
function withTitles(lines: DiffLine[]): DiffLine[] {
  const drawn: DiffLine[] = [];
  let open: FileHeader | undefined;
  const close = () => {
    if (open) drawn.push({ kind: "file", text: fileTitle(open) });
    open = undefined;
  };
  for (const line of lines) {
    const isGit = line.text.startsWith("diff --git ");
    if (line.kind === "file" && (isGit || (!open && line.text.startsWith("--- ")))) {
      close();
      open = { before: "", after: "", remarks: [] };
    }
    if (line.kind === "file" && open && readHeader(open, line.text)) continue;
    close();
    drawn.push(line);
  }
  close();
  return drawn;
}

const headers = /^(diff --git|---|\+\+\+|rename from|rename to|new file mode|deleted file mode|old mode|new mode|Binary files|(?:similarity )?index) (.*)$/;
const absent = "/dev/null";

function readHeader(file: FileHeader, text: string): boolean {
  const [, name, value = ""] = headers.exec(text) ?? [];
  const path = (quoted: string) => unquote(quoted.replace(/\t$/, "")).replace(/^[ab]\//, "");
  // The two halves are the same unless the file was renamed, and then later headers name it.
  if (name === "diff --git") file.before = file.after = path(value.slice(0, value.length >> 1));
  else if (name === "---") file.before = path(value);
  else if (name === "+++") file.after = path(value);
  else if (name === "rename from") file.before = unquote(value);
  else if (name === "rename to") file.after = unquote(value);
  else if (name === "new file mode") file.before = absent;
  else if (name === "deleted file mode") file.after = absent;
  else if (name === "new mode") file.remarks.push({ 100755: "made executable", 100644: "no longer executable" }[value] ?? text);
  else if (name === "Binary files") file.remarks.push("binary");
  return name !== undefined;
}

/** Reads a name in C's quotes, where git writes bytes outside ASCII in octal. Escaped controls stay escaped. */
function unquote(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  const decode = (octal: string) => new TextDecoder().decode(Uint8Array.from(octal.split("\\").slice(1), (byte) => parseInt(byte, 8)));
  return reveal(name.slice(1, -1).replace(/\\(["\\])|(?:\\[0-7]{3})+/g, (all, escaped?: string) => escaped ?? decode(all)));
}

function fileTitle({ before, after, remarks }: FileHeader): string {
  const names = [...new Set([before, after])].filter((name) => name !== absent).join(" → ");
  const notes = [...(before === absent ? ["new"] : after === absent ? ["deleted"] : []), ...remarks];
  return notes.length > 0 ? `${names} (${notes.join(", ")})` : names;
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
