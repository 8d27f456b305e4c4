import { useId, useState, type ChangeEvent, type KeyboardEvent, type ReactNode, type SyntheticEvent } from "react";
import { safeUrl, type Action, type Drawn, type Entry } from "../ui/index.js";
import { handOnFocus } from "../ui/focus.js";
import { InForm, isEnter, readDataUrl, useAct } from "./action.js";
import { length, letteringStyle } from "./tokens.js";

export function Form(p: Drawn<"form">) {
  const act = useAct();
  const [locked, setLocked] = useState(false);
  const onSubmit = (event: SyntheticEvent<HTMLFormElement, SubmitEvent>) => {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget)].filter((entry): entry is [string, string] => typeof entry[1] === "string");
    const pressed = event.nativeEvent.submitter?.dataset.action;
    const button = pressed ? (JSON.parse(pressed) as Action) : undefined;
    handOnFocus(event.currentTarget);
    setLocked(true);
    void act(p.onSubmitAction ?? button, { ...p.onSubmitAction?.data, ...button?.data, ...Object.fromEntries(fields) }).then(setLocked);
  };
  return (
    <form id={p.id} onSubmit={onSubmit}>
      <fieldset className="rind-form" disabled={locked} style={{ gap: length(p.gap) }}>
        <InForm value={{ action: p.onSubmitAction }}>{p.children}</InForm>
      </fieldset>
    </form>
  );
}

/** The attributes that every control with a value shares. */
function useControl(p: Entry & { id?: string }) {
  const act = useAct();
  return {
    id: p.id,
    name: p.name,
    className: "rind-input",
    defaultValue: p.defaultValue,
    disabled: p.disabled,
    required: p.required,
    "aria-label": p.label ? undefined : p.placeholder || p.name,
    onChange: (event: { target: { value: string } }) => void act(p.onChangeAction, { name: p.name, value: event.target.value }),
  };
}

function Labelled({ field, children }: { field: Entry; children: ReactNode }) {
  return (
    <label className="rind-field" style={{ width: length(field.width) }}>
      {field.label && <span className="rind-label">{field.label}{field.required && <Star />}</span>}
      {children}
    </label>
  );
}

const Star = () => <span className="rind-required" aria-hidden> *</span>;

export function Input(p: Drawn<"input">) {
  return <Labelled field={p}><input {...useControl(p)} type={p.inputType} step="any" placeholder={p.placeholder} /></Labelled>;
}

export function Textarea(p: Drawn<"textarea">) {
  const act = useAct();
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    if (!p.submitOnEnter || !isEnter(event)) return;
    event.preventDefault();
    const control = event.currentTarget;
    if (!p.onSubmitAction) control.form?.requestSubmit();
    void act(p.onSubmitAction, { name: p.name, value: control.value }).then((taken) => taken && (control.value = ""));
  };
  return <Labelled field={p}><textarea {...useControl(p)} rows={p.rows ?? 3} placeholder={p.placeholder} onKeyDown={onKeyDown} /></Labelled>;
}

export function Select(p: Drawn<"select">) {
  return (
    <Labelled field={p}>
      <select {...useControl(p)}>
        {p.placeholder && <option value="">{p.placeholder}</option>}
        {p.options?.map((option, i) => <option key={i} value={option.value} disabled={option.disabled}>{option.label}</option>)}
      </select>
    </Labelled>
  );
}

export function ColorPicker(p: Drawn<"colorPicker">) {
  return <Labelled field={p}><input {...useControl(p)} type="color" /></Labelled>;
}

export function Checkbox(p: Drawn<"checkbox">) {
  const act = useAct();
  return (
    <label className="rind-choice">
      <input key={String(p.checked)} id={p.id} type="checkbox" name={p.name} defaultChecked={p.checked} disabled={p.disabled} aria-label={p.label ? undefined : p.name}
        onChange={(event) => void act(p.onChangeAction, { name: p.name, checked: event.target.checked })} />
      {p.label}
    </label>
  );
}

export function RadioGroup(p: Drawn<"radioGroup">) {
  const { onChange } = useControl(p);
  const labelId = useId();
  return (
    <div id={p.id} className="rind-field" role="radiogroup" aria-labelledby={labelId}>
      <span id={labelId} className="rind-label" hidden={!p.label}>{p.label || p.name}</span>
      <div className={p.orientation === "horizontal" ? "rind-row" : "rind-list"}>
        {p.options?.map((option, i) => (
          <label key={i} className="rind-choice">
            <input type="radio" name={p.name} value={option.value} defaultChecked={option.value === p.defaultValue} disabled={p.disabled || option.disabled} onChange={onChange} />
            {option.label}
          </label>
        ))}
      </div>
    </div>
  );
}

export function Hidden(p: Drawn<"hidden">) {
  return <input type="hidden" name={p.name} value={p.value} />;
}

export function Label(p: Drawn<"label">) {
  return <label id={p.id} className="rind-label" htmlFor={p.htmlFor} style={letteringStyle(p)}>{p.value}{p.required && <Star />}</label>;
}

export function Upload(p: Drawn<"upload">) {
  const act = useAct();
  const [shown, setShown] = useState<{ name: string; url?: string }[]>(p.initialFiles ?? []);
  const onChange = async (event: ChangeEvent<HTMLInputElement>) => {
    const chosen = [...(event.target.files ?? [])];
    event.target.value = "";
    const files = await Promise.all(chosen.map(async (file) => ({ name: file.name, type: file.type, size: file.size, data: await readDataUrl(file) })));
    if (files.length > 0 && (await act(p.onUploadAction, { ...p.onUploadAction?.data, files }))) {
      setShown((old) => [...(p.mode === "replace" ? [] : old), ...files.map(({ name }) => ({ name }))]);
    }
  };
  return (
    <div id={p.id} className="rind-row">
      <label className="rind-button" data-variant="outline">
        <input className="rind-hidden" type="file" multiple={p.multiple} accept={p.accept} disabled={p.disabled} onChange={(event) => void onChange(event)} />
        {p.label ?? "Choose files"}
      </label>
      {shown.map((file, i) => <a key={i} className="rind-badge" href={file.url && safeUrl(file.url)} target="_blank" rel="noreferrer">{file.name}</a>)}
    </div>
  );
}
