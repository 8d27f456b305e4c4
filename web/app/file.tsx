import { ArrowLeft } from "lucide-react";
import { useEffect, useRef } from "react";
import { CopyButton, Image } from "rind/components";
import { Loaded, type PageProps } from "./page.js";
import { href } from "./route.js";

interface ProjectFile {
  path: string;
  kind: "text" | "image" | "other";
  text?: string;
  cut?: boolean;
}

/** A line after a path, as in main.go:12, main.go:12:5 or main.go#L12-L20. */
const lineSuffix = /(?::|#L)(\d+)(?:[:-]L?\d+)?$/;

/** Where a link leads, if it is to a file and not to the web. */
export function fileHref(address: string): string | undefined {
  const path = address.replace(/^file:\/\//, "");
  if (/^(?:[a-z][a-z\d+.-]*:|\/\/|#|$)/i.test(path.replace(lineSuffix, ""))) return undefined;
  const item = path.replace(/#(?!L\d).*/, "");
  try {
    return href({ view: "file", item: decodeURIComponent(item) });
  } catch {
    return href({ view: "file", item }); // its % is part of the name
  }
}

export const fileView = { name: "file", title: "File", Page: FilePage };

function FilePage({ item = "" }: PageProps) {
  const line = Number(lineSuffix.exec(item)?.[1]);
  const path = item.replace(lineSuffix, "");
  return (
    <div className="file">
      <header>
        <button type="button" className="rind-button" data-variant="ghost" data-size="icon" aria-label="Back" onClick={() => history.back()}>
          <ArrowLeft size={17} />
        </button>
        <h2><code>{path}</code></h2>
      </header>
      <Loaded<ProjectFile> path={`/file?path=${encodeURIComponent(path)}`}>
        {(file) => (
          <>
            {file.kind === "image" && <Image src={file.path} alt={file.path} />}
            {file.kind === "other" && <p className="rind-muted">This file is neither text nor a picture.</p>}
            {file.cut && <p className="rind-notice" data-warning>The file is long, so this is only its beginning.</p>}
            {file.kind === "text" && <Lines text={file.text ?? ""} marked={line} />}
            {file.text && !file.cut && <CopyButton text={file.text} label="Copy the text" />}
          </>
        )}
      </Loaded>
    </div>
  );
}

/** The numbers and the text are a block each, since a file may have too many lines for an element apiece. */
function Lines({ text, marked }: { text: string; marked: number }) {
  const mark = useRef<HTMLElement>(null);
  useEffect(() => {
    mark.current?.scrollIntoView({ block: "center" });
  }, [marked]);
  if (text === "") return <p className="rind-muted">This file is empty.</p>;
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const before = lines.slice(0, marked - 1).map((line) => `${line}\n`).join("");
  const after = lines.slice(marked).map((line) => `\n${line}`).join("");
  return (
    <div className="file-lines" tabIndex={0} role="group" aria-label="The file’s text">
      <pre aria-hidden>{lines.map((_, i) => i + 1).join("\n")}</pre>
      <pre>{marked >= 1 && marked <= lines.length ? <>{before}<mark ref={mark}>{lines[marked - 1]}</mark>{after}</> : lines.join("\n")}</pre>
    </div>
  );
}
