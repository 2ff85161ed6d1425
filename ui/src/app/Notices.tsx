import { CircleAlert, CircleCheck, X } from "lucide-react";
import { Button } from "../components/Button";
import { Remedy } from "../components/Remedy";
import { dismiss, useNotices } from "../state/notices";

export function Notices() {
  return (
    <div className="notices" aria-live="polite">
      {useNotices().map((notice) => (
        <div key={notice.id} className="notice" data-tone={notice.tone}>
          {notice.tone === "bad" ? <CircleAlert /> : <CircleCheck />}
          <div className="grow">
            <p className="strong">{notice.message}</p>
            {notice.detail && notice.tone === "bad" && (
              <Remedy className="muted" remedy={notice.detail} action={notice.action} />
            )}
            {notice.detail && notice.tone === "good" && <p className="muted">{notice.detail}</p>}
          </div>
          <Button icon={X} look="quiet" aria-label="Dismiss" onClick={() => dismiss(notice.id)} />
        </div>
      ))}
    </div>
  );
}
