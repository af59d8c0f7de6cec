import type { Connection, Params } from "../connection/connection";
import type { RelatedLines } from "../protocol";

const NONE_RELATED: RelatedLines = {
  before: [],
  after: [],
  rows: [],
  nearest: {},
  function: "",
  anchorRow: null,
};

/** Skips the request if there is nothing to look for. */
export async function locate(server: Connection, params: Params<"locate">): Promise<RelatedLines> {
  return params.op || params.source || params.anchor
    ? server.request("locate", params)
    : NONE_RELATED;
}
