import type { Reason, Version } from "../../../ipc/types";
import { moment } from "../../../wording/format";

export const REASONS: Record<Reason, string> = {
  added: "first read",
  file_changed: "the original changed",
  converter_changed: "read again in a new way",
};

export function versionText(version: Version, total: number): string {
  return `Version ${version.number} of ${total}, ${moment(version.created_at)}: ${REASONS[version.reason]}`;
}
