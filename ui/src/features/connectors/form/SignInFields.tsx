import { Callout } from "../../../components/Callout";
import { Field } from "../../../components/Fields";
import { SelectField } from "../../../components/Select";
import type { Connector } from "../../../ipc/types";
import { type Form, leavesSite } from "./draft";
import { METHODS, type Method, savedHeaders, signInBy } from "./signIn";

function hintFor(method: Method, saved: string[]): string | undefined {
  if (method === "saved") return `Sends ${saved.join(", ")}. Values are never shown.`;
  if (method === "none") return saved.length > 0 ? "The present sign-in will be removed." : undefined;
  const keeping =
    method === "variable"
      ? "The variable must be set where Headwater is started."
      : "It is kept in the system keyring and never shown again.";
  const replacing = saved.length > 0 ? " It replaces a header of the same name; others stay." : "";
  return `Sent to this site only. ${keeping}${replacing}`;
}

/** A button elsewhere can unfold the fields, and a small window may have them out of sight. */
function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function SignInFields({ draft, set, connector }: Form & { connector?: Connector }) {
  const { signIn } = draft;
  const saved = savedHeaders(connector);
  const methods = (Object.keys(METHODS) as Method[]).filter((method) => method !== "saved" || saved.length > 0);
  const labels = METHODS[signIn.method];
  const isDropped = connector !== undefined && saved.length > 0 && leavesSite(draft, connector.root);
  const hint = isDropped && signIn.method === "saved" ? undefined : hintFor(signIn.method, isDropped ? [] : saved);
  return (
    <div className="choices" ref={labels.value ? bringIntoView : undefined}>
      <SelectField
        label="Sign-in"
        value={signIn.method}
        options={methods.map((method) => [method, METHODS[method].text])}
        onChange={(method) => set({ signIn: signInBy(method) })}
      />
      {labels.value && (
        <div className="field-row">
          {labels.name && (
            <Field label={labels.name} value={signIn.name} onChange={(name) => set({ signIn: { ...signIn, name } })} />
          )}
          <Field
            label={labels.value}
            type={signIn.method === "variable" ? "text" : "password"}
            value={signIn.value}
            onChange={(value) => set({ signIn: { ...signIn, value } })}
          />
        </div>
      )}
      {hint && <p className="hint">{hint}</p>}
      {isDropped && (
        <Callout
          tone="warn"
          message="This is another site, so the present sign-in will be removed."
          remedy="If the new site needs one, enter it here."
        />
      )}
    </div>
  );
}
