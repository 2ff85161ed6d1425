import type { ReactNode } from "react";

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="settings-section" aria-label={title}>
      <h2>{title}</h2>
      <div className="panel">{children}</div>
    </section>
  );
}

export function Setting({ title, text, children }: { title: string; text: ReactNode; children?: ReactNode }) {
  return (
    <div className="setting row">
      <div className="grow">
        <h3>
          <bdi>{title}</bdi>
        </h3>
        <p className="muted">{text}</p>
      </div>
      {children}
    </div>
  );
}
