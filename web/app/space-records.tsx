// The cards on a space's page.
import { Check, Pencil, Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "rind/components";
import { Button, IconButton, useAct } from "./actions.js";
import { Files } from "./page.js";
import type { Asset, Decision, MemoryItem, Space } from "./records.js";
import { founding, spaceRoute, subjectOf } from "./space-forms.js";

export function Entry({ title, note, tools, children }: { title: string; note?: string; tools?: ReactNode; children?: ReactNode }) {
  return (
    <div className="rind-card entry" role="group" aria-label={title}>
      <div><span>{title}</span>{tools}</div>
      {note && <p className="rind-muted">{note}</p>}
      {children}
    </div>
  );
}

export function Status({ status }: { status: string | undefined }) {
  return status && <Badge label={status} variant={["active", "canonical", "published"].includes(status) ? "success" : "outline"} />;
}

/** What a rule is about, and its scope where that is not the usual one. */
function Subject({ subject, scope }: { subject?: string; scope?: string }) {
  const special = scope && !["space", "memory"].includes(scope);
  if (!subject && !special) return null;
  return (
    <div className="tags">
      {subject && <Badge label={subject === founding ? "founding" : `about ${subject}`} variant="primary" />}
      {special && <Badge label={scope} />}
    </div>
  );
}

export function DecisionCard({ space, decision, onEdit }: { space: Space; decision: Decision; onEdit: () => void }) {
  const act = useAct();
  const route = spaceRoute(space.id, "decisions", decision.id);
  const remove = () => act(
    (write) => write("DELETE", route),
    () => ({ done: `Removed “${decision.decision}”`, request: ["POST", `${route}/restore`] }),
  );
  const tools = (
    <>
      <IconButton label="Edit" onClick={onEdit}><Pencil size={15} /></IconButton>
      <IconButton label="Remove" onClick={remove}><Trash2 size={15} /></IconButton>
    </>
  );
  return <Entry title={decision.decision} note={decision.reason} tools={tools}><Subject subject={subjectOf(decision)} scope={decision.scope} /></Entry>;
}

export function ProposalCard({ space, item, replaces }: { space: Space; item: MemoryItem; replaces?: Decision }) {
  const act = useAct();
  const route = spaceRoute(space.id, "memory", item.id);
  const accept = () => act((write) => write("POST", `${route}/accept`));
  const reject = () => act(
    (write) => write("DELETE", route),
    () => ({ done: `Rejected “${item.content}”`, request: ["POST", `${route}/restore`] }),
  );
  const activates = item.target === founding && space.status === "draft";
  return (
    <Entry title={item.content} note={replaces && `In place of: ${replaces.decision}`}>
      <Subject subject={item.target} scope={item.scope} />
      <div className="rind-row">
        <Button onClick={accept}><Check size={15} />{activates ? "Accept and activate" : "Accept as a decision"}</Button>
        <Button variant="ghost" onClick={reject}><X size={15} />Reject</Button>
      </div>
    </Entry>
  );
}

export function AssetCard({ space, asset: { id, description, status, files } }: { space: Space; asset: Asset }) {
  const act = useAct();
  const route = spaceRoute(space.id, "assets", id);
  const title = description || id;
  const mark = (to: string, verb: string) => act(
    (write) => write("PUT", route, { from: status, to }),
    () => ({ done: `${verb} “${title}”`, request: ["PUT", route, { from: to, to: status }] }),
  );
  return (
    <Entry title={title} tools={<Status status={status} />}>
      <Files paths={files} />
      <div className="rind-row">
        {status !== "canonical" && <Button onClick={() => mark("canonical", "Accepted")}><Check size={15} />Accept as canon</Button>}
        {status !== "rejected" && <Button variant="ghost" onClick={() => mark("rejected", "Rejected")}><X size={15} />Reject</Button>}
      </div>
    </Entry>
  );
}
