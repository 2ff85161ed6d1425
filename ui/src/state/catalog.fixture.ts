// A small catalog for tests. Importing it fills the real one.
import type { ConnectorProvider, OptionSpec } from "../ipc/types";
import { catalog } from "./catalog";

export function option(name: string, kind: string, more = {}): OptionSpec {
  return {
    name,
    kind,
    only: [],
    format: "",
    default: null,
    usual: null,
    maximum: null,
    ...more,
  } as unknown as OptionSpec;
}

export function provider<Provider = ConnectorProvider>(
  name: string,
  schemes: string[],
  can: object,
  options: OptionSpec[] = [],
): Provider {
  const address = { example: `${schemes[0]}://host` };
  return { name, label: name, address, schemes: schemes.map((each) => ({ name: each })), can, options } as Provider;
}

catalog.common = [
  option("exclude", "list"),
  option("max_file_bytes", "number", { format: "bytes", usual: 1 }),
  option("max_convert_seconds", "number", { usual: 1 }),
  option("max_convert_memory_mib", "number", { usual: 1 }),
  option("ocr", "text"),
  option("ocr_languages", "text"),
];
catalog.connectors = [
  provider("folder", [], { local: true }),
  provider("web", ["https", "http"], { address_lists: true }, [option("header_env", "list")]),
  provider("bucket", ["s3", "az"], {}, [
    option("region", "text", { only: ["s3"] }),
    option("account", "text", { only: ["az"] }),
    option("queue", "text", { only: ["s3"], format: "stream" }),
  ]),
];
