const shownLines = 8;

/** The end of what a running call has written, with a bar if its last line is a percentage or "3 of 8". */
export function LiveOutput({ text }: { text: string }) {
  const lines = text.trimEnd().split("\n").slice(-shownLines);
  const last = lines.at(-1) ?? "";
  const [, done, total = "100"] = /(\d+)(?:%| of (\d+))$/.exec(last) ?? [];
  return (
    <div className="rind-live">
      <pre className="rind-output" aria-live="off">{lines.join("\n")}</pre>
      {done && <progress value={done} max={total} aria-label={last} />}
    </div>
  );
}
