import { expect, test } from "vitest";
import type { DestinationProvider } from "../../ipc/types";
import { provider } from "../../state/catalog.fixture";
import { changeOf, draftOf, receiverOf } from "./draft";

const index = provider<DestinationProvider>("qdrant", ["qdrant+https", "qdrant+http"], {});
const archive = {
  ...provider<DestinationProvider>("archive", [], { archive: true }),
  schemes: [{ name: "s3", label: "Amazon S3", credentials: "" }],
};

test("an address of another kind is refused, and a server's plain one gains its kind", async () => {
  const address = (kind: DestinationProvider, url: string) =>
    changeOf({ ...draftOf(kind, "default"), url }).then(
      (change) => change.url,
      (error) => error.code,
    );
  expect(await address(index, "localhost/docs")).toBe("invalid_argument");
  expect(await address(index, "opensearch+https://search/docs")).toBe("invalid_argument");
  expect(await address(archive, "qdrant+http://q/docs")).toBe("invalid_argument");
  expect(await address(index, " https://q:6333/docs")).toBe("qdrant+https://q:6333/docs");
  expect(await address(index, "qdrant+http://q/docs")).toBe("qdrant+http://q/docs");
});

test("text is said to leave unless the address is of this computer", () => {
  const receiver = (provider: DestinationProvider, url: string, endpoint = "") =>
    receiverOf({ provider, url, options: { endpoint } });
  expect(receiver(index, "postgresql://ann:secret@127.0.0.1/docs")).toBeNull();
  expect(receiver(index, "postgresql://localhost/docs?host=db.example.org")).toBe("db.example.org");
  expect(receiver(index, "https://localhost.example.org/docs")).toBe("localhost.example.org");
  expect(receiver(archive, "s3://localhost/docs")).toBe("Amazon S3");
  expect(receiver(archive, "s3://docs", "http://[::1]:9000")).toBeNull();
  expect(receiver(archive, "/srv/vault")).toBeNull();
  expect(receiver(index, "")).not.toBeNull();
});
