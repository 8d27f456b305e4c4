import { ChevronDown, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { reason, useWrite } from "./api.js";
import type { Project } from "./records.js";

/** Changes the mode at once, even during a run. Like /mode, it saves nothing. */
export function ModeSwitch({ project: { mode, modes }, onChanged }: { project: Project; onChanged: () => void }) {
  const write = useWrite();
  const [fault, setFault] = useState<string>();
  const choose = (next: string) =>
    write("PUT", "/mode", { mode: next }).then(() => setFault(undefined), (error: unknown) => setFault(reason(error))).finally(onChanged);
  return (
    <div className="mode" data-mode={mode}>
      <label className="rind-button" data-variant="ghost" data-size="sm" title="What may run unasked, until rind ends">
        <ShieldCheck size={14} />
        <span aria-hidden>{mode}</span>
        <ChevronDown size={13} />
        <select aria-label="Mode" value={mode} onChange={(event) => void choose(event.target.value)}>
          {modes.map(({ value, detail }) => <option key={value} value={value}>{value}: {detail}</option>)}
        </select>
      </label>
      <span className="rind-muted rind-clip" role="status">{fault ?? modes.find(({ value }) => value === mode)?.detail}</span>
    </div>
  );
}
