import type { Connection, Params } from "../connection/connection";
import type { Kin } from "../protocol";

const NO_KIN: Kin = { before: [], after: [], rows: [], nearest: {}, function: "", anchorRow: null };

/** Spares the request where there is nothing to look for. */
export async function locate(server: Connection, params: Params<"locate">): Promise<Kin> {
  return params.op || params.anchor ? server.request("locate", params) : NO_KIN;
}
