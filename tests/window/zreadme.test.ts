import { execSync } from "node:child_process";
import { once } from "node:events";
import { mkdir, rm, writeFile, copyFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { IDLE_CARD, sees, test } from "./desk";
import { pdfOf } from "./pdf";
import { page, serve } from "./site";
const sh = (c: string) => execSync(c).toString();
const put = async (p: string, c: string | Buffer) => { await mkdir(dirname(p), { recursive: true }); await writeFile(p, c); };
test("readme", async ({ desk, onTestFinished }) => {
  const docs = join(desk.root, "home/Documents"), m = join(docs, "Manuals"), c = join(docs, "Contracts");
  const kinds = ["pumps", "valves", "motors"], sorts = ["service manual", "wiring", "spare parts", "installation guide"];
  const pdf = (i: number, pages: number) => pdfOf(Array.from({ length: pages }, (_, p) => Array.from({ length: 25 }, (_, l) => `Step ${p}.${l} for model ${i}: switch off the supply and check the seal for wear.`).join("\n")));
  for (let i = 0; i < 96; i++) await put(join(m, `notes/inspection ${i}.md`), `# Inspection ${i}\n\nAll is well.`);
  await desk.command("ingest", m, "--name", "Engineering manuals", "--watch");
  const links = Array.from({ length: 41 }, (_, i) => `page-${i}`);
  const pages: Record<string,string> = { "/guide/": page("Guide", "How to look after the pump.", links), ...Object.fromEntries(links.map((l) => [`/guide/${l}`, page(l, `All about ${l}.`)])) };
  const site = await serve(pages);
  await desk.command("ingest", `${site.url}/guide/`, "--name", "Product docs", "--crawl", "2", "--allow-private-networks", "--every", "6h");
  for (const k of [3, 0, 9, 1]) { for (let i = 0; i < k; i++) pages[`/guide/page-${i}`] = page("Page", `Revised ${k} ${i}.`); await desk.command("sync", "Product docs"); }
  for (let i = 0; i < 32; i++) await put(join(c, i < 24 ? "2024" : "2025", `lease ${i}.txt`), `Lease number ${i}.`);
  await desk.command("ingest", c, "--on-delete", "retract", "--cron", "30 7 * * 1-5");
  await rm(join(c, "2024"), { recursive: true });
  await desk.command("sync", "Contracts").catch(() => {});
  for (let i = 0; i < 3; i++) await put(join(m, `archive/199${i} wiring.pdf`), `%PDF-1.7\nended ${i}`);
  for (let i = 0; i < 110; i++) await put(join(m, `${kinds[i % 3]}/KX-${200 + 10 * Math.floor(i/4)} ${sorts[i % 4]}.pdf`), pdf(i, 2 + (i % 5)));
  const app = await desk.open();
  onTestFinished(() => app.close());
  await sees(app, ".live-run", "imported");
  sh(`xdotool search --onlyvisible --name '^Headwater$' windowsize 1200 820 windowmove 0 0 mousemove 1270 890`);
  for (let n = 0; n < 4; ) { const t = await app.text(".phase-legend"); if (!t) break; if (Number(/(\d+) imported/.exec(t)?.[1]) > 25 + 8 * n) sh(`import -window root -crop 1200x820+0+0 +repage /tmp/conn-shots/readme${n++}.png`); await pause(300); }
});
test("states", async ({ desk, onTestFinished }) => {
  const server = createServer((_, r) => r.writeHead(403).end("<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  await desk.write({ "a.txt": "Alpha", "b.txt": "Beta" });
  await desk.command("ingest", desk.folder, "--watch");
  const app = await desk.open({ AWS_ACCESS_KEY_ID: "dummy", AWS_SECRET_ACCESS_KEY: "dummy", AWS_EC2_METADATA_DISABLED: "true" });
  onTestFinished(() => app.close());
  await sees(app, IDLE_CARD, "2 unchanged");
  await app.evaluate(`window.seen = new Set(); const card = document.querySelector(".connector"); new MutationObserver(() => seen.add(card.offsetHeight + " " + card.querySelector(".pill").textContent)).observe(card, {subtree:true, childList:true, characterData:true, attributes:true})`);
  for (let i = 0; i < 8; i++) { await desk.write({ "a.txt": `Alpha ${i}` }); await pause(1200); }
  await put(join(desk.folder, "big.pdf"), pdfOf(Array.from({ length: 150 }, (_, p) => Array.from({ length: 30 }, (_, l) => `Step ${p}.${l}: switch off the supply and check the seal for wear.`).join("\n"))));
  await pause(3000); console.log("BIG", await app.text(".connector"));
  await sees(app, IDLE_CARD, "3 documents");
  console.log("SEEN", await app.evaluate("return [...seen]"), (await desk.command("runs").catch(()=>[])).length);
  await app.press("Add documents"); await app.press("Bucket");
  await app.type("Bucket address", "s3://legal/signed");
  await app.type("Endpoint", `http://127.0.0.1:${(server.address() as any).port}`);
  await app.type("Region", "us-east-1");
  await app.press("At intervals");
  await app.click(".dialog [type=submit]", "Check"); await app.press("Add anyway");
  await sees(app, "main", "Waits for you");
  await pause(500); sh(`import -window root -crop 1200x820+0+0 +repage /tmp/conn-shots/states.png`);
});
