// The position editor. The server decides whether what it shows is a position.

import * as api from "./api.js";
import { paintBoard } from "./board.js";
import { byId } from "./dom.js";

/** @import {Player, View} from "./api.js" */

const turn = byId("edit-turn", HTMLSelectElement);
const text = byId("edit-text", HTMLInputElement);
const hands = [byId("edit-white", HTMLInputElement), byId("edit-black", HTMLInputElement)];

/** @type {Map<string, Player>} */
const cows = new Map();

/** @returns {boolean} */
export function isOpen() {
  return !byId("editor").hidden;
}

/** @param {View} view the position to start from */
export function open(view) {
  cows.clear();
  view.white.cows.forEach((point) => cows.set(point, "white"));
  view.black.cows.forEach((point) => cows.set(point, "black"));
  [hands[0].valueAsNumber, hands[1].valueAsNumber] = [view.white.hand, view.black.hand];
  [turn.value, text.value, text.placeholder] = [view.turn, "", view.query.position];
  byId("verdict").textContent = "Editing the position.";
  byId("prompt").textContent = "Pick a point to change it: white, black, then empty.";
  reveal(true);
  paint();
  turn.focus({ preventScroll: true });
}

export function close() {
  const hadFocus = byId("editor").contains(document.activeElement);
  reveal(false);
  if (hadFocus) byId("edit").focus();
}

export function clear() {
  cows.clear();
  hands.forEach((hand) => (hand.value = "0"));
  paint();
}

/** @param {string} point */
export function change(point) {
  if (cows.get(point) === "black") cows.delete(point);
  else cows.set(point, cows.has(point) ? "black" : "white");
  paint();
}

/**
 * @param {string} rules
 * @returns {Promise<string>} the position's text
 */
export async function position(rules) {
  if (text.value.trim()) return text.value.trim();
  const [white, black] = ["white", "black"].map((player) =>
    [...cows.keys()].filter((point) => cows.get(point) === player).join(),
  );
  const inHand = hands.map((hand) => hand.value).join();
  return (await api.setup({ rules, white, black, turn: turn.value, hands: inHand })).position;
}

/** @param {boolean} isShown */
function reveal(isShown) {
  byId("editor").hidden = !isShown;
  for (const id of ["panels", "controls", "hands"]) byId(id).hidden = isShown;
}

function paint() {
  paintBoard((point) => ({ cow: cows.get(point) }));
}
