import { useContext, useEffect, useState } from "react";
import { ClientContext } from "./api.js";
import type { Artifact } from "./records.js";

/** Plays a sound or a video. It is fetched whole, since a player's own requests would lack the token. */
export function Recording({ slug, version, kind, autoPlay }: Pick<Artifact, "slug" | "version" | "kind"> & { autoPlay?: boolean }) {
  const client = useContext(ClientContext);
  const [source, setSource] = useState<string>();
  const [failed, setFailed] = useState(false);
  useEffect(() => {
    const abort = new AbortController();
    let url = "";
    const load = async () => {
      const response = await client.request(`/gallery/${encodeURIComponent(slug)}/${encodeURIComponent(version)}`, { signal: abort.signal });
      url = URL.createObjectURL(await response.blob());
      setSource(url);
    };
    load().catch(() => setFailed(!abort.signal.aborted));
    return () => {
      abort.abort();
      URL.revokeObjectURL(url);
    };
  }, [client, slug, version]);
  if (failed) return <p className="rind-fault">This {kind} can't be played here.</p>;
  const Player = kind === "video" ? "video" : "audio";
  return <Player className="recording" src={source} aria-label={slug} controls autoPlay={autoPlay} onError={() => setFailed(true)} />;
}
