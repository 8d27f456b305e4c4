import { ImageOff } from "lucide-react";
import { useEffect, useRef, useState, type KeyboardEvent } from "react";
import { safeUrl, useRindUI, type Drawn } from "../ui/index.js";
import { frameStyle } from "./tokens.js";

export function Image(p: Drawn<"image">) {
  return <Picture key={p.src} {...p} />;
}

function Picture(p: Drawn<"image">) {
  const { loadImage, openImage } = useRindUI();
  const inline = p.src.startsWith("data:image/");
  const load = inline ? undefined : loadImage;
  const placeholder = useRef<HTMLSpanElement>(null);
  const [loaded, setLoaded] = useState<string>();
  const [failed, setFailed] = useState(false);
  // An image in a link or a control leaves the press to that.
  const [inControl, setInControl] = useState(false);

  // Like a lazy <img>, it waits until it is near the screen.
  useEffect(() => {
    if (!load || !placeholder.current) return;
    const abort = new AbortController();
    let url = "";
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      load(p.src, abort.signal).then(
        (blob) => setLoaded((url = URL.createObjectURL(blob))),
        () => setFailed(!abort.signal.aborted),
      );
    }, { rootMargin: "400px" });
    observer.observe(placeholder.current);
    return () => {
      observer.disconnect();
      abort.abort();
      URL.revokeObjectURL(url);
    };
  }, [load, p.src]);

  const src = load ? loaded : inline ? p.src : safeUrl(p.src);
  const style = { ...frameStyle(p), objectFit: p.objectFit };
  if (src && !failed) {
    const open = () => openImage?.(p.src, p.alt ?? "");
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      open();
    };
    const opener = openImage && !inControl && { role: "button", tabIndex: 0, "aria-label": `Open ${p.alt || "the image"}`, onClick: open, onKeyDown };
    return (
      <img id={p.id} className="rind-image" src={src} alt={p.alt || (opener ? "Image" : "")} style={style} referrerPolicy="no-referrer" {...opener}
        onLoad={(event) => setInControl(Boolean(event.currentTarget.parentElement?.closest("a, button, [role=button]")))} onError={() => setFailed(true)} />
    );
  }
  const missing = failed || !load;
  return (
    <span ref={placeholder} className="rind-image rind-image-empty" style={style} role="img" aria-label={missing ? `Missing image: ${p.alt || p.src}` : p.alt || "Image"}>
      {missing && <ImageOff size={20} />}
    </span>
  );
}

export function Video({ controls = true, ...p }: Drawn<"video">) {
  return (
    <video
      id={p.id}
      className="rind-image"
      src={safeUrl(p.src)}
      poster={p.poster && safeUrl(p.poster)}
      controls={controls}
      autoPlay={p.autoPlay}
      loop={p.loop}
      muted={p.muted}
      playsInline
      style={{ ...frameStyle(p), aspectRatio: p.aspectRatio }}
    />
  );
}
