// A sound or a clip of the user's: picked from their machine, or named by its path in the project.
import { FileUp } from "lucide-react";
import { useState } from "react";
import { useWrite } from "../api.js";
import { encode, FileInput } from "../uploads.js";
import { Fault, Field, useRequest } from "./controls.js";
import { useEditor } from "./editor.js";

type Kind = "audio" | "video";

/** Keeps a file with the episode, and hands its path to use. */
export function useOwnMedia(kind: Kind, use: (path: string) => void) {
  const { path } = useEditor();
  const write = useWrite();
  const { run, error } = useRequest();
  const take = (file: File) => run(async () => {
    const [upload] = await encode([file], "Save a smaller copy, or put it in the project’s folder and give the storyboard its path.");
    use((await write<{ path: string }>("POST", `${path}/media`, { ...upload, clip: kind === "video" })).path);
  });
  return { take, error };
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function PickMedia({ label, kind, onFile }: { label: string; kind: Kind; onFile: (file: File) => void }) {
  return (
    <label className="rind-button tool" data-variant="ghost" title={label}>
      <FileUp size={16} />
      <FileInput accept={`${kind}/*`} aria-label={label} onFiles={([file]) => file && onFile(file)} />
    </label>
  );
}

interface MediaFieldProps {
  label: string;
  kind: Kind;
  value: string | undefined;
  onPath: (path: string) => void;
}

/** Half a path names no file, so a typed one is handed on only when the field is left, or on Enter. */
export function MediaField({ label, kind, value = "", onPath }: MediaFieldProps) {
  const [typed, setTyped] = useState<string>();
  const own = useOwnMedia(kind, onPath);
  const done = () => {
    if (typed !== undefined && typed !== value) onPath(typed);
    setTyped(undefined);
  };
  return (
    <>
      <div className="bar media">
        <Field label={label}>
          <input className="rind-input" placeholder="Pick a file, or type its path" value={typed ?? value} onChange={({ target }) => setTyped(target.value)}
            onBlur={done} onKeyDown={({ key }) => key === "Enter" && done()} />
        </Field>
        <PickMedia label={`Pick ${label.toLowerCase()}`} kind={kind} onFile={own.take} />
      </div>
      {value.includes("/") && <p className="rind-muted rind-clip">{nameOf(value)}</p>}
      <Fault>{own.error}</Fault>
    </>
  );
}
