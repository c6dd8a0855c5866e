// Runs the endpoints, and fetches what they want. src/store/host/mailbox.rs explains that.

import "./contents.js";
import init, { attempt, deliver, disconnect } from "./engine.js";
import { HostFault, fetchWant } from "./fetching.js";

/**
 * @import {Response} from "./backend.js"
 * @import {Want} from "./fetching.js"
 */

/** In milliseconds: how long one answer may go on fetching tables. */
const PATIENCE = 60_000;
/** So many bytes of tables may be fetched for one answer. */
const MOST_BYTES = 50e6;
const REQUESTS_AT_ONCE = 16;

const TABLES = contents.tables && new URL(contents.tables, location.href).href;

/** @type {Map<number, AbortController>} */
const running = new Map();
/** @type {string | undefined} Why the tables are out of use. The book answers meanwhile. */
let trouble;
let isLoaded = false;
let queue = Promise.resolve();

/**
 * @param {string} tables
 * @param {string} address
 * @param {Uint8Array} body
 * @param {AbortSignal} signal
 * @returns {Promise<Response>}
 */
async function answerFrom(tables, address, body, signal) {
  let [spentTime, spentBytes] = [0, 0];
  for (;;) {
    /** @type {Response | {wants: Want[]}} */
    const result = JSON.parse(attempt(tables, `/${address}`, body));
    if (!("wants" in result)) return result;
    const parts = result.wants.filter((want) => want.kind === "part");
    spentBytes += parts.reduce((sum, { start, end }) => sum + end - start, 0);
    if (spentTime > PATIENCE || spentBytes > MOST_BYTES) {
      throw new HostFault("this answer would need too much from the host");
    }
    const started = performance.now();
    await deliverAll(result.wants, signal);
    if (parts.length > 0) spentTime += performance.now() - started;
  }
}

/**
 * @param {Want[]} wants
 * @param {AbortSignal} signal
 */
async function deliverAll(wants, signal) {
  const [left, failure] = [wants.entries(), new AbortController()];
  const both = AbortSignal.any([signal, failure.signal]);
  const takeWants = async () => {
    for (const [number, want] of left) deliver(number, await fetchWant(want, both));
  };
  // All must have ended before the next try, or a late one would be delivered to it.
  const lanes = Array.from({ length: REQUESTS_AT_ONCE }, takeWants);
  await Promise.all(lanes.map((lane) => lane.catch((error) => failure.abort(error))));
  both.throwIfAborted();
}

/**
 * @param {string} address
 * @param {Uint8Array} body
 * @param {AbortSignal} signal
 * @returns {Promise<Response>}
 */
async function answer(address, body, signal) {
  if (!isLoaded) {
    await init({ module_or_path: await fetchWant({ kind: "own", url: "engine_bg.wasm" }, signal) });
    isLoaded = true;
  }
  if (TABLES && !trouble) {
    try {
      const response = await answerFrom(TABLES, address, body, signal);
      if (response.status !== 500) return response;
      // The rest of the message is a cure for the host's owner.
      trouble = JSON.parse(response.body).error.replace(/^cannot read \S+ |\. .*/g, "");
    } catch (error) {
      if (!(error instanceof HostFault)) throw error;
      trouble = error.message;
    }
    disconnect();
  }
  return { ...(await answerFrom("", address, body, signal)), trouble };
}

onmessage = ({ data: { id, address, body, cancels, reconnects } }) => {
  if (reconnects) return void (trouble = undefined);
  if (cancels) return running.get(id)?.abort();
  const call = new AbortController();
  running.set(id, call);
  queue = queue.then(async () => {
    try {
      call.signal.throwIfAborted();
      const bytes = new Uint8Array(await body.arrayBuffer());
      postMessage({ id, response: await answer(address, bytes, call.signal) });
    } catch (error) {
      const failure = error instanceof Error ? error.message : String(error);
      postMessage({ id, failure, isFatal: error instanceof WebAssembly.RuntimeError });
    }
    running.delete(id);
  });
};
