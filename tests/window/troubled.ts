// PDFs that cannot be read without help.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { assemble } from "./pdf";

const FONT = "/Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>";

function stream(bytes: Buffer, entries = ""): string {
  return `<< ${entries} /Length ${bytes.length} >>\nstream\n${bytes.toString("latin1")}\nendstream`;
}

function typed(text: string): Buffer {
  return Buffer.from(`BT /F1 12 Tf 72 700 Td (${text}) Tj ET`);
}

/** A typed page for each text, and the scanned note of `fixtures` for each null. */
export function scannedPdf(pages: (string | null)[]): Buffer {
  const scan = readFileSync(new URL("../../fixtures/scanned-note.jpg", import.meta.url));
  const kids = pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ");
  return assemble([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} >>`,
    stream(
      scan,
      "/Subtype /Image /Width 1200 /Height 400 /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /DCTDecode",
    ),
    ...pages.flatMap((text, index) => {
      const [box, resources] = text ? ["595 842", FONT] : ["600 200", "/XObject << /Scan 3 0 R >>"];
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 ${box}] /Resources << ${resources} >> /Contents ${5 + 2 * index} 0 R >>`,
        stream(text ? typed(text) : Buffer.from("600 0 0 200 0 0 cm /Scan Do")),
      ];
    }),
  ]);
}

const PADDING = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");

function md5(...parts: Uint8Array[]): Buffer {
  return createHash("md5").update(Buffer.concat(parts)).digest();
}

/** Node's OpenSSL no longer has it. */
function rc4(key: Buffer, bytes: Buffer): Buffer {
  const state = Buffer.from(Array.from({ length: 256 }, (_, index) => index));
  let other = 0;
  const mix = (index: number, extra: number): number => {
    const one = state.readUInt8(index);
    other = (other + one + extra) % 256;
    const two = state.readUInt8(other);
    [state[index], state[other]] = [two, one];
    return state.readUInt8((one + two) % 256);
  };
  for (let index = 0; index < 256; index++) mix(index, key.readUInt8(index % key.length));
  other = 0;
  return Buffer.from(bytes.map((byte, index) => byte ^ mix((index + 1) % 256, 0)));
}

/** One page under revision 2 of the standard security handler. */
export function lockedPdf(text: string, password: string): Buffer {
  const padded = Buffer.concat([Buffer.from(password), PADDING], 32);
  const id = md5(Buffer.from(text));
  const owner = rc4(md5(padded).subarray(0, 5), padded);
  const key = md5(padded, owner, Buffer.from("fcffffff", "hex"), id).subarray(0, 5);
  const keyOfObject4 = md5(key, Buffer.from([4, 0, 0, 0, 0])).subarray(0, 10);
  const hex = (bytes: Buffer): string => `<${bytes.toString("hex")}>`;
  return assemble(
    [
      "<< /Type /Catalog /Pages 2 0 R >>",
      "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << ${FONT} >> /Contents 4 0 R >>`,
      stream(rc4(keyOfObject4, typed(text))),
      `<< /Filter /Standard /V 1 /R 2 /P -4 /O ${hex(owner)} /U ${hex(rc4(key, PADDING))} >>`,
    ],
    `/Encrypt 5 0 R /ID [${hex(id)} ${hex(id)}] `,
  );
}
