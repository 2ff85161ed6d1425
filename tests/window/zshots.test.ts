import { execSync } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { test } from "vitest";
import { Desk, goTo } from "./desk";
const dark = process.env.DARK === "1";
test("shots", async () => {
  const desk = new Desk("/tmp/reader/desk"); (desk as any).library = "/tmp/reader/lib";
  execSync("rm -rf /tmp/reader/desk; mkdir -p /tmp/reader/desk/home/.config /tmp/reader/s");
  const app = await desk.open(dark ? { GTK_THEME: "Adwaita:dark" } : {});
  const only = process.env.ONLY?.split(",");
  const [w, h] = dark ? [900, 600] : [1200, 820];
  const shot = async (n: string) => { await pause(500); for (let i = 0; i < 100 && (await app.texts("[data-state=loading], .loading")).length; i++) await pause(200); await pause(300); execSync(`import -window root -crop ${w}x${h}+0+0 +repage /tmp/reader/s/${dark ? "d" : "l"}-${n}.png`); };
  const pick = (l: string, o: string) => app.click(`select[aria-label="${l}"] option`, o);
  const open = async (n: string) => { await goTo(app, "Search"); await goTo(app, "Documents"); await app.type("Filter by name", n); await pause(600); await app.click(".list-row", n); await pause(600); };
  const box = async (i: number) => { for (let k = 0; k < 100 && !(await app.texts(".page-box")).length; k++) await pause(200); await app.evaluate(`const b=document.querySelectorAll('.page-box'); b.forEach(e=>e.style.outline=e.getAttribute('aria-current')=='true'?'':(arguments[1]?'1px solid red':'')); b[Math.min(arguments[0],b.length-1)]?.click()`, i, !dark); };
  const step = async (n: string, f: () => Promise<unknown>) => { if (only && !only.includes(n)) return; try { await f(); } catch (e) { console.log(n, String(e).slice(0, 300)); } await shot(n); };
  try {
    await goTo(app, "Documents");
    execSync(`for i in $(xdotool search --onlyvisible --name Headwater); do xdotool windowmove $i 0 0 windowsize $i ${w} ${h}; done`);
    await step("docs", async () => {});
    await step("forgot", async () => { await pick("State", "Forgotten"); await app.click(".list-row"); await shot("readmit"); await app.press("Cancel"); });
    await step("search", async () => { await goTo(app, "Search"); await app.type("Search your", "dense passage retr"); await pause(1000); });
    await step("hit", async () => { await app.click(".result:nth-of-type(2) .hit"); await pause(1500); });
    await step("chunks", async () => { await app.click(".choice", "Chunks"); await pause(800); });
    await step("large", async () => { await app.click(".choice", "Chunks"); await app.press("larger"); });
    for (const n of dark ? ["aviation"] : ["rot90", "rot180", "rot270", "federal-register", "aviation", "scan-ocr", "photo.png", "annual-report", "arabic-python"]) await step(n, async () => { await open(n); await box(2); });
    await step("scan", () => open("scan-chinese"));
    await step("changed", () => open("changed.pdf"));
    await step("gone", () => open("gone.pdf"));
    await step("rtl", async () => { await open("دليل"); await app.press("More for this"); });
    await step("md", async () => { await open("manual.md"); await pick("Version", "Version 1"); await app.click(".block", "primed"); });
    await step("diff", () => app.press("Compare"));
    await step("csv", async () => { await open("equipment-transfers"); await app.click(".choice", "Chunks"); await pause(500); await app.evaluate("document.querySelector('.paragraphs').scrollTop=900"); });
    await step("huge", async () => {
      await goTo(app, "Search"); await goTo(app, "Documents"); await app.type("Filter by name", "huge"); await pause(1500);
      const run = async (name: string, body: string) => { await app.evaluate(`window.out=null; const frame=()=>new Promise(r=>requestAnimationFrame(()=>setTimeout(r))); const q=s=>document.querySelector(s); const until=async s=>{const t=performance.now(); while(!q(s)) await frame(); await frame(); return Math.round(performance.now()-t)}; const stats=async f=>{const a=[]; for(let i=0;i<100;i++){const t=performance.now(); f(i); await frame(); a.push(Math.round(performance.now()-t))} a.sort((x,y)=>x-y); return [a[50],a[95]]}; (async()=>{${body}})().then(v=>window.out=v)`); let v; while (!(v = await app.evaluate("return window.out"))) await pause(500); console.log(name, JSON.stringify(v)); };
      await run("open, picture", "q('.list-row').click(); return [await until('.block'), await until('.page-picture img'), q('.reader-heading').innerText]");
      await run("scroll", "q('.paragraphs').scrollTop=500000; await frame(); return stats(()=>q('.paragraphs').scrollTop+=100)");
      await run("keys", "return stats(()=>q('.paragraphs').dispatchEvent(new KeyboardEvent('keydown',{key:'ArrowDown',bubbles:true})))");
      await run("chunks", "[...document.querySelectorAll('.choice')].at(-1).click(); return until('.chunk-rule')");
      await app.click("[aria-label='Page number']"); await app.evaluate("document.querySelector('.page-number input').select()"); await app.type("Page number", "\uE003\uE003\uE003\uE0031500\uE007"); await pause(1500);
    });
    await step("cite", async () => { await goTo(app, "Search"); await app.type("Search your", `${"a".repeat(64)}:1-`); });
  } finally { await app.close(); }
}, 550000);
