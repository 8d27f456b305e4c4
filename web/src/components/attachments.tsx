import { FileText, X } from "lucide-react";
import { memo, useEffect, useState, type RefObject } from "react";
import type { Attachment } from "../client/index.js";
import { readDataUrl } from "./action.js";
import { Image } from "./media.js";

export interface AttachmentRules {
  /** The most files in one message, and their size together. */
  limits?: { files: number; megabytes: number };
  /** Rejects, with the reason as its message, for a file that the agent couldn't take. */
  checkFile?: (file: Attachment) => Promise<unknown>;
}

/** How each kind of picture begins in base64. */
const pictureTypes = { iVBORw0KGgo: "png", "/9j/": "jpeg", R0lGOD: "gif", UklGR: "webp" };

function pictureUrl({ data = "" }: Attachment): string | undefined {
  const type = Object.entries(pictureTypes).find(([start]) => data.startsWith(start))?.[1];
  return type && `data:image/${type};base64,${data}`;
}

async function readFile(file: File, others: Attachment[], { limits, checkFile }: AttachmentRules): Promise<Attachment> {
  const bytes = others.reduce((sum, { data = "" }) => sum + data.length * 0.75, file.size);
  if (file.size === 0) throw new Error("it is empty");
  if (limits && others.length >= limits.files) throw new Error(`a message takes at most ${limits.files} files`);
  if (limits && bytes > limits.megabytes * 2 ** 20) throw new Error(`a message takes at most ${limits.megabytes} MB of files`);
  const url = await readDataUrl(file).catch(() => Promise.reject(new Error("it is a folder, or can’t be read")));
  const read = { name: file.name, data: url.slice(url.lastIndexOf(",") + 1) };
  await checkFile?.(read);
  return read;
}

/** Returns the chosen files that may join the attached ones, and a sentence for each that may not. */
export async function readFiles(chosen: File[], attached: Attachment[], rules: AttachmentRules) {
  const taken: Attachment[] = [];
  const refusals: string[] = [];
  for (const file of chosen) {
    try {
      taken.push(await readFile(file, [...attached, ...taken], rules));
    } catch (error) {
      const why = error instanceof Error && !(error instanceof TypeError) ? error.message : "the server can’t be reached";
      refusals.push(`${file.name} was not attached: ${why}.`);
    }
  }
  return { taken, refusals };
}

/** Takes the files that are dropped on a composer or its thread, and says whether some are held over it. */
export function useDrop(composer: RefObject<HTMLElement | null>, take: ((files: File[]) => void) | undefined): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const zone = composer.current?.closest<HTMLElement>(".rind-thread") ?? composer.current;
    if (!zone || !take) return;
    const handle = (event: DragEvent) => {
      const forCard = event.target instanceof HTMLInputElement;
      const wanted = !forCard && event.dataTransfer?.types.includes("Files") === true;
      setOver(wanted && event.type === "dragover");
      if (wanted) event.preventDefault();
      if (wanted && event.type === "drop") take([...event.dataTransfer.files]);
    };
    const abort = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) zone.addEventListener(type, handle, { signal: abort.signal });
    return () => abort.abort();
  }, [composer, take]);
  return over;
}

function Named({ file }: { file: Attachment }) {
  return <span className="rind-file"><FileText size={15} /><span className="rind-clip">{file.name || "Attachment"}</span></span>;
}

/** A draft's files. It isn't drawn again for each key, since a picture's address is as long as the picture. */
export const Attached = memo(function Attached({ files, onRemove }: { files: Attachment[]; onRemove: (file: Attachment) => void }) {
  if (files.length === 0) return null;
  return (
    <ul className="rind-attached" aria-label="Attachments">
      {files.map((file, i) => {
        const url = pictureUrl(file);
        return (
          <li key={i} title={file.name}>
            {url ? <img src={url} alt={file.name ?? ""} /> : <Named file={file} />}
            <button type="button" aria-label={`Remove ${file.name ?? ""}`} onClick={() => onRemove(file)}><X size={13} /></button>
          </li>
        );
      })}
    </ul>
  );
});

/** A sent message's files. */
export function Sent({ files }: { files: Attachment[] | undefined }) {
  if (!files?.length) return null;
  return (
    <div className="rind-sent">
      {files.map((file, i) => {
        const url = pictureUrl(file);
        return url ? <Image key={i} src={url} alt={file.name} /> : <Named key={i} file={file} />;
      })}
    </div>
  );
}
