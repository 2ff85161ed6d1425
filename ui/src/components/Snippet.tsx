import { CopyButton } from "./CopyButton";
import "./snippet.css";

/** Text to be run somewhere else, with a copy button that `label` names. */
export function Snippet({ text, label }: { text: string; label: string }) {
  return (
    <div className="copyable">
      <pre className="snippet">{text}</pre>
      <CopyButton label={label} text={text} />
    </div>
  );
}
