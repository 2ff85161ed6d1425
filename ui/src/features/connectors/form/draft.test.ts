import "../../../state/catalog.fixture";
import { expect, test } from "vitest";
import { catalog, named } from "../../../state/catalog";
import { changeBetween, changed, type Draft, draftOf, leavesSite, mistakeIn, referenceOf } from "./draft";
import { signInBy } from "./signIn";
import { timingOf } from "./timing";

const blank = (kind = "folder") => draftOf(named(catalog.connectors, kind));

test("only the settings that were changed are sent", () => {
  const before = changed(blank(), { root: "/manuals", name: "Manuals", options: { max_convert_seconds: "30" } });
  const change = changeBetween(
    before,
    changed(before, { options: { exclude: " drafts/** \n\n*.{bak,tmp}", max_file_bytes: "1.5" } }),
  );
  expect(change).toEqual({ exclude: ["drafts/**", "*.{bak,tmp}"], max_file_bytes: 1_572_864 });
});

test("a limit or a collection that is cleared goes back to the default", () => {
  const before = changed(blank(), { options: { max_convert_seconds: "30" }, collection: "legal" });
  expect(changeBetween(before, blank())).toEqual({ max_convert_seconds: 0, collection: "default" });
});

const site: Draft = { ...blank("web"), root: "https://example.org/a\nhttps://example.org/b" };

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

test("a bucket that gains a queue is followed live, and one that loses it is not", () => {
  const live = changed(blank("bucket"), { root: "s3://legal", options: { queue: "https://sqs/1/q" } });
  expect([live, changed(live, { root: "az://legal" })].map(({ timing }) => timing.watch)).toEqual([true, false]);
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
  const saved = { ...site, signIn: signInBy("saved"), options: { header_env: "cookie=OLD\nX-Team=TEAM" } };
  expect(changeBetween(saved, saved)).toEqual({});
  expect(changeBetween(saved, { ...saved, signIn: signInBy("none") })).toEqual({ secret_headers: [], header_env: [] });
  expect(changeBetween(saved, { ...saved, signIn: { method: "variable", name: "Cookie", value: "$NEW" } })).toEqual({
    header_env: ["X-Team=TEAM", "Cookie=NEW"],
  });
});

test("the options of one cloud are cleared when the address turns to another", () => {
  const s3: Draft = changed(blank("bucket"), { root: "s3://legal", options: { region: "eu-west-1" } });
  expect(changeBetween(s3, changed(s3, { root: "az://legal", options: { account: "firm" } }))).toEqual({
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

test("the headers from variables are not given again for another site", () => {
  const saved = { ...site, signIn: signInBy("saved"), options: { header_env: "Cookie=WIKI" } };
  const signIn = { method: "variable", name: "X-Key", value: "KEY" } as const;
  expect(changeBetween(saved, { ...saved, signIn, root: "https://example.com/c" }).header_env).toEqual(["X-Key=KEY"]);
});
