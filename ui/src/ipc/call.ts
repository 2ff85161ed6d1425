import { invoke } from "@tauri-apps/api/core";
import { toEngineError } from "./error";

/** Runs one of the shell's commands. It rejects with an EngineError. */
export function call<Answer>(name: string, ...values: unknown[]): Promise<Answer> {
  return invoke<Answer>("call", { name, arguments: values }).catch((cause) => Promise.reject(toEngineError(cause)));
}
