import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { copyText } from "../state/actions";
import { Button } from "./Button";

const CONFIRMATION_MS = 2500;

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = async (): Promise<void> => setCopied(await copyText(text));
  return (
    <Button icon={copied ? Check : Copy} onClick={copy} aria-live="polite">
      {copied ? "Copied" : label}
    </Button>
  );
}
