// Pictures from the user's machine: dropped, pasted or picked.
import { ImagePlus, X } from "lucide-react";
import { useEffect, useState, type ComponentProps, type DragEvent, type ReactNode } from "react";
import { IconButton } from "./actions.js";

/** What fits in the server's 32 MB, as base64. */
const maxMegabytes = 23;

export interface Upload {
  name: string;
  data: string;
}

export async function encode(files: File[], ifTooLarge = "Add fewer, or smaller copies."): Promise<Upload[]> {
  const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
  if (megabytes > maxMegabytes) {
    throw new Error(`That is ${Math.ceil(megabytes)} MB, and ${maxMegabytes} MB can be sent at once. ${ifTooLarge}`);
  }
  return Promise.all(files.map(async (file) => ({ name: file.name, data: await base64Of(file) })));
}

/** A file's bytes, as JSON carries them. */
export function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} can’t be read. Is it a folder?`));
    reader.readAsDataURL(file);
  });
}

type OnFiles = (files: File[]) => void;

/** Props for an element that takes dropped files. Of nested ones, the innermost gets them. */
export function useDrop(onFiles: OnFiles | undefined) {
  const [over, setOver] = useState(false);
  const take = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // or the browser would leave the app for the file
    event.stopPropagation();
    setOver(event.type === "dragover" && onFiles !== undefined);
    if (event.type === "drop") onFiles?.([...event.dataTransfer.files]);
  };
  return { "data-dropping": over, onDragOver: take, onDragLeave: take, onDrop: take };
}

/** A page that takes files which are dropped on it, or pasted while no dialog is open. */
export function DropPage({ onFiles, children }: { onFiles: OnFiles; children: ReactNode }) {
  useEffect(() => {
    const paste = (event: ClipboardEvent) => {
      const files = [...(event.clipboardData?.files ?? [])];
      if (files.length > 0 && !document.querySelector("dialog[open]")) onFiles(files);
    };
    addEventListener("paste", paste);
    return () => removeEventListener("paste", paste);
  }, [onFiles]);
  return <div className="drop-page" {...useDrop(onFiles)}>{children}</div>;
}

/** The hidden input of a label that picks files. It can pick the same one twice in a row. */
export function FileInput({ onFiles, ...rest }: { onFiles: OnFiles } & Pick<ComponentProps<"input">, "accept" | "multiple" | "aria-label">) {
  return (
    <input className="rind-hidden" type="file" {...rest} onChange={({ target }) => {
      onFiles([...(target.files ?? [])]);
      target.value = "";
    }} />
  );
}

export function PickFiles({ label, onFiles }: { label: string; onFiles: OnFiles }) {
  return (
    <label className="pick-files">
      <ImagePlus size={20} />
      <span>Drop, paste or <u>pick</u></span>
      <FileInput accept="image/*" multiple aria-label={label} onFiles={onFiles} />
    </label>
  );
}

/** The pictures that a form will send. */
export function Picked({ files, onChange }: { files: File[]; onChange: OnFiles }) {
  return (
    <div className="album">
      {files.map((file, i) => (
        <figure key={i}>
          <Preview file={file} />
          <figcaption>
            <span className="rind-clip rind-muted">{file.name}</span>
            <IconButton label={`Leave out ${file.name}`} onClick={() => onChange(files.filter((_, at) => at !== i))}><X size={15} /></IconButton>
          </figcaption>
        </figure>
      ))}
      <PickFiles label="Pictures" onFiles={(more) => onChange([...files, ...more])} />
    </div>
  );
}

function Preview({ file }: { file: File }) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [file]);
  return <img className="rind-image" src={url} alt="" draggable={false} />;
}
