// Checks messages against web-ui/src/protocol.ts, so that the server and the page cannot drift.

import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { Ajv } from "ajv";
import { createGenerator } from "ts-json-schema-generator";
import type { ServerEvent } from "../../web-ui/src/protocol";

const path = fileURLToPath(new URL("../../web-ui/src/protocol.ts", import.meta.url));
// The schema is strict: an object may have no field that its type lacks.
const schema = createGenerator({ path, skipTypeCheck: true }).createSchema("*");
const ajv = new Ajv({ allowUnionTypes: true }).addSchema(schema, "protocol");

export const METHODS = Object.keys(
  (schema.definitions?.Requests as { properties: object }).properties,
).sort();

/** Says how a value differs from a type, which is given as in `["Requests", "diff", "result"]`. */
export function mismatches(type: string[], value: unknown): string[] {
  const validate = ajv.getSchema(`protocol#/definitions/${type.join("/properties/")}`);
  if (!validate) return [`protocol.ts has no ${type.join(".")}`];
  void validate(value);
  return (validate.errors ?? []).map(
    ({ instancePath, message = "", params }) =>
      `${type.join(".")}${instancePath} ${message} ${JSON.stringify(params)}`,
  );
}

/** Adds to `faults` the mismatches of each request, result and event of the page. */
export async function watchProtocol(page: Page, faults: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  session.on("Network.eventSourceMessageReceived", (message) => {
    const { event, data } = JSON.parse(message.data) as ServerEvent;
    faults.push(...mismatches(["Events", event], data));
  });
  page.on("response", (response) => {
    const method = /\/api\/(\w+)$/.exec(response.url())?.[1];
    if (method === undefined) return;
    // The transport adds the document.
    const params = response.request().postDataJSON() as { document?: string };
    delete params.document;
    faults.push(...mismatches(["Requests", method, "params"], params));
    if (!response.ok()) return;
    response.json().then(
      (result) => faults.push(...mismatches(["Requests", method, "result"], result)),
      // A reload or the end of the test has dropped the body.
      () => undefined,
    );
  });
}
