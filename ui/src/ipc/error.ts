import type { EngineError } from "./types";

/** Tauri and the page itself throw strings and Errors, which carry no remedy. */
export function toEngineError(cause: unknown): EngineError {
  if (typeof cause === "object" && cause !== null && "remedy" in cause) return cause as EngineError;
  return {
    code: "internal",
    message: `The window met a fault of its own: ${cause instanceof Error ? cause.message : String(cause)}`,
    remedy: "Try again, and report this message if it comes back.",
  };
}
