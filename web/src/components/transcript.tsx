import { createContext, useEffect, useRef, type ReactNode } from "react";
import type { Message, RindEvent } from "../client/index.js";
import { useRind } from "../react/index.js";
import { Held, NextInput } from "../ui/question.js";
import { nextInputs, useHold } from "./answers.js";
import { Approval } from "./approval.js";
import { MessageView } from "./message.js";

export interface TranscriptProps {
  /** Shown in place of the thread's own messages. */
  messages?: readonly Message[];
  /** Draws an event type of the program's own. Return undefined for the standard drawing. */
  renderEvent?: (event: RindEvent) => ReactNode;
  /** Adds to the drawing of an event, such as a message of the user's or a tool's result. */
  renderAfter?: (event: RindEvent) => ReactNode;
  /** Shown while there are no messages. */
  empty?: ReactNode;
  /** Has approvals offer "Always, in this project", for an agent that can keep a rule. */
  savesRules?: boolean;
}

export const InTranscript = createContext(false);

/** The thread's messages and its open approvals. It follows new text unless the reader has scrolled up. */
export function Transcript({ renderEvent, empty, ...p }: TranscriptProps) {
  const rind = useRind();
  const { streaming, pending, approvals, reconnecting, error } = rind;
  const messages = p.messages ?? rind.messages;
  const view = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const sending = messages.at(-1)?.sending;
  const held = useHold(streaming || sending === true);
  const next = nextInputs(messages);

  useEffect(() => {
    if (!sending || !view.current) return;
    following.current = true;
    view.current.scrollTop = view.current.scrollHeight;
  }, [sending]);
  useEffect(() => {
    const element = view.current;
    if (!element?.firstElementChild) return;
    const observer = new ResizeObserver(() => {
      if (following.current) element.scrollTop = element.scrollHeight;
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);
  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: HTMLElement }) => {
    following.current = scrollHeight - scrollTop - clientHeight < 40 || (following.current && scrollTop >= lastTop.current);
    lastTop.current = scrollTop;
  };

  const growing = streaming ? messages.findLast((message) => !message.sending)?.runId : undefined;
  return (
    <div ref={view} className="rind-transcript" onScroll={onScroll} tabIndex={0} role="log" aria-label="Conversation" aria-busy={streaming}>
      <div className="rind-column">
        {messages.length === 0 && empty}
        <InTranscript value={true}>
          <Held value={held || pending.length > 0}>
            {messages.map((message, i) => (
              <NextInput key={message.id} value={next[i]}>
                <MessageView message={message} live={growing !== undefined && message.runId === growing} approvals={approvals}
                  renderEvent={renderEvent} renderAfter={p.renderAfter} />
              </NextInput>
            ))}
          </Held>
        </InTranscript>
        <Held value={held}>{pending.map((request) => <Approval key={request.id} request={request} savesRules={p.savesRules} />)}</Held>
        {(streaming || reconnecting) && <div className="rind-working" role="status">{reconnecting ? "Connection lost. Reconnecting…" : "Working…"}</div>}
        {error && <div className="rind-fault" role="alert">{error instanceof TypeError ? "The server can’t be reached. Is it still running?" : error.message}</div>}
      </div>
    </div>
  );
}
