// What goes out with the pages, and the download of it all.
import { Download } from "lucide-react";
import { useContext, useState } from "react";
import { CopyButton } from "rind/components";
import { ClientContext } from "../api.js";
import { Fault, Field, Typed, useRequest } from "./controls.js";
import { undrawnIn, useEditor } from "./editor.js";
import type { Format } from "./records.js";
import { Standing } from "./standing.js";
import { Undrawn } from "./takes.js";

function tagsIn(text: string): string[] {
  return [...new Set(text.split(/[\s,，#＃]+/).filter(Boolean))];
}

export function Post({ format }: { format: Format }) {
  const { path, view, board, saved, edit } = useEditor();
  const client = useContext(ClientContext);
  const { run, busy, error } = useRequest();
  const [pdf, setPdf] = useState(false);
  const hashtags = board.hashtags?.map((tag) => `#${tag}`).join(" ") ?? "";
  const ready = saved && undrawnIn(board) === 0;
  const download = async () => {
    const response = await client.request(`${path}/zip?${new URLSearchParams({ ...format, pdf: String(pdf) }).toString()}`);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = `${view.space.id}-${view.episode.id}.zip`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };
  return (
    <>
      <h2>Post</h2>
      <Field label="Title"><Typed oneLine maxLength={200} placeholder={view.episode.title} value={board.title ?? ""} onText={(title) => edit((now) => ({ ...now, title }))} /></Field>
      <Field label="Caption"><Typed maxLength={5000} value={board.caption ?? ""} onText={(caption) => edit((now) => ({ ...now, caption }))} /></Field>
      <Field label="Hashtags">
        <Typed oneLine value={hashtags} tidy={(text) => tagsIn(text).join()} onText={(text) => edit((now) => ({ ...now, hashtags: tagsIn(text) }))} />
      </Field>
      <CopyButton text={`${board.caption ?? board.title ?? ""}\n\n${hashtags}`.trim()} label="Copy the caption" />
      <label className="rind-choice"><input type="checkbox" checked={pdf} onChange={({ target }) => setPdf(target.checked)} />With a PDF</label>
      <button type="button" className="rind-button" data-variant="primary" aria-disabled={busy || !ready} onClick={() => ready && run(download)}>
        <Download size={16} />{busy ? "Making the pages…" : "Download the post"}
      </button>
      <p className="rind-muted">A zip of the pages at the size shown, the caption and the alt text{view.video?.current && ", and the video"}.</p>
      {view.video?.current === false && (
        <p className="rind-notice" data-warning>The video is from before your last changes, so it is left out. Render it again under Video.</p>
      )}
      <Undrawn />
      <Fault>{error}</Fault>
      <Standing />
    </>
  );
}
