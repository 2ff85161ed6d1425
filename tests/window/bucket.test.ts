import { join } from "node:path";
import { expect } from "vitest";
import { check, goTo, IDLE_CARD, sees, test } from "./desk";
import { KEYS } from "./driver";
import { KEY, startMinio } from "./minio";

test("a bucket refuses a wrong secret, and is previewed and synced with a profile", async ({
  desk,
  onTestFinished,
}) => {
  const minio = await startMinio(join(desk.root, "minio"));
  await minio.put("legal");
  await minio.put("legal/signed/lease.md", "# Lease\n\nThe rent is due in March.\n", "team=property");
  await minio.put("legal/signed/notes.txt", "Renew the insurance.");
  await minio.put("legal/drafts/offer.txt", "Not agreed yet.");
  await desk.write({
    config: "",
    credentials: `[archive]\naws_access_key_id = ${KEY.id}\naws_secret_access_key = ${KEY.secret}\n`,
  });
  const app = await desk.open({
    AWS_ACCESS_KEY_ID: KEY.id,
    AWS_SECRET_ACCESS_KEY: "a-wrong-secret",
    AWS_CONFIG_FILE: join(desk.folder, "config"),
    AWS_SHARED_CREDENTIALS_FILE: join(desk.folder, "credentials"),
    AWS_EC2_METADATA_DISABLED: "true",
  });
  onTestFinished(() => app.close());

  await app.press("Add documents");
  await app.press("Bucket");
  await app.type("Bucket address", "s3://legal/signed");
  await app.type("Endpoint", minio.endpoint);
  await check(app);
  await sees(app, ".dialog [type=submit]", "Add anyway");
  expect(await app.text(".findings [role=alert]")).toMatch(/credentials|secret/i);
  await app.click("option", "archive");
  await check(app);
  await sees(app, ".found", "2 documents");
  expect(await desk.command("connectors")).toEqual([]);
  await app.press("Add and sync");
  await sees(app, IDLE_CARD, "2 imported");

  await goTo(app, "Documents");
  await app.click(".list-row", "lease.md");
  await sees(app, ".tags", "team=property");
  await app.press("Copy address");
  await sees(app, ".notice", "Copied the address");
  await goTo(app, "Search");
  await app.type("Search your documents", KEYS.paste);
  await expect.poll(() => app.evaluate("return document.activeElement.value")).toBe("s3://legal/signed/lease.md");
});
