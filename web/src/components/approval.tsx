import { ShieldQuestionMark, TriangleAlert } from "lucide-react";
import { useContext, useState, type MouseEvent } from "react";
import type { ApprovalRequest, Decision } from "../client/index.js";
import { handOnFocus } from "../ui/focus.js";
import { useRindUI } from "../ui/index.js";
import { Held } from "../ui/question.js";
import { Diff, reveal } from "./code.js";

interface ApprovalProps {
  request: ApprovalRequest;
  /** Offers "Always, in this project", for an agent that can keep a rule. */
  savesRules?: boolean;
}

/** Asks for consent. It never takes the focus, so keys meant for the composer can't answer it. */
export function Approval({ request, savesRules }: ApprovalProps) {
  const { onAction } = useRindUI();
  const held = useContext(Held);
  const [note, setNote] = useState("");
  const [sent, setSent] = useState(false);
  const rule = request.dangerous ? undefined : request.always;
  const button = (decision: Decision, label: string, variant: string, save?: true) => {
    const answer = (event: MouseEvent) => {
      handOnFocus(event.currentTarget);
      setSent(true);
      void onAction({ type: "approval:response", data: { id: request.id, decision, note: note || undefined, save } }).then(setSent);
    };
    return <button type="button" className="rind-button" data-variant={variant} disabled={held} onClick={answer}>{label}</button>;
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
        {rule && button("always", "Always", "outline")}
        {rule && savesRules && button("always", "Always, in this project", "outline", true)}
        {button("no", "Decline", "outline")}
        <input className="rind-input" aria-label="Note for the agent" placeholder="Add a note (optional)" value={note} onChange={(event) => setNote(event.target.value)} />
      </div>
      {rule && (
        <div className="rind-muted">
          “Always” allows <code>{reveal(rule)}</code> for the rest of this conversation.
          {savesRules && " “Always, in this project” saves that rule for later conversations too."}
        </div>
      )}
    </fieldset>
  );
}
