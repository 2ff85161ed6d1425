// The ways to sign in to a site. Each comes down to one header.
import { lines } from "../../../components/options";
import type { Connector, ConnectorChange } from "../../../ipc/types";
import { ownOption } from "../../../wording/connectors";

export type Method = "saved" | "none" | "token" | "cookie" | "password" | "header" | "variable";

/** `name` is a user's or a header's. `value` is the secret, or the name of the variable that holds it. */
export type SignIn = { method: Method; name: string; value: string };

export const METHODS: Record<Method, { text: string; name?: string; value?: string }> = {
  saved: { text: "Keep the present sign-in" },
  none: { text: "None" },
  token: { text: "Token", value: "Token" },
  cookie: { text: "Cookie", value: "Cookie" },
  password: { text: "User and password", name: "User", value: "Password" },
  header: { text: "Any header", name: "Header", value: "Value" },
  variable: { text: "Header from an environment variable", name: "Header", value: "Variable" },
};

export function signInBy(method: Method): SignIn {
  return { method, name: "", value: "" };
}

export function savedHeaders(connector?: Connector): string[] {
  const fromVariables = lines(ownOption(connector, "header_env")).map((pair) => pair.replace("=", " from $"));
  return [...(connector?.secret_headers ?? []), ...fromVariables];
}

/** The label of a field that still needs filling in. */
export function blankField({ method, name, value }: SignIn): string | undefined {
  const labels = METHODS[method];
  if (labels.name && name.trim() === "") return labels.name;
  // Some services take a key as the user, with no password.
  return value.trim() === "" && method !== "password" ? labels.value : undefined;
}

function headerOf({ method, name, value }: SignIn): [string, string] {
  if (method === "token") return ["Authorization", `Bearer ${value.trim().replace(/^bearer\s+/i, "")}`];
  if (method === "cookie") return ["Cookie", value.trim().replace(/^cookie:\s*/i, "")];
  if (method !== "password") return [name.trim().replace(/:$/, ""), value.trim()];
  const bytes = new TextEncoder().encode(`${name.trim()}:${value}`);
  return ["Authorization", `Basic ${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}`];
}

/** `variables` are the connector's `NAME=VAR` pairs, of which one with the new header's name gives way. */
export function signInChange(before: SignIn, after: SignIn, variables: string[]): ConnectorChange {
  if (after.method === "saved") return {};
  if (after.method === "none") return before.method === "none" ? {} : { secret_headers: [], header_env: [] };
  const [name, value] = headerOf(after);
  const others = variables.filter((pair) => !pair.toLowerCase().startsWith(`${name.toLowerCase()}=`));
  if (after.method === "variable") return { header_env: [...others, `${name}=${value.replace(/^\$/, "")}`] };
  return { secret_headers: [[name, value]], header_env: others.length < variables.length ? others : undefined };
}
