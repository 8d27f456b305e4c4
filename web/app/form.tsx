import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode, type SyntheticEvent } from "react";
import { RindError } from "rind/client";
import { reason } from "./api.js";
import { useFormDraft } from "./form-drafts.js";
import { encode, Picked, useDrop, type Upload } from "./uploads.js";

export interface ControlProps {
  id: string;
  value: string;
  onChange: (value: string) => void;
}

export interface Field<Name extends string> {
  name: Name;
  label: string;
  placeholder?: string;
  required?: boolean;
  /** With more than one, it takes line breaks. */
  rows?: number;
  /** It shares its row with the next. */
  half?: boolean;
  /** Values to suggest. */
  suggestions?: string[];
  /** Draws it in place of a text box. */
  control?: (props: ControlProps) => ReactNode;
}

export type Values<Name extends string> = Partial<Record<Name, string>>;

export interface Submission<Name extends string> {
  /** The fields that the user changed, and all of them. */
  edits: Values<Name>;
  values: Values<Name>;
  /** The revision of the record that the user has seen. */
  revision: string;
  pictures: Upload[];
}

interface Revised<Name extends string> {
  values: Values<Name>;
  revision: string;
}

interface FormProps<Name extends string> {
  title: string;
  /** Tells its draft from those of the page's other forms, where the title doesn't. */
  draftName?: string;
  advice?: string;
  submit?: string;
  fields: Field<Name>[];
  /** The record as it now is. It may change while the form is open; what was typed stays. */
  record?: Revised<Name>;
  /** If given, the form takes pictures, and starts with these. */
  files?: File[];
  save: (submission: Submission<Name>) => Promise<unknown>;
  onClose: () => void;
}

/** A form in a dialog. If its record changed meanwhile, it shows how, and lets the user save on top of that. */
export function FormDialog<Name extends string>(props: FormProps<Name>) {
  const { title, draftName = title, advice, submit = "Save", fields, record, files: given, save, onClose } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const current: Revised<Name> = record ?? { values: {}, revision: "" };
  // A draft holds the record that it was typed over, so a change made since then is still a conflict.
  const { restored, keep, forget } = useFormDraft<{ opened: Revised<Name>; edits: Values<Name> }>(draftName);
  const [opened] = useState(restored?.opened ?? current);
  const [edits, setEdits] = useState<Values<Name>>(restored?.edits ?? {});
  const [files, setFiles] = useState(given ?? []);
  const [conflict, setConflict] = useState(false);
  const [error, setError] = useState<string>();
  const [saving, setSaving] = useState(false);
  const seen = conflict ? current : opened;
  const values = { ...seen.values, ...edits };
  const addFiles = given && ((more: File[]) => setFiles([...files, ...more]));
  const edit = (name: Name, value: string) => {
    const next = { ...edits, [name]: value };
    setEdits(next);
    keep({ opened, edits: next });
  };
  const close = () => {
    forget();
    dialog.current?.close();
  };
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(".form-fields :is(input, textarea, select)")?.focus();
  }, []);

  const send = async (event: SyntheticEvent) => {
    event.preventDefault();
    if (saving) return;
    setSaving(true);
    setError(undefined);
    try {
      await save({ edits, values, revision: seen.revision, pictures: await encode(files) });
      close();
    } catch (thrown) {
      if (record && thrown instanceof RindError && thrown.status === 409) setConflict(true);
      else setError(reason(thrown));
    }
    setSaving(false);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) dialog.current?.querySelector("form")?.requestSubmit();
    if (event.key !== "Escape" || Object.keys(edits).length + files.length === 0) return;
    event.preventDefault();
    setError("This isn’t saved yet. Cancel discards it.");
  };

  return (
    <dialog ref={dialog} className="form-dialog" aria-label={title} data-wide={fields.some(({ rows = 1 }) => rows > 8)} onClose={onClose} onKeyDown={onKeyDown}
      onPaste={(event) => addFiles?.([...event.clipboardData.files])} {...useDrop(addFiles)}>
      <form onSubmit={(event) => void send(event)}>
        <h2>{title}</h2>
        <div className="form-body">
          {advice && <p className="rind-muted">{advice}</p>}
          {restored && <p className="rind-notice" role="status">What you typed earlier is back{given && ", without any pictures"}. It isn’t saved yet.</p>}
          {given && <Picked files={files} onChange={setFiles} />}
          <div className="form-fields">
            {fields.map((field) => (
              <Labelled key={field.name} field={field} value={values[field.name] ?? ""} onChange={(value) => edit(field.name, value)} />
            ))}
          </div>
        </div>
        {conflict && <Conflict fields={fields} before={opened.values} now={current.values} />}
        {error && <p className="rind-fault" role="alert">{error}</p>}
        <div className="form-buttons">
          <button type="button" className="rind-button" data-variant="outline" onClick={close}>Cancel</button>
          <button className="rind-button" data-variant="primary" aria-disabled={saving}>{conflict ? "Save mine anyway" : submit}</button>
        </div>
      </form>
    </dialog>
  );
}

function Labelled({ field, value, onChange }: { field: Field<string> } & Omit<ControlProps, "id">) {
  const id = useId();
  const { label, placeholder, required, rows, half, suggestions, control } = field;
  const box = { id, className: "rind-input", value, placeholder, required, onChange: (event: { target: { value: string } }) => onChange(event.target.value) };
  const text = rows ? <textarea {...box} rows={rows} /> : <input {...box} autoComplete="off" list={suggestions && `${id}-list`} />;
  return (
    <div className="rind-field" data-half={half}>
      <label id={`${id}-label`} className="rind-label" htmlFor={id}>{label}</label>
      {control ? control({ id, value, onChange }) : text}
      {suggestions && <datalist id={`${id}-list`}>{suggestions.map((suggestion) => <option key={suggestion} value={suggestion} />)}</datalist>}
    </div>
  );
}

function Conflict<Name extends string>({ fields, before, now }: { fields: Field<Name>[]; before: Values<Name>; now: Values<Name> }) {
  const changed = fields.filter(({ name }) => (before[name] ?? "") !== (now[name] ?? ""));
  return (
    <div className="conflict" role="alert" tabIndex={0}>
      <p><b>Not saved: this was changed meanwhile,</b> by the agent or in another window. What you typed is still above. Saving it replaces only the fields that you changed.</p>
      {changed.map(({ name, label }) => <div key={name}><span className="rind-muted">{label} is now</span><pre>{now[name] || "(empty)"}</pre></div>)}
    </div>
  );
}

/** A control for one of a few values. A stored value that isn't among them is kept. */
export function choiceOf(options: [value: string, label: string][]): (props: ControlProps) => ReactNode {
  return ({ id, value, onChange }) => (
    <select id={id} className="rind-input" value={value} onChange={(event) => onChange(event.target.value)}>
      {options.map(([option, label]) => <option key={option} value={option}>{label}</option>)}
      {!options.some(([option]) => option === value) && <option>{value}</option>}
    </select>
  );
}
