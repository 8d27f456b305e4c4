import { ShieldQuestionMark, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { ApprovalRequest, Decision } from "../client/index.js";
import { useRindUI } from "../ui/index.js";
import { Diff, reveal } from "./code.js";

/** Asks for consent. It never takes the focus, so keys meant for the composer can't answer it. */
export function Approval({ request }: { request: ApprovalRequest }) {
  const { onAction } = useRindUI();
  const [note, setNote] = useState("");
  const [sent, setSent] = useState(false);
  const button = (decision: Decision, label: string, variant: string) => {
    const answer = () => {
      setSent(true);
      void onAction({ type: "approval:response", data: { id: request.id, decision, note: note || undefined } }).then(setSent);
    };
    return <button type="button" className="rind-button" data-variant={variant} onClick={answer}>{label}</button>;
  };
  return (
    <fieldset className="rind-approval" data-dangerous={request.dangerous || undefined} disabled={sent} aria-label={`Approval for ${request.tool}`}>
      <div className="rind-approval-title">
        {request.dangerous ? <TriangleAlert size={18} /> : <ShieldQuestionMark size={18} />}
        <span>{reveal(request.summary || request.tool)}</span>
        <span className="rind-badge" data-variant={request.dangerous ? "danger" : "outline"}>{request.dangerous ? "Dangerous" : request.tool}</span>
      </div>
      {request.reason && <div className="rind-muted">{reveal(request.reason)}</div>}
      {request.command && <pre className="rind-output" tabIndex={0}>{reveal(request.command)}</pre>}
      {request.diff && <Diff text={request.diff} />}
      <div className="rind-approval-actions">
        {button("yes", "Approve", request.dangerous ? "danger" : "primary")}
        {request.always && button("always", "Always", "outline")}
        {button("no", "Decline", "outline")}
        <input className="rind-input" aria-label="Note for the agent" placeholder="Add a note (optional)" value={note} onChange={(event) => setNote(event.target.value)} />
      </div>
      {request.always && <div className="rind-muted">“Always” allows {reveal(request.always)} for the rest of this conversation.</div>}
    </fieldset>
  );
}
