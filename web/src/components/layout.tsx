import type { Drawn } from "../ui/index.js";
import { usePress } from "./action.js";
import { color, flexStyle, frameStyle, length } from "./tokens.js";

export function Card(p: Drawn<"card">) {
  return (
    <div id={p.id} className="rind-card" style={frameStyle(p)} role="group" aria-label={p.title} aria-busy={p.streaming}>
      {(p.title || p.subtitle) && (
        <div>
          {p.title && <div className="rind-card-title">{p.title}</div>}
          {p.subtitle && <div className="rind-muted">{p.subtitle}</div>}
        </div>
      )}
      {p.children}
    </div>
  );
}

export function Row(p: Drawn<"row">) {
  return <div id={p.id} className="rind-row" style={flexStyle(p)}>{p.children}</div>;
}

export function Col(p: Drawn<"col">) {
  return <div id={p.id} className="rind-col" style={flexStyle(p)}>{p.children}</div>;
}

export function Box(p: Drawn<"box">) {
  const style = {
    ...frameStyle({ ...p, padding: undefined }),
    paddingBlock: length(p.paddingVertical ?? p.padding),
    paddingInline: length(p.paddingHorizontal ?? p.padding),
    marginBlock: length(p.marginVertical ?? p.margin),
    marginInline: length(p.marginHorizontal ?? p.margin),
  };
  return <div id={p.id} className="rind-box" style={style} {...usePress(p.onClickAction)}>{p.children}</div>;
}

export function Spacer({ size = "md", direction }: Drawn<"spacer">) {
  return <div style={{ flex: "none", [direction === "horizontal" ? "width" : "height"]: length(size) }} />;
}

export function Divider(p: Drawn<"divider">) {
  const style = { backgroundColor: color(p.color), [p.orientation === "vertical" ? "marginInline" : "marginBlock"]: length(p.margin) };
  return <hr className="rind-divider" aria-orientation={p.orientation} style={style} />;
}

export function Float({ position = "top-right", offsetX = "sm", offsetY = "sm", ...p }: Drawn<"float">) {
  const x = ["left", "right"].find((side) => position.includes(side));
  const y = ["top", "bottom"].find((side) => position.includes(side));
  const style = {
    [x ?? "left"]: x ? length(offsetX) : "50%",
    [y ?? "top"]: y ? length(offsetY) : "50%",
    translate: `${x ? 0 : "-50%"} ${y ? 0 : "-50%"}`,
  };
  return <div id={p.id} className="rind-float" data-hover={p.showOnHover || undefined} style={style}>{p.children}</div>;
}

export function Sticky(p: Drawn<"sticky">) {
  const edges = { top: length(p.top), bottom: length(p.bottom), left: length(p.left), right: length(p.right) };
  return <div id={p.id} style={{ ...frameStyle(p), ...edges, position: "sticky", zIndex: p.zIndex }}>{p.children}</div>;
}

export function List(p: Drawn<"list">) {
  return <div id={p.id} className="rind-list" role="list" style={flexStyle(p)}>{p.children}</div>;
}

export function ListItem(p: Drawn<"listItem">) {
  return (
    <div id={p.id} role="listitem">
      <div className="rind-list-item" data-truncate={p.truncate || undefined} style={flexStyle(p)} {...usePress(p.onClickAction)}>
        {p.children}
      </div>
    </div>
  );
}
