import { Monitor, Moon, Sun } from "lucide-react";
import { createContext, useContext, useEffect, useRef, useState, type CSSProperties, type KeyboardEvent, type ReactNode } from "react";
import { RindRenderer, type Drawn } from "../ui/index.js";
import { InForm, useAct } from "./action.js";
import { Icon } from "./icon.js";
import { flexStyle } from "./tokens.js";

/** Set inside a popup's trigger, which is itself the button. */
const InTrigger = createContext(false);

export function Button({ type = "button", variant = "primary", ...p }: Drawn<"button">) {
  const act = useAct();
  const look = { id: p.id, className: "rind-button", "data-variant": variant, "data-size": p.size, "data-truncate": p.truncate || undefined, style: flexStyle(p) };
  const caption = p.children ?? p.label;
  const form = useContext(InForm);
  if (useContext(InTrigger)) return <span {...look}>{caption}</span>;
  const own = p.onClickAction;
  const joinsForm = type === "submit" && own && form && (form.action?.type ?? own.type) === own.type;
  // The form sends this button's data with the fields, so that one press is one event.
  if (joinsForm) return <button {...look} type={type} aria-label={p.label || undefined} disabled={p.disabled} data-action={JSON.stringify(own)}>{caption}</button>;
  return <button {...look} type={type} aria-label={p.label || undefined} disabled={p.disabled} onClick={() => void act(own)}>{caption}</button>;
}

interface PopupProps {
  role: "menu" | "dialog";
  trigger: ReactNode;
  modal?: boolean;
  style: CSSProperties;
  children: (close: () => void) => ReactNode;
}

function Popup({ role, trigger, modal, style, children }: PopupProps) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const stops = () => [...(panel.current?.querySelectorAll<HTMLElement>("button, a, input, select, textarea") ?? [])];
  const close = () => {
    setOpen(false);
    button.current?.focus();
  };
  useEffect(() => {
    if (open) (stops()[0] ?? panel.current)?.focus();
  }, [open]);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") close();
    const arrows: Record<string, number | undefined> = role === "menu" ? { ArrowDown: 1, ArrowUp: -1 } : {};
    const move = modal && event.key === "Tab" ? (event.shiftKey ? -1 : 1) : arrows[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const all = stops();
    all.at((all.indexOf(event.target as HTMLElement) + move) % all.length)?.focus();
  };
  return (
    <div className="rind-popup" onBlur={(event) => setOpen(open && event.currentTarget.contains(event.relatedTarget))}>
      <button ref={button} type="button" className="rind-trigger" aria-haspopup={role} aria-expanded={open} onClick={() => setOpen(!open)}>
        <InTrigger value={true}>{trigger}</InTrigger>
      </button>
      {open && (
        // Safari gives a clicked button no focus, so the panel would close before the click.
        <div ref={panel} className="rind-panel" role={role} aria-label={role === "menu" ? "Menu" : "Details"} tabIndex={-1} style={style} onKeyDown={onKeyDown}
          onMouseDown={role === "menu" ? (event) => event.preventDefault() : undefined}>
          {children(close)}
        </div>
      )}
    </div>
  );
}

export function Dropdown(p: Drawn<"dropdown">) {
  const act = useAct();
  return (
    <Popup role="menu" trigger={p.children ?? <Button label="Options" variant="outline" />} style={{ top: "calc(100% + 4px)", left: 0 }}>
      {(close) =>
        p.items?.map((item, i) => (
          <button key={i} type="button" role="menuitem" className="rind-option" onClick={() => { close(); void act(item.onClickAction); }}>
            {item.icon && <span aria-hidden><Icon name={item.icon} /></span>}
            {item.label}
          </button>
        ))
      }
    </Popup>
  );
}

export function Popover({ side = "bottom", align = "start", sideOffset = 4, alignOffset = 0, ...p }: Drawn<"popover">) {
  const opposite = { top: "bottom", bottom: "top", left: "right", right: "left" }[side];
  const across = side === "top" || side === "bottom";
  const [start, end] = across ? (["left", "right"] as const) : (["top", "bottom"] as const);
  const style = {
    [opposite]: `calc(100% + ${sideOffset}px)`,
    [align === "end" ? end : start]: align === "center" ? `calc(50% + ${alignOffset}px)` : alignOffset,
    translate: align === "center" ? (across ? "-50% 0" : "0 -50%") : undefined,
  };
  const trigger = p.trigger ? <RindRenderer node={p.trigger} /> : <Button label="More" variant="outline" />;
  return <Popup role="dialog" trigger={trigger} modal={p.modal} style={style}>{() => p.children}</Popup>;
}

const themes = [["light", Sun], ["system", Monitor], ["dark", Moon]] as const;

/** Sets data-theme on the page, and remembers it. */
export function ThemeToggle(p: Drawn<"themeToggle">) {
  const [theme, setTheme] = useState<string>();
  useEffect(() => setTheme(localStorage.getItem("rind-theme") ?? p.theme ?? "system"), [p.theme]);
  useEffect(() => {
    if (theme) document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <div id={p.id} className="rind-toggle" role="group" aria-label="Theme">
      {themes.map(([name, Glyph]) => (
        <button key={name} type="button" aria-label={`Use the ${name} theme`} aria-pressed={theme === name}
          onClick={() => { localStorage.setItem("rind-theme", name); setTheme(name); }}>
          <Glyph size={15} />
        </button>
      ))}
    </div>
  );
}
