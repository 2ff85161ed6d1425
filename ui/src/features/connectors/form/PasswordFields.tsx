import { Choice, Field } from "../../../components/Fields";
import { count } from "../../../wording/format";
import type { Form } from "./draft";

/** `saved` is how many passwords the keyring holds for the connector. */
export function PasswordFields({ draft, set, saved }: Form & { saved: number }) {
  return (
    <div className="choices">
      <div className="field-row">
        <Field
          label={saved > 0 ? "Another PDF password" : "Password of locked PDFs"}
          type="password"
          hint="Kept in the system keyring."
          value={draft.password}
          onChange={(password) => set({ password })}
        />
        <Field
          label="Or a variable that holds it"
          hint="Set where Headwater is started."
          value={draft.passwordVariable}
          onChange={(passwordVariable) => set({ passwordVariable })}
        />
      </div>
      {saved > 0 && (
        <Choice
          label={`Forget the ${count(saved, "saved password")}`}
          checked={draft.forgetPasswords}
          onChange={(forgetPasswords) => set({ forgetPasswords })}
        />
      )}
    </div>
  );
}
