import { useContext } from "react";
import type { Json, Message } from "../client/index.js";
import { RindContext } from "../react/context.js";
import type { Option, UINode } from "../ui/index.js";

interface FieldProps {
  name?: string;
  label?: string;
  inputType?: string;
  options?: Option[] | null;
}

/** The line for a ui:action: in the card's own words, and with no password. */
export function Answered({ data }: { data: Record<string, Json> }) {
  const messages = useContext(RindContext)?.conversation.state.messages ?? [];
  // The server words the answer to a question, so there is no line until it has.
  const words = data._question ? data._summary : describe(data, fieldsOf(messages));
  return typeof words === "string" && <div className="rind-answer"><b>Answered</b> {words}</div>;
}

function fieldsOf(messages: readonly Message[]): FieldProps[] {
  const under = (node: UINode): FieldProps[] => [node.props ?? {}, ...(Array.isArray(node.children) ? node.children.flatMap(under) : [])];
  return messages.flatMap(({ events }) => events.filter(({ type }) => type === "ui").flatMap(({ data }) => under(data as UINode)));
}

function describe(data: Record<string, Json>, fields: FieldProps[]): string {
  const isPassword = (name: Json | undefined) => fields.some((field) => field.name === name && field.inputType === "password");
  const pairs = Object.entries(data).filter(([, value]) => value !== "").map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    if (name === "action") return text;
    const field = fields.findLast((candidate) => candidate.name === name);
    // A field that changed sends {name, value}.
    const hidden = isPassword(name) || (name === "value" && isPassword(data.name));
    const shown = hidden ? "••••••" : (field?.options?.find((option) => option.value === value)?.label ?? text);
    return `${field?.label || name}: ${shown.length > 200 ? `${shown.slice(0, 200)}…` : shown}`;
  });
  return pairs.join(" · ");
}
