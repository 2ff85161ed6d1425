import { Component, type ReactNode } from "react";
import { Failure } from "../components/States";
import { toEngineError } from "../ipc/error";
import type { EngineError } from "../ipc/types";

type State = { error?: EngineError };

/** A fault in one screen leaves the rest of the window working. */
export class Boundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(cause: unknown): State {
    return { error: toEngineError(cause) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => this.setState({ error: undefined })} /> : this.props.children;
  }
}
