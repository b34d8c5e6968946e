// Serves the package's folder to this machine alone. As a command: `node tools/serve.js [PORT]`.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { ROOT } from "./cargo.js";

/** @import { AddressInfo } from "node:net" */
/** @import { IncomingMessage, ServerResponse } from "node:http" */

/** @type {Record<string, string>} */
export const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};
const PUBLIC = /^\/(arena|dist|match|wasm)(\/[\w-]+)*\/([\w-]+\.\w+)?$/;

/**
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 */
export async function sendFile(request, response) {
  const [path] = (request.url ?? "").split("?");
  if (path === "/") return void response.writeHead(302, { location: "/arena/" }).end();
  const file = join(ROOT, path, path.endsWith("/") ? "index.html" : "");
  const content = PUBLIC.test(path) && (await readFile(file).catch(() => undefined));
  if (!content) return void response.writeHead(404).end();
  const type = TYPES[extname(file)] ?? "application/octet-stream";
  response.writeHead(200, { "content-type": type, "cache-control": "no-cache" }).end(content);
}

/**
 * @param {number} port With 0, any that is free.
 * @param {typeof sendFile} respond
 */
export async function serve(port, respond = sendFile) {
  const server = createServer(respond).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await serve(Number(process.argv[2] ?? 0));
  console.log(`The arena is at ${url}/arena/`);
}
