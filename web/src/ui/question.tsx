"use client";
import { createContext, useContext, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import type { Input, Json, RindEvent } from "../client/index.js";
import { handOnFocus } from "./focus.js";
import type { UINode } from "./nodes.js";

/** The user's first message or answer after the part of the thread that is being drawn. */
export const NextInput = createContext<RindEvent | undefined>(undefined);

/** Set while the thread takes no answers: during a run, and for a moment after it. */
export const Held = createContext(false);

/** Set inside a question that takes no answer now. */
export const Locked = createContext(false);

type Values = Record<string, Json | undefined>;

/** The id of a card that a model drew to get one answer, or undefined for any other tree. */
export function questionId(node: UINode): string | undefined {
  const id = (node.props as Values | undefined)?.id;
  return typeof id === "string" && id.startsWith("rind-question-") ? id : undefined;
}

interface QuestionProps {
  node: UINode;
  send: (event: Input) => Promise<boolean>;
  /** Draws a tree whose controls send by the given function. */
  children: (node: UINode, send: QuestionProps["send"]) => ReactNode;
}

/** Takes one answer, with every field, from whichever control. From then on it shows that answer. */
export function Question({ node, send, children }: QuestionProps) {
  const next = useContext(NextInput);
  const held = useContext(Held);
  const [sent, setSent] = useState(false);
  const frame = useRef<HTMLFieldSetElement>(null);
  const data = next?.data as Values | undefined;
  const answer = data?._question === questionId(node) ? data : undefined;
  const locked = sent || held || next !== undefined;

  const answerWith = async (event: Input) => {
    if (locked || !frame.current) return false;
    const entered = fieldValues(frame.current);
    handOnFocus(frame.current);
    setSent(true);
    const taken = await send({ ...event, data: { ...(event.data as Values), ...entered } });
    setSent(taken);
    return taken;
  };
  return (
    <fieldset ref={frame} className="rind-question" disabled={locked} data-closed={next && (answer ? "answered" : "passed")} onKeyDown={guardEnter}>
      <Locked value={locked}>{children(answer ? answered(node, answer) : node, answerWith)}</Locked>
    </fieldset>
  );
}

/** Enter in a field presses the submit button, which is a guess unless there is no other. */
function guardEnter(event: KeyboardEvent): void {
  const field = event.target as HTMLInputElement;
  if (event.key === "Enter" && field.tagName === "INPUT" && field.form?.querySelector("button[type=button].rind-button")) event.preventDefault();
}

function fieldValues(frame: HTMLElement): Values {
  const entries = [...frame.querySelectorAll("form")].flatMap((form) => [...new FormData(form)]);
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}

interface Answerable {
  name?: string;
  type?: string;
  onClickAction?: { data?: Values };
  onSubmitAction?: { data?: Values };
}

/** The tree with an answer's values in its fields, and only the button that was pressed in colour. */
function answered(node: UINode, answer: Values, submit?: Answerable["onSubmitAction"]): UINode {
  const props = (node.props ?? {}) as Answerable;
  const value = props.name === undefined ? undefined : answer[props.name];
  let change = {};
  if (node.type === "button") {
    const action = props.type === "submit" ? submit : props.onClickAction;
    change = { variant: action?.data?._choice === answer._choice ? "primary" : "outline" };
  } else if (value !== undefined) {
    // A new key makes a new field, which forgets what was typed into this one.
    change = { key: "answered", ...(node.type === "checkbox" ? { checked: value !== "" } : { defaultValue: value }) };
  }
  const children = node.children?.map((child) => answered(child, answer, props.onSubmitAction ?? submit));
  return { ...node, props: { ...props, ...change }, children };
}
