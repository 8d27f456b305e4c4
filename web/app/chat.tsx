import { Check } from "lucide-react";
import { useCallback, useContext, type ReactNode } from "react";
import { is, type RindEvent } from "rind/client";
import { CopyButton, Thread } from "rind/components";
import { useRind } from "rind/react";
import { useRindUI } from "rind/ui";
import { ClientContext, getJson } from "./api.js";
import { command, interpret, suggest } from "./commands.js";
import { count, dollars } from "./format.js";
import type { Choices, Project } from "./records.js";
import { ChangesLine, ReviewView, useMoves } from "./turns.js";

export function Chat({ project }: { project: Project | undefined }) {
  const client = useContext(ClientContext);
  const commands = project?.commands;
  const returned = useMoves();
  const complete = useCallback(
    (draft: string) => suggest(draft, commands ?? [], (prefix) => getJson(client, `/completions?prefix=${encodeURIComponent(prefix)}`)),
    [client, commands],
  );
  return (
    <>
      {project?.problem && <p className="rind-notice banner" data-warning role="status">{project.problem}</p>}
      <Thread savesRules placeholder="Message rind" autoFocus={matchMedia("(hover: hover)").matches} accept="image/*,text/*"
        suggest={complete} prefill={returned} interpret={interpret} renderEvent={renderEvent} empty={<Welcome />} />
    </>
  );
}

const openers = ["What is in this project?", "Review my uncommitted changes", "Help me plan a new series"];

function Welcome() {
  const { send } = useRind();
  return (
    <div className="welcome">
      <img src="icon.svg" alt="" width={56} height={56} />
      <h2>What shall we make?</h2>
      <p className="rind-muted">Type <kbd>@</kbd> to name a file or a character, and <kbd>/</kbd> for commands.</p>
      <div className="rind-row">
        {openers.map((text) => <button key={text} type="button" className="rind-button" data-variant="outline" onClick={() => void send(text)}>{text}</button>)}
      </div>
    </div>
  );
}

/** Draws the events with which rind's commands answer. */
function renderEvent(event: RindEvent): ReactNode {
  if (is(event, "choices")) return <Picker {...event.data} />;
  if (is(event, "clipboard")) return <CopyButton text={event.data.text} label="Copy the last reply" />;
  if (is(event, "turn:changes")) return <ChangesLine {...event.data} />;
  if (is(event, "review")) return <ReviewView {...event.data} />;
  return undefined;
}

function Picker({ title, options, custom, preview, command: name }: Choices) {
  const { onAction } = useRindUI();
  return (
    <div className="rind-card picker" role="group" aria-label={title}>
      <div className="rind-card-title">{title}</div>
      {preview && <ReviewView {...preview} />}
      <div>
        {options?.map(({ value, label, detail, current }) => (
          <button key={value} type="button" className="rind-option" onClick={() => void onAction(command(name, value))}>
            <b className="rind-clip">{label ?? value}</b> <span className="rind-muted rind-clip">{detail}</span>
            {current && <Check size={15} role="img" aria-label="Current" />}
          </button>
        ))}
      </div>
      {custom && <div className="rind-muted">Or type any other after <code>/{name}</code>.</div>}
    </div>
  );
}

export function StatusLine({ project }: { project: Project }) {
  const { onAction } = useRindUI();
  const { usage, context_used: used, context_window: limit } = project;
  const spent = usage.input_tokens + usage.cached_tokens + usage.output_tokens > 0;
  const cost = usage.cost === null ? "cost unknown" : dollars(usage.cost) + (project.unpriced ? " + unknown" : "");
  const chip = (name: string, label: string | undefined, text: string) =>
    label && <button type="button" className="rind-badge" data-variant="outline" data-command={name} title={text} onClick={() => void onAction(command(name))}>{label}</button>;
  return (
    <div className="status">
      {spent && <span className="rind-muted">{limit ? `${Math.round((100 * used) / limit)}% of context` : `${count(used)} tokens`} · {cost}</span>}
      {chip("skill", project.skill, "Change the skill")}
      {chip("space", project.space, "Change the space")}
      {chip("model", project.demo ? "scripted demo" : project.model || "no model", "Change the model")}
      {chip("settings", project.mode, "Change what may run unasked")}
    </div>
  );
}
