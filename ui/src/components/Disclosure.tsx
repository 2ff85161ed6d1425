import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import "./disclosure.css";

export function Disclosure({ children }: { children: ReactNode }) {
  return (
    // A field that the form refuses must be in view for its message to show.
    <details className="more-options" onInvalidCapture={(event) => event.currentTarget.setAttribute("open", "")}>
      <summary>
        <ChevronRight /> More options
      </summary>
      <div className="more-fields">{children}</div>
    </details>
  );
}
