// Requests to the engine.

import { report } from "./errors.js";

const REFUSED = 422;

/** The engine has read a request, and found a value in it wrong. */
export class Refusal extends Error {}

/**
 * @param {string} name
 * @param {object} body
 * @returns {Promise<unknown>}
 */
export async function ask(name, body) {
  const headers = { "Content-Type": "application/json" };
  const { status, ok, text } = await fetch(`api/${name}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  })
    // A server that is stopped may have sent a part of its answer.
    .then(async (response) => ({
      status: response.status,
      ok: response.ok,
      text: await response.text(),
    }))
    .catch(() => {
      throw new Error("hitlock does not answer. Is `hitlock view` still running?");
    });
  if (!ok) throw new (status === REFUSED ? Refusal : Error)(text);
  return JSON.parse(text);
}

/**
 * Runs `work` one at a time. All calls made while it runs become one more run, so that a drag
 * never builds a queue.
 * @param {() => Promise<void>} work
 * @returns {() => Promise<void>} Settles once a run that began after the call has ended.
 */
export function coalesced(work) {
  let running = Promise.resolve();
  let waiting = false;
  return () => {
    if (!waiting) {
      waiting = true;
      running = running.then(() => {
        waiting = false;
        return work().catch(report);
      });
    }
    return running;
  };
}
