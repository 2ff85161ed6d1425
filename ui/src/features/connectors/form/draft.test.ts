import { expect, test } from "vitest";
import { changeBetween, type Draft, draftOf, leavesSite, mistakeIn, referenceOf } from "./draft";
import { signInBy } from "./signIn";
import { timingOf } from "./timing";

test("only the settings that were changed are sent", () => {
  const before = { ...draftOf(), root: "/manuals", name: "Manuals", seconds: "30" };
  const change = changeBetween(before, { ...before, exclude: " drafts/** \n\n*.{bak,tmp}", fileMib: "1.5" });
  expect(change).toEqual({ exclude: ["drafts/**", "*.{bak,tmp}"], max_file_bytes: 1_572_864 });
});

test("a limit or a collection that is cleared goes back to the default", () => {
  const before = { ...draftOf(), seconds: "30", collection: "legal" };
  expect(changeBetween(before, draftOf())).toEqual({ max_convert_seconds: 0, collection: "default" });
});

const site: Draft = { ...draftOf(), origin: "web", root: "https://example.org/a\nhttps://example.org/b" };

test("a list is sent whole when it changes, and not when only its spacing does", () => {
  expect(changeBetween(site, { ...site, root: " https://example.org/a  https://example.org/b\n" })).toEqual({});
  expect(changeBetween(site, { ...site, root: `${site.root} example.org/c` })).toEqual({
    root: "https://example.org/a\nhttps://example.org/b\nhttps://example.org/c",
  });
});

test("what is no web address is named by its place in the list, since it may hold a secret", () => {
  const list = { ...site, root: "example.org ../notes?token=hush" };
  expect(referenceOf(list)).toBe("https://example.org\n../notes?token=hush");
  expect(mistakeIn(list)?.message).toBe("Entry 2 of the list is not a web address.");
  expect(mistakeIn(site)).toBeUndefined();
});

test("a sitemap that takes the place of a crawl turns the crawl off", () => {
  expect(changeBetween({ ...site, scope: "site" }, { ...site, scope: "sitemap" })).toEqual({ crawl: 0, sitemap: true });
});

test.each([
  ["token", "", "Bearer abc ", ["Authorization", "Bearer abc"]],
  ["cookie", "", "Cookie: id=7", ["Cookie", "id=7"]],
  ["password", "test", "123£", ["Authorization", "Basic dGVzdDoxMjPCow=="]],
  ["header", "X-Key:", "abc", ["X-Key", "abc"]],
] as const)("a sign-in by %s becomes a secret header", (method, name, value, header) => {
  expect(changeBetween(site, { ...site, signIn: { method, name, value } })).toEqual({ secret_headers: [header] });
});

test("a saved sign-in stays until it is replaced or removed", () => {
  const saved = { ...site, signIn: signInBy("saved"), headerVariables: ["cookie=OLD", "X-Team=TEAM"] };
  expect(changeBetween(saved, saved)).toEqual({});
  expect(changeBetween(saved, { ...saved, signIn: signInBy("none") })).toEqual({ secret_headers: [], header_env: [] });
  expect(changeBetween(saved, { ...saved, signIn: { method: "variable", name: "Cookie", value: "$NEW" } })).toEqual({
    header_env: ["X-Team=TEAM", "Cookie=NEW"],
  });
});

test("the options of one cloud are cleared when the address turns to another", () => {
  const s3: Draft = { ...draftOf(), origin: "bucket", root: "s3://legal", region: "eu-west-1" };
  expect(changeBetween(s3, { ...s3, root: "az://legal", account: "firm" })).toEqual({
    root: "az://legal",
    region: "",
    account: "firm",
  });
});

test("a schedule is sent whole when it changes, and not when only an unused field does", () => {
  const before = { ...site, timing: timingOf({ cron: "30 7 * * 1-5" }) };
  const change = (timing: object) => changeBetween(before, { ...before, timing: { ...before.timing, ...timing } });
  expect(change({ amount: "3" })).toEqual({});
  expect(change({ repeat: "every", amount: "015", unit: "m" })).toEqual({ watch: false, every: "15m", cron: "" });
  expect(change({ repeat: "never" })).toEqual({ watch: false, every: "", cron: "" });
});

test("another path stays on the site, and another port or scheme leaves it", () => {
  const leaves = (root: string) => leavesSite({ ...site, root }, "https://example.org/a");
  expect(["EXAMPLE.org/b", "https://example.org:443", "ht"].map(leaves)).toEqual([false, false, false]);
  expect(["http://example.org/a", "example.org:8443", "example.com"].map(leaves)).toEqual([true, true, true]);
});

test("a header from a variable does not follow the connector to another site", () => {
  const saved = { ...site, signIn: signInBy("saved"), headerVariables: ["Cookie=WIKI"] };
  expect(changeBetween(saved, { ...saved, root: "https://example.org/c" }).header_env).toBeUndefined();
  expect(changeBetween(saved, { ...saved, root: "https://example.com/c" }).header_env).toEqual([]);
});
