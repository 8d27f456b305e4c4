import type { CSSProperties } from "react";
import type { Color, Flex, Frame, Length, Lettering } from "../ui/index.js";

/** A token becomes a CSS variable. Nothing else from a node reaches a style, so none can fetch an address. */
export function token(kind: string, name: string | undefined): string | undefined {
  return name !== undefined && /^[a-z]+$/i.test(name) ? `var(--rind-${kind}-${name})` : undefined;
}

export function color(name: Color | undefined): string | undefined {
  return name !== undefined && /^#[\da-f]{3,8}$/i.test(name) ? name : token("color", name);
}

export function length(value: Length | undefined): string | number | undefined {
  if (typeof value !== "string" || value === "auto" || /^[\d.]+(px|r?em|%)$/.test(value)) return value;
  if (value === "full") return "100%";
  if (value === "min" || value === "max") return `${value}-content`;
  return /^\d\/\d$/.test(value) ? `calc(100% * ${value})` : token("space", value);
}

export function frameStyle(p: Frame): CSSProperties {
  const filled = ["primary", "success", "danger", "warning", "info", "foreground"].includes(p.background ?? "");
  return {
    padding: length(p.padding),
    width: length(p.width),
    maxWidth: length(p.maxWidth),
    height: length(p.height),
    flex: p.flex,
    overflow: p.overflow,
    backgroundColor: color(p.background),
    color: filled ? color("background") : undefined,
    border: p.border ? `1px solid ${color(p.borderColor ?? "border") ?? ""}` : undefined,
    borderRadius: token("radius", p.radius),
    boxShadow: token("shadow", p.shadow),
  };
}

export function flexStyle(p: Flex): CSSProperties {
  const spread = p.justify === "between" || p.justify === "around";
  return { ...frameStyle(p), alignItems: p.align, justifyContent: spread ? `space-${p.justify ?? ""}` : p.justify, gap: length(p.gap), flexWrap: p.wrap };
}

export function letteringStyle(p: Lettering): CSSProperties {
  return {
    fontSize: token("size", p.size),
    fontWeight: token("weight", p.weight),
    color: color(p.color),
    textAlign: p.align === "stretch" ? "justify" : p.align,
  };
}
