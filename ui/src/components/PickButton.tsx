import { useMutation } from "@tanstack/react-query";
import { FileText, FolderOpen } from "lucide-react";
import type { ComponentProps } from "react";
import { desktop } from "../ipc/commands";
import { Button } from "./Button";

type Props = ComponentProps<typeof Button> & { file?: boolean; onPick: (path: string) => void };

export function PickButton({ file, onPick, disabled, children, ...rest }: Props) {
  const pick = useMutation({
    mutationFn: file ? desktop.pickFile : desktop.pickFolder,
    onSuccess: (path) => path !== null && onPick(path),
  });
  return (
    <Button
      icon={file ? FileText : FolderOpen}
      {...rest}
      disabled={disabled || pick.isPending}
      onClick={() => pick.mutate()}
    >
      {children ?? (file ? "File…" : "Folder…")}
    </Button>
  );
}
