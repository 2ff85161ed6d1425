import { useQuery } from "@tanstack/react-query";
import { ImageOff } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { engine } from "../ipc/commands";
import type { DocHash, EngineError, RawHash, Rect, SourceRef } from "../ipc/types";
import { Spinner } from "./Spinner";
import "./pictures.css";

/** A page that is only passed on the way to another is not drawn. */
const LINGER_MS = 80;
/** Pictures come in steps of width, so that resizing the window seldom asks for a new one. */
const WIDTH_STEP = 160;
const A4 = 210 / 297;

export type PictureBox = { rect: Rect; chosen?: boolean; label?: string; onChoose?: () => void };

type Props = {
  source: SourceRef;
  /** The hash of the version's text. Without it, the picture is of the bytes that were last read. */
  at?: DocHash;
  /** The hash of the version's bytes, where known, since a file can change and keep its text. */
  raw?: RawHash | null;
  /** Pages count from 1. */
  page: number;
  /** The width in CSS pixels. */
  width: number;
  boxes?: PictureBox[];
  onCount?: (pages: number) => void;
  /** What stands in place of a picture that cannot be had. */
  unavailable?: (error: EngineError, retry: () => void) => ReactNode;
};

/** A page of the original, drawn once it comes into view. Boxes show only on the picture that they belong to. */
export function PagePicture({ source, at, raw, page, width, boxes = [], onCount, unavailable }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState<number>();
  const [shape, setShape] = useState(A4);
  const pixels = Math.ceil((width * devicePixelRatio) / WIDTH_STEP) * WIDTH_STEP;
  const reference = { source: source.source, connector: source.connector };
  const { data, error, refetch } = useQuery({
    queryKey: ["picture", reference, at, raw, page, pixels],
    queryFn: () => engine.pagePicture(reference, at, page, pixels),
    enabled: seen === page,
    staleTime: at ? Number.POSITIVE_INFINITY : 0,
  });

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const observer = new IntersectionObserver((entries) => {
      clearTimeout(timer);
      if (entries.at(-1)?.isIntersecting) timer = setTimeout(() => setSeen(page), LINGER_MS);
    });
    if (frame.current) observer.observe(frame.current);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, [page]);
  const pages = data?.page_count;
  useEffect(() => {
    if (pages !== undefined) onCount?.(pages);
  }, [pages, onCount]);

  const state = error ? "unavailable" : data ? "drawn" : "loading";
  const replaced = error && unavailable?.(error, refetch);
  return (
    <div
      ref={frame}
      className={replaced ? undefined : "page-picture"}
      data-state={state}
      style={replaced ? undefined : { width, aspectRatio: state === "drawn" ? undefined : shape }}
    >
      {error ? (
        (replaced ?? (
          <span role="img" aria-label={`No picture of page ${page}. ${error.message}`} title={error.message}>
            <ImageOff />
          </span>
        ))
      ) : data ? (
        <>
          <img
            src={data.url}
            alt={`Page ${page}`}
            draggable={false}
            onLoad={({ currentTarget: image }) => setShape(image.naturalWidth / image.naturalHeight)}
          />
          {boxes.map(pageBox)}
        </>
      ) : (
        <span className="loading" role="img" aria-label={`Drawing page ${page}`}>
          <Spinner />
        </span>
      )}
    </div>
  );
}

/** A box is no tab stop, since whatever it chooses is also in a list beside the picture. */
function pageBox({ rect: { left, top, right, bottom }, chosen, label, onChoose }: PictureBox, index: number) {
  const inset = [top, 1 - right, 1 - bottom, left].map((fraction) => `calc(${fraction * 100}% - 2px)`).join(" ");
  const shared = { className: "page-box", "aria-current": chosen, style: { inset } };
  return onChoose ? (
    <button key={index} type="button" tabIndex={-1} aria-label={label} onClick={onChoose} {...shared} />
  ) : (
    <span key={index} {...shared} />
  );
}
