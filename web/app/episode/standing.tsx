// What later episodes are told of this one.
import { Pencil } from "lucide-react";
import { Button } from "../actions.js";
import { useWrite } from "../api.js";
import { useOpenForm } from "../form-drafts.js";
import { choiceOf, FormDialog, type Field } from "../form.js";
import { useEditor } from "./editor.js";

const fields: Field<string>[] = [
  { name: "summary", label: "Summary", placeholder: "What happens", rows: 4 },
  { name: "status", label: "Status", control: choiceOf([["draft", "Draft"], ["published", "Published"]]) },
];

export function Standing() {
  const { path, view: { episode: { summary, status }, revision } } = useEditor();
  const write = useWrite();
  const [open, setOpen] = useOpenForm<boolean>();
  return (
    <>
      <div className="bar">
        <h2>For later episodes</h2>
        <Button label="Edit the summary and status" variant="ghost" onClick={() => setOpen(true)}><Pencil size={14} />Edit</Button>
      </div>
      <p className="rind-muted" dir="auto">{status === "published" && "Published. "}{summary || "There is no summary yet."}</p>
      {open && (
        <FormDialog title="Summary and status" advice="The model reads these when it writes another episode." fields={fields} onClose={() => setOpen(false)}
          record={{ values: { summary, status: status ?? "draft" }, revision }}
          save={({ values, revision: seen }) => write("PUT", path, { ...values, revision: seen })} />
      )}
    </>
  );
}
