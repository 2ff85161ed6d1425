import type { ReactNode } from "react";

export function ScreenFrame({ title, tools, children }: { title: string; tools?: ReactNode; children: ReactNode }) {
  return (
    <section className="screen" aria-label={title}>
      <header className="screen-header">
        <h1 className="grow">{title}</h1>
        {tools}
      </header>
      {children}
    </section>
  );
}
