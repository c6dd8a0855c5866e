// The position editor. Its board and its text follow each other, and the backend judges both.

import * as api from "./api.js";
import { paintBoard, paintMills } from "./board.js";
import { byId } from "./dom.js";
import { run } from "./tasks.js";

/** @import {Player} from "./api.js" */

const turn = byId("edit-turn", HTMLSelectElement);
const text = byId("edit-text", HTMLInputElement);
const hands = [byId("edit-white", HTMLInputElement), byId("edit-black", HTMLInputElement)];

/** @type {Map<string, Player>} */
const cows = new Map();
let rules = "";
/** Only the text shows them. */
let clockAndBans = "";
/** Which of the two was changed last. A late answer must not undo a later change of the other. */
let isTextNewer = true;

/** @returns {boolean} */
export function isOpen() {
  return !byId("editor").hidden;
}

/**
 * @param {string} name of the rules
 * @param {string} start the position to start from
 */
export async function open(name, start) {
  [rules, text.value, isTextNewer] = [name, start, true];
  await readText();
  byId("verdict").textContent = "Editing the position.";
  byId("prompt").textContent = "Pick a point to change it: white, black, then empty.";
  reveal(true);
  turn.focus({ preventScroll: true });
}

export function close() {
  const hadFocus = byId("editor").contains(document.activeElement);
  reveal(false);
  if (hadFocus) byId("edit").focus();
}

export function clear() {
  cows.clear();
  clockAndBans = "";
  hands.forEach((hand) => (hand.value = "0"));
  onBoardChange();
}

/** @param {string} point */
export function change(point) {
  if (cows.get(point) === "black") cows.delete(point);
  else cows.set(point, cows.has(point) ? "black" : "white");
  onBoardChange();
}

/** @returns {Promise<string>} the position's text, as the backend writes it */
export async function position() {
  await writeText();
  return (await api.parts(rules, text.value)).position;
}

export function watchEditor() {
  [turn, ...hands].forEach((input) => (input.oninput = onBoardChange));
  text.oninput = () => {
    isTextNewer = true;
    run(() => readText().catch(unlessHalfTyped), { givesWay: true });
  };
}

function onBoardChange() {
  isTextNewer = false;
  paint();
  run(() => writeText().catch(unlessHalfTyped), { givesWay: true });
}

/** @param {unknown} error */
function unlessHalfTyped(error) {
  if (!(error instanceof api.Refusal)) throw error;
}

async function readText() {
  const parts = await api.parts(rules, text.value);
  if (!isTextNewer) return;
  cows.clear();
  parts.white.forEach((point) => cows.set(point, "white"));
  parts.black.forEach((point) => cows.set(point, "black"));
  hands.forEach((hand, index) => (hand.valueAsNumber = parts.hands[index]));
  [turn.value, clockAndBans] = [parts.turn, parts.history];
  paint();
}

async function writeText() {
  if (isTextNewer) return;
  const [white, black] = ["white", "black"].map((player) =>
    [...cows.keys()].filter((point) => cows.get(point) === player).join(),
  );
  const inHand = hands.map((hand) => hand.value).join();
  const draft = await api.draft({ rules, white, black, turn: turn.value, hands: inHand });
  if (!isTextNewer) text.value = draft.position + clockAndBans;
}

/** @param {boolean} isShown */
function reveal(isShown) {
  byId("editor").hidden = !isShown;
  for (const id of ["panels", "controls", "hands"]) byId(id).hidden = isShown;
}

function paint() {
  paintBoard((point) => ({ cow: cows.get(point) }));
  paintMills([]);
}
