import { Choice, Choices, Field } from "../../../components/Fields";
import type { Connector } from "../../../ipc/types";
import { type Form, followsLinks, type Scope } from "./draft";
import { SignInFields } from "./SignInFields";

const SCOPES: [Scope, label: string][] = [
  ["pages", "Just these pages"],
  ["site", "The site under this address, by following its links"],
  ["sitemap", "The pages in its sitemap"],
  ["both", "Its sitemap, and the links too"],
];

export function WebFields({ draft, set, connector }: Form & { connector?: Connector }) {
  return (
    <>
      <Field
        label="Web addresses"
        lines={2}
        placeholder={"https://example.org/guide/\nOne address, or a pasted list"}
        autoFocus={!connector}
        value={draft.root}
        onChange={(root) => set({ root })}
      />
      <Choices label="What to take" options={SCOPES} value={draft.scope} onChange={(scope) => set({ scope })} />
      {draft.scope !== "pages" && (
        <div className="field-row">
          {followsLinks(draft) && (
            <Field
              label="Links deep"
              type="number"
              required
              min={1}
              max={1000}
              value={draft.depth}
              onChange={(depth) => set({ depth })}
            />
          )}
          <Field
            label="Most pages"
            type="number"
            min={1}
            max={10_000_000}
            placeholder="5,000"
            value={draft.maxPages}
            onChange={(maxPages) => set({ maxPages })}
          />
        </div>
      )}
      <SignInFields draft={draft} set={set} connector={connector} />
      <Choice
        label="Allow private networks"
        hint="For an intranet, or a server on this computer."
        checked={draft.privateNetworks}
        onChange={(privateNetworks) => set({ privateNetworks })}
      />
    </>
  );
}
