// A picture of the user's own for a shot: picked, dropped or pasted.
import { ImagePlus } from "lucide-react";
import type { ClipboardEvent, DragEvent } from "react";
import { useWrite } from "../api.js";
import { base64Of, FileInput } from "../uploads.js";
import { useRequest } from "./controls.js";
import { useEditor } from "./editor.js";
import type { Shot, Take } from "./records.js";

/** Keeps a file as a take of the shot, and hands its path to use. Spread receiver on the element that takes drops. */
export function useOwnPicture(shot: Shot, use: (path: string) => void) {
  const { path } = useEditor();
  const write = useWrite();
  const { run, error } = useRequest();
  const take = (file: File | undefined) => file && run(async () => use((await write<Take>("POST", `${path}/takes`, { shot, image: await base64Of(file) })).path));
  const receive = (event: DragEvent | ClipboardEvent, { files }: DataTransfer) => {
    if (files.length > 0) event.preventDefault();
    take(files[0]);
  };
  const receiver = {
    onDragOver: (event: DragEvent) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
    onDrop: (event: DragEvent) => receive(event, event.dataTransfer),
    onPaste: (event: ClipboardEvent) => receive(event, event.clipboardData),
  };
  return { take, receiver, error };
}

export function OwnPicture({ onFile }: { onFile: (file: File | undefined) => void }) {
  return (
    <label className="rind-button" data-variant="outline">
      <ImagePlus size={16} />Use my own
      <FileInput accept="image/*" onFiles={([file]) => onFile(file)} />
    </label>
  );
}
