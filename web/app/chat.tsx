import { Check } from "lucide-react";
import { useCallback, useContext, useState, type ReactNode } from "react";
import { is, type Attachment, type Input, type RindEvent } from "rind/client";
import { CopyButton, Thread } from "rind/components";
import { useRind } from "rind/react";
import { useRindUI } from "rind/ui";
import { once } from "./actions.js";
import { ClientContext, getJson } from "./api.js";
import { CardDraft } from "./card-drafts.js";
import { command, interpret, isCommand, suggest } from "./commands.js";
import { useKeptDraft } from "./drafts.js";
import { openEpisode } from "./episode/context.js";
import { count, dollars } from "./format.js";
import { useEscapeToStop } from "./keyboard.js";
import { ModeSwitch } from "./mode.js";
import { useConfirm } from "./confirm.js";
import type { Choices, Project } from "./records.js";
import { drawReport } from "./report.js";
import { EpisodeLink } from "./results.js";
import { Changes, drawRewound, ReviewView, Turns, TurnStart, useMoves } from "./turns.js";

/** A request holds 32 MB, and base64 makes files a third larger. */
const limits = { files: 16, megabytes: 23 };

interface ChatProps {
  project: Project | undefined;
  /** What the draft is kept under. */
  draftKey: string;
  besideEpisode: boolean;
  onModeChanged: () => void;
}

export function Chat({ project, draftKey, besideEpisode, onModeChanged }: ChatProps) {
  const client = useContext(ClientContext);
  const commands = project?.commands;
  const returned = useMoves();
  const kept = useKeptDraft(draftKey);
  const [ask, question] = useConfirm();
  useEscapeToStop();
  const complete = useCallback(
    (draft: string) => suggest(draft, commands ?? [], (prefix) => getJson(client, `/completions?prefix=${encodeURIComponent(prefix)}`)),
    [client, commands],
  );
  const checkFile = (file: Attachment) => client.request("/attachments/check", { method: "POST", body: JSON.stringify(file) });
  const confirm = (input: Input) =>
    isCommand(input, "clear")
      ? ask({ title: "Clear this conversation?", detail: "The model forgets it, and its messages leave this page. The files stay as they are.", verb: "Clear" })
      : Promise.resolve(true);
  if (!kept.initialDraft) return null;
  return (
    <Turns>
      {project?.problem && <p className="rind-notice banner" data-warning role="status">{project.problem}</p>}
      <Thread savesRules placeholder="Message rind" autoFocus={matchMedia("(hover: hover)").matches && !typing()} accept="*/*"
        context={openEpisode} {...kept} limits={limits} checkFile={checkFile} confirm={confirm} renderAfter={renderAfter}
        suggest={complete} prefill={returned} interpret={interpret} renderEvent={renderEvent} empty={<Welcome besideEpisode={besideEpisode} />} />
      <div className="chat-foot">{project && <ModeSwitch project={project} onChanged={onModeChanged} />}</div>
      {question}
    </Turns>
  );
}

/** Whether the reader went on to a field, such as the search, while the draft was being read. */
function typing(): boolean {
  return document.activeElement instanceof HTMLInputElement;
}

const projectOpeners = ["What is in this project?", "Review my uncommitted changes", "Help me plan a new series"];
const episodeOpeners = ["Write this episode", "Tighten the dialogue", "Check this episode against the canon"];

function Welcome({ besideEpisode }: { besideEpisode: boolean }) {
  const { send } = useRind();
  const openers = besideEpisode ? episodeOpeners : projectOpeners;
  const open = (content: string) => void send({ type: "user:text", data: { content, attachments: openEpisode() } });
  return (
    <div className="welcome">
      <img src="icon.svg" alt="" width={56} height={56} />
      <h2>What shall we make?</h2>
      <p className="rind-muted">Type <kbd>@</kbd> to name a file or a character, and <kbd>/</kbd> for commands.</p>
      <div className="rind-row">
        {openers.map((text) => <button key={text} type="button" className="rind-button" data-variant="outline" onClick={() => open(text)}>{text}</button>)}
      </div>
    </div>
  );
}

/** Draws the events with which rind's commands answer. */
function renderEvent(event: RindEvent): ReactNode {
  if (is(event, "choices")) return <Picker id={event.id} {...event.data} />;
  if (is(event, "clipboard")) return <CopyButton text={event.data.text} label="Copy the last reply" />;
  if (is(event, "turn:changes")) return <Changes {...event.data} />;
  if (is(event, "review")) return <ReviewView {...event.data} />;
  if (is(event, "notice") && !event.data.warning) {
    const { message } = event.data;
    return drawRewound(message) ?? drawReport(message);
  }
  // Outside a run, the event only says that the thread is being drawn again.
  if (event.type === "cleared" && event.meta?.runId) return <div className="rind-notice">The conversation is cleared. The next message starts afresh.</div>;
  return undefined;
}

function renderAfter(event: RindEvent): ReactNode {
  if (is(event, "user:text")) return <TurnStart event={event} />;
  if (event.type === "ui") return <CardDraft id={event.id} />;
  if (is(event, "tool:result")) return <EpisodeLink result={event.data} />;
  return undefined;
}

/** A picker takes an answer until the user sends anything, since its choices may then mean something else. */
function Picker({ id, title, options, custom, preview, command: name }: Choices & { id: string }) {
  const { onAction } = useRindUI();
  const { messages } = useRind();
  const open = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1).some(({ events }) => events.some((event) => event.id === id));
  const [cancelled, setCancelled] = useState(false);
  if (cancelled) return <div className="rind-muted">Cancelled. Nothing has changed.</div>;
  if (!open) return <div className="rind-muted">{title}</div>;
  const cancel = () => {
    setCancelled(true);
    // On a touch screen the composer would raise the keyboard.
    document.querySelector<HTMLElement>(matchMedia("(hover: hover)").matches ? ".rind-composer textarea" : ".rind-transcript")?.focus();
  };
  return (
    <div className="rind-card picker" role="group" aria-label={title}>
      <div className="rind-card-title">{title}</div>
      {preview && <ReviewView {...preview} />}
      <div>
        {options?.map(({ value, label, detail, current }) => (
          <button key={value} type="button" className="rind-option" onClick={once(() => void onAction(command(name, value)))}>
            <b className="rind-clip">{label ?? value}</b> <span className="rind-muted rind-clip">{detail}</span>
            {current && <Check size={15} role="img" aria-label="Current" />}
          </button>
        ))}
      </div>
      {custom && <div className="rind-muted">Or type any other after <code>/{name}</code>.</div>}
      <button type="button" className="rind-button" data-variant="ghost" data-size="sm" onClick={cancel}>Cancel</button>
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
    </div>
  );
}
