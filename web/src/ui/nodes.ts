import type { Json, Message } from "../client/index.js";

export interface UINode {
  type: string;
  props?: object;
  children?: UINode[];
}

/** The event that a control sends. */
export interface Action {
  type: string;
  data?: Record<string, Json>;
}

export type Space = "none" | "xs" | "sm" | "md" | "lg" | "xl" | "xxl";
export type Size = "xs" | "sm" | "md" | "lg" | "xl";
export type Radius = "none" | "sm" | "md" | "lg" | "full";
export type Shadow = "none" | "sm" | "md" | "lg" | "xl";
/** A token such as "primary" or "mutedForeground", or #hex. */
export type Color = string;
/** Pixels, a Space, or a token such as "full" or "1/2". */
export type Length = number | string;
export type Orientation = "horizontal" | "vertical";
export type Align = "start" | "center" | "end" | "stretch";
export type Justify = "start" | "center" | "end" | "between" | "around";

export interface Frame {
  padding?: Space;
  width?: Length;
  maxWidth?: Length;
  height?: Length;
  flex?: number;
  overflow?: "hidden" | "visible" | "scroll" | "auto";
  group?: boolean;
  background?: Color;
  border?: boolean;
  borderColor?: Color;
  radius?: Radius;
  shadow?: Shadow;
}

export interface Flex extends Frame {
  align?: Align;
  justify?: Justify;
  gap?: Space;
  wrap?: "nowrap" | "wrap" | "wrap-reverse";
}

export interface Lettering {
  size?: Size;
  weight?: "normal" | "medium" | "semibold" | "bold";
  color?: Color;
  align?: Align;
}

export interface Field {
  name: string;
  label?: string;
  disabled?: boolean;
  onChangeAction?: Action;
}

export interface Entry extends Field {
  placeholder?: string;
  defaultValue?: string;
  required?: boolean;
  width?: Length;
}

export interface Option {
  label: string;
  value: string;
  disabled?: boolean;
}

export interface Point {
  label: string;
  value: number;
  color?: Color;
}

/** The props of each node type. */
export interface NodeProps {
  card: Pick<Frame, "background" | "padding" | "radius" | "shadow" | "group"> & { title?: string; subtitle?: string; streaming?: boolean };
  row: Flex;
  col: Flex;
  box: Frame & { onClickAction?: Action } & Partial<Record<"margin" | `${"margin" | "padding"}${"Vertical" | "Horizontal"}`, Space>>;
  spacer: { size?: Space; direction?: Orientation };
  divider: { orientation?: Orientation; color?: Color; margin?: Space };
  float: { position?: string; offsetX?: Space; offsetY?: Space; showOnHover?: boolean };
  sticky: Pick<Frame, "background" | "padding" | "width" | "maxWidth"> & { zIndex?: number } & Partial<Record<"top" | "bottom" | "left" | "right", Length>>;
  list: Pick<Flex, "padding" | "gap" | "width">;
  listItem: Pick<Flex, "padding" | "gap" | "background" | "radius" | "align"> & { onClickAction?: Action; truncate?: boolean };
  popover: { trigger?: UINode; side?: "top" | "right" | "bottom" | "left"; align?: Align; sideOffset?: number; alignOffset?: number; modal?: boolean };
  text: Lettering & { value?: string; content?: string };
  heading: Pick<Lettering, "color" | "align"> & { value: string; level?: 1 | 2 | 3 | 4 | 5 | 6 };
  markdown: Pick<Lettering, "size" | "color"> & { value: string };
  streamingText: Lettering & { eventType: string; markdown?: boolean };
  badge: { label: string; variant?: "primary" | "secondary" | "success" | "danger" | "warning" | "outline"; size?: Size };
  image: Pick<Frame, "width" | "height" | "radius"> & { src: string; alt?: string; objectFit?: "cover" | "contain" | "fill" };
  video: Pick<Frame, "width" | "height" | "radius"> & { src: string; poster?: string; aspectRatio?: string } & Partial<Record<"autoPlay" | "controls" | "loop" | "muted", boolean>>;
  icon: { name: string; size?: Size | number; color?: Color };
  chart: { data: Point[] | null; chartType?: "bar" | "line" | "area" | "pie"; title?: string; height?: Length } & Partial<Record<"showValues" | "showGrid" | "showTooltips", boolean>>;
  thread: { placeholder?: string; messages?: readonly Message[]; autoFocus?: boolean };
  button: {
    label?: string;
    type?: "button" | "submit" | "reset";
    variant?: "primary" | "secondary" | "success" | "danger" | "outline" | "ghost" | "link";
    size?: Size;
    disabled?: boolean;
    width?: Length;
    justify?: Justify;
    truncate?: boolean;
    onClickAction?: Action;
  };
  dropdown: { items?: { label: string; icon?: string; onClickAction?: Action }[] | null };
  form: { onSubmitAction?: Action; gap?: Space };
  input: Entry & { inputType?: "text" | "password" | "email" | "number" | "tel" | "url" };
  textarea: Entry & { rows?: number; onSubmitAction?: Action; submitOnEnter?: boolean };
  select: Entry & { options: Option[] | null };
  checkbox: Field & { checked?: boolean };
  radioGroup: Field & { options: Option[] | null; defaultValue?: string; orientation?: Orientation };
  colorPicker: Field & { defaultValue?: string };
  hidden: { name: string; value: string };
  label: Pick<Lettering, "size" | "color"> & { value: string; required?: boolean; htmlFor?: string };
  upload: {
    label?: string;
    multiple?: boolean;
    accept?: string;
    initialFiles?: { name: string; url: string }[];
    mode?: "append" | "replace";
    disabled?: boolean;
    onUploadAction?: Action;
  };
  themeToggle: { theme?: "light" | "dark" | "system" };
}
