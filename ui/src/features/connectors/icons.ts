import { Cloud, FileText, Folder, Globe, type LucideIcon } from "lucide-react";
import type { ConnectorKind } from "../../ipc/types";

export const KIND_ICONS: Record<ConnectorKind, LucideIcon> = {
  folder: Folder,
  file: FileText,
  web: Globe,
  bucket: Cloud,
};
