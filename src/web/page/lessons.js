// Teaching: the rules in a few lines, what to notice now, and why a ply loses.

import * as api from "./api.js";
import { paintScene } from "./board.js";
import { byId, capitalised, element, fillMenu } from "./dom.js";
import { game, playable, view } from "./game.js";
import { pause } from "./tasks.js";

/** @import {RuleSet} from "./api.js" */

/** How long each ply of a refutation is shown, in milliseconds. */
const PACE = 900;
const HAS_READ_RULES = "morabaraba: has read the rules";

const losers = byId("why-ply", HTMLSelectElement);

/** The rules stand open until the visitor has closed them once. */
export function watchPrimer() {
  const primer = byId("primer", HTMLDetailsElement);
  try {
    primer.open = !localStorage.getItem(HAS_READ_RULES);
    primer.ontoggle = () => primer.open || localStorage.setItem(HAS_READ_RULES, "yes");
  } catch {
    // A browser may forbid storage.
  }
}

/** @param {RuleSet} rules */
export function showPrimer({ primer }) {
  byId("primer-rules").replaceChildren(...primer.map((line) => element("li", {}, line)));
}

/** @returns {string[]} */
export function thingsToNotice() {
  const wins = view.query.moves.filter((ply) => ply.outcome === "win");
  const isOpening = view.white.cows.length + view.black.cows.length === 0;
  const other = view.turn === "white" ? "black" : "white";
  const { threats } = view[other];
  return [
    isOpening && wins.length === 1 ? `Only ${wins[0].move} wins.` : "",
    threats.length > 0 ? `${capitalised(other)} threatens a mill on ${threats.join(", ")}.` : "",
  ].filter(Boolean);
}

/** Says what the latest mistake threw away, and offers the reason for each losing ply. */
export function offerReasons() {
  const last = view.analysis.plies[latest()];
  byId("mistake").textContent = last?.mistake
    ? `${capitalised(last.player)}’s ${last.move} turned a ${last.before} into a ${last.after}. ` +
      `The ${last.before} was kept by ${last.kept_by.join(", ")}.`
    : "";
  byId("why-mistake").hidden = !(last?.mistake && last.after === "loss");
  const losing = playable().filter((ply) => ply.outcome === "loss");
  fillMenu(
    losers,
    losing.map(({ move }) => [move, move]),
  );
  byId("why-row").hidden = losing.length === 0;
}

/** @returns {number} the index of the last ply, or of the one before the program's reply */
function latest() {
  const last = view.analysis.plies[view.at - 1];
  return view.at - (last?.player === game.opponent && !last.mistake ? 2 : 1);
}

export function explainMistake() {
  return refute(game.line.moves.slice(0, latest() + 1));
}

export function explainChoice() {
  return refute([...game.line.moves.slice(0, view.at), losers.value]);
}

/** @returns {boolean} whether the board shows a refutation, and not the game */
export function isExplaining() {
  return document.body.classList.contains("explaining");
}

export function stopExplaining() {
  document.body.classList.remove("explaining");
}

/** @param {string[]} moves the last of which loses */
async function refute(moves) {
  const { plies, moral } = await api.refute({ ...game.line, moves });
  document.body.classList.add("explaining");
  byId("resume").focus({ preventScroll: true });
  byId("board").scrollIntoView({ block: "nearest" });
  byId("prompt").textContent = "";
  for (const [index, { scene }] of plies.entries()) {
    if (index > 0) await pause(PACE);
    const shown = plies.slice(1, index + 1).map(({ move }) => move);
    byId("verdict").textContent = `Why ${plies[0].move} loses: ${shown.join(" ")}`;
    paintScene(scene);
  }
  byId("prompt").textContent = moral;
}
