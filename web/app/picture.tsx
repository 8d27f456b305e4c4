// The project's pictures: small in grids, and at full size in a dialog.
import { Download, ImageOff, X, ZoomIn, ZoomOut } from "lucide-react";
import { useCallback, useContext, useEffect, useRef, useState, type ReactNode } from "react";
import { RindUIProvider, useRindUI } from "rind/ui";
import { ClientContext } from "./api.js";

interface Fetched {
  url?: string;
  type?: string;
  failed?: boolean;
}

/** Fetches a picture, since an <img>'s own request would lack the token. The last one stays until the next is there. */
function usePicture(route: string | undefined, version?: string): Fetched {
  const client = useContext(ClientContext);
  const [fetched, setFetched] = useState<Fetched>({});
  useEffect(() => {
    if (!route) return;
    const abort = new AbortController();
    const load = async () => {
      const blob = await (await client.request(route, { signal: abort.signal })).blob();
      setFetched({ url: URL.createObjectURL(blob), type: blob.type });
    };
    load().catch(() => abort.signal.aborted || setFetched({ failed: true }));
    return () => abort.abort();
  }, [client, route, version]);
  useEffect(() => () => URL.revokeObjectURL(fetched.url ?? ""), [fetched]);
  return fetched;
}

function imageRoute(path: string): string {
  return `/image?path=${encodeURIComponent(path)}`;
}

interface ThumbProps {
  /** From the project's root. */
  path: string;
  alt: string;
  /** The longer side in pixels, up to 1440. */
  side?: number;
  /** Changes when the file at the path may have. */
  version?: string;
}

/** A small copy of a picture, fetched once it is near the screen. */
export function Thumb({ path, alt, side = 320, version }: ThumbProps) {
  const placeholder = useRef<HTMLSpanElement>(null);
  const [near, setNear] = useState(false);
  const { url, failed } = usePicture(near ? `${imageRoute(path)}&side=${side}` : undefined, version);
  useEffect(() => {
    if (!placeholder.current) return;
    // The first margin is the window's, and the second that of a box which scrolls inside it.
    const margins = { rootMargin: "300px", scrollMargin: "300px" };
    const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && setNear(true), margins);
    observer.observe(placeholder.current);
    return () => observer.disconnect();
  }, []);
  if (url) return <img className="rind-image" src={url} alt={alt} draggable={false} />;
  return (
    <span ref={placeholder} className="rind-image rind-image-empty" role="img" aria-hidden={!alt && !failed} aria-label={failed ? `Missing image: ${alt || path}` : alt}>
      {failed && <ImageOff size={20} />}
    </span>
  );
}

/** A thumbnail that opens at full size. */
export function Picture(props: ThumbProps) {
  const { openImage } = useRindUI();
  return (
    <button type="button" className="picture" aria-label={`Open ${props.alt || ownName(props.path)}`} onClick={() => openImage?.(props.path, props.alt)}>
      <Thumb {...props} />
    </button>
  );
}

/** A file's name without its extension. Artifacts and characters have files of one name, so theirs begin with the slug. */
function ownName(path: string): string {
  if (path.startsWith("data:")) return "picture";
  const stem = path.replace(/^.*[/\\]/, "").replace(/\.\w+$/, "");
  const artifact = /(?:^|\/)artifacts\/([^/]+)\/[^/]+\/[^/]+$/.exec(path)?.[1];
  if (artifact) return stem === "image" ? artifact : `${artifact}-${stem}`;
  const item = /\.(?:rind|openmelon)\/(?:characters|references)\/([^/]+)\//.exec(path)?.[1];
  return item ? `${item}-${stem}` : stem;
}

/** Lets every picture under it, the chat's too, open at full size. */
export function PictureViewer({ children }: { children: ReactNode }) {
  const [shown, setShown] = useState<{ path: string; alt: string }>();
  const open = useCallback((path: string, alt: string) => setShown({ path, alt }), []);
  return (
    <RindUIProvider openImage={open}>
      {children}
      {shown && <Viewer {...shown} onClose={() => setShown(undefined)} />}
    </RindUIProvider>
  );
}

function Viewer({ path, alt, onClose }: { path: string; alt: string; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const inlineType = /^data:(image\/\w+)/.exec(path)?.[1];
  const fetched = usePicture(inlineType ? undefined : imageRoute(path));
  const { url, type = "", failed } = inlineType ? { url: path, type: inlineType, failed: false } : fetched;
  const [zoomed, setZoomed] = useState(false);
  const close = () => dialog.current?.close();
  useEffect(() => {
    dialog.current?.showModal();
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);
  const name = ownName(path);
  const extension = type.replace("image/", "").replace("jpeg", "jpg");
  return (
    <dialog ref={dialog} className="viewer" aria-label={name} onClose={onClose} onKeyDown={(event) => event.stopPropagation()}>
      <div className="viewer-bar">
        <b className="rind-clip">{name}</b>
        <button type="button" className="rind-button" data-size="icon" aria-label={zoomed ? "Fit the window" : "Actual size"} onClick={() => setZoomed(!zoomed)}>
          {zoomed ? <ZoomOut size={18} /> : <ZoomIn size={18} />}
        </button>
        {url && <a className="rind-button" data-variant="outline" href={url} download={`${name}.${extension}`}><Download size={16} />Download</a>}
        <button type="button" className="rind-button" data-size="icon" aria-label="Close" onClick={close}><X size={18} /></button>
      </div>
      <div className="viewer-stage" data-zoomed={zoomed} tabIndex={zoomed ? 0 : undefined} onClick={(event) => event.target === event.currentTarget && close()}>
        {url && <img src={url} alt={alt || name} onClick={() => setZoomed(!zoomed)} />}
        {failed && <p className="rind-fault" role="alert">This picture can’t be read.</p>}
      </div>
    </dialog>
  );
}
