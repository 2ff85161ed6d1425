// Renders icon.svg to the files that Tauri needs: `node icons/render.mjs`. It needs rsvg-convert.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const place = (name) => join(import.meta.dirname, name);
const png = (size) => execFileSync("rsvg-convert", ["-w", `${size}`, "-h", `${size}`, place("icon.svg")]);

for (const size of [32, 128, 256]) writeFileSync(place(`${size}x${size}.png`), png(size));

// Both containers take PNG images as they are. Tauri uses the first one of the ICO for the window.
const icoSizes = [32, 16, 24, 48, 64, 256];
const icoImages = icoSizes.map(png);
const directory = Buffer.alloc(6 + 16 * icoSizes.length);
directory.writeUInt16LE(1, 2);
directory.writeUInt16LE(icoSizes.length, 4);
let offset = directory.length;
icoImages.forEach((image, index) => {
  const entry = directory.subarray(6 + 16 * index);
  entry.set([icoSizes[index] % 256, icoSizes[index] % 256, 0, 0, 1, 0, 32, 0]);
  entry.writeUInt32LE(image.length, 8);
  entry.writeUInt32LE(offset, 12);
  offset += image.length;
});
writeFileSync(place("icon.ico"), Buffer.concat([directory, ...icoImages]));

function icnsEntry(type, body) {
  const entry = Buffer.concat([Buffer.from(type), Buffer.alloc(4), body]);
  entry.writeUInt32BE(entry.length, 4);
  return entry;
}
const icnsSizes = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 };
const entries = Object.entries(icnsSizes).map(([type, size]) => icnsEntry(type, png(size)));
writeFileSync(place("icon.icns"), icnsEntry("icns", Buffer.concat(entries)));

// The tray's states differ in shape as well as in colour.
const badge = (fill, stroke, path) =>
  `<circle cx="356" cy="356" r="146" fill="${fill}" stroke="#fff" stroke-width="20"/>
   <path d="${path}" fill="none" stroke="${stroke}" stroke-width="44" stroke-linecap="round" stroke-linejoin="round"/>`;
const badges = {
  tray: "",
  "tray-syncing": badge("#1d62c9", "#fff", "M356 282v146m-62-60 62 62 62-62"),
  "tray-paused": badge("#4a5563", "#fff", "M316 298v116m80-116v116"),
  "tray-attention": badge("#f5b62e", "#1c2530", "M356 280v84m0 68v1"),
};
for (const [name, shapes] of Object.entries(badges)) {
  const input = readFileSync(place("icon.svg"), "utf8").replace("</svg>", `${shapes}</svg>`);
  writeFileSync(place(`${name}.png`), execFileSync("rsvg-convert", ["-w", "64", "-h", "64"], { input }));
}
