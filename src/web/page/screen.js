// Showing the game, and picking a ply on its board.

import { buildBoard, paintScene } from "./board.js";
import { byId, capitalised, element, enable } from "./dom.js";
import * as editor from "./editor.js";
import { canUndo, game, isOnRecord, isProgramsTurn, jump } from "./game.js";
import { nearestMistakes, play, playable, view } from "./game.js";
import * as lessons from "./lessons.js";
import { listMoves, listPlies, restrictions, showNotices } from "./panels.js";
import { NOTHING, choices, pick } from "./picking.js";
import { title } from "./records.js";
import { isBusy, run } from "./tasks.js";

/** @import {Ply} from "./api.js" */

let picked = NOTHING;
/** The rules whose board is drawn. */
let drawn = "";

export function render() {
  const { line, record, showsValues } = game;
  if (drawn !== line.rules) {
    buildBoard(view.rule_set, onPick);
    lessons.showPrimer(view.rule_set);
    drawn = line.rules;
  }
  editor.close();
  lessons.stopExplaining();
  document.body.classList.toggle("no-values", !showsValues);
  const verdict = showsValues ? view.verdict : `${capitalised(view.turn)} to move.`;
  byId("verdict").textContent = view.finish ?? verdict;
  byId("position").textContent = view.query.position;
  byId("players").textContent = record ? title(record) : "";
  byId("comment").textContent = (isOnRecord(line.at) && record?.comments[line.at]) || "";
  listPlies(playable(), showsValues, onPlay);
  listMoves(view, showsValues, (at) => run(() => jump(at)));
  lessons.offerReasons();
  showNotices(view, game.hasGuessed && game.opponent !== "", record?.warnings ?? []);
  enable("undo", canUndo());
  enable("redo", line.at < line.moves.length);
  enable("previous-mistake", nearestMistakes().earlier !== undefined);
  enable("next-mistake", nearestMistakes().later !== undefined);
  renderSettings();
  putDown();
}

/** A menu shows the game's own setting, even after a change of it has failed. */
export function renderSettings() {
  const [menu, { rules }] = [byId("rules", HTMLSelectElement), game.line];
  if (![...menu.options].some(({ value }) => value === rules))
    menu.append(element("option", {}, rules));
  menu.value = rules;
  byId("opponent", HTMLSelectElement).value = game.opponent;
  byId("level", HTMLSelectElement).value = game.level;
  byId("values", HTMLInputElement).checked = game.showsValues;
}

export function putDown() {
  picked = NOTHING;
  renderBoard();
}

function renderBoard() {
  const plies = playable();
  const open = choices(plies, picked);
  paintScene(view, (point) => ({
    ...(point === picked.to && { cow: view.turn }),
    ...(point === picked.from && picked.to && { cow: undefined }),
    mark: open.has(point) && !game.showsValues ? "legal" : open.get(point),
    states: {
      picked: point === (picked.to ?? picked.from),
      recommended: game.showsValues && open.get(point)?.recommended === true,
      victim: picked.to !== null && open.has(point),
      draggable: picked.to ? open.has(point) : plies.some((ply) => ply.from === point),
    },
  }));
  for (const player of ["white", "black"]) {
    const canPlace = player === view.turn && plies.length > 0;
    byId(`${player}-hand`)
      .querySelector(".cow:last-child")
      ?.classList.toggle("draggable", canPlace);
  }
  const noticed =
    game.showsValues && plies.length > 0 && !picked.to ? lessons.thingsToNotice() : [];
  byId("prompt").textContent = [...noticed, instruction(plies), ...restrictions(view)].join(" ");
}

/**
 * @param {Ply[]} plies
 * @returns {string}
 */
function instruction(plies) {
  if (isProgramsTurn()) return "The program is thinking…";
  if (plies.length === 0) return "";
  if (picked.to) return "A mill! Pick a cow to shoot.";
  if (picked.from) return `Pick a point for the cow on ${picked.from}.`;
  const [places, moves] = [plies.some((ply) => !ply.from), plies.some((ply) => ply.from)];
  const options = [places && "a point to place on", moves && "a cow to move"];
  return `Pick ${options.filter(Boolean).join(", or ")}.`;
}

/** @param {string} point */
function onPick(point) {
  if (editor.isOpen()) return editor.change(point);
  if (lessons.isExplaining()) return run(render);
  if (isBusy() || playable().length === 0) return;
  const next = pick(playable(), picked, point);
  if ("move" in next) return onPlay(next.move);
  picked = next;
  renderBoard();
}

/** @param {string | null} from where a drag starts, or null for the hand */
export function onLift(from) {
  if (isBusy() || lessons.isExplaining() || (picked.to && from)) return;
  picked = { from, to: null };
  renderBoard();
}

/**
 * @param {string | null} from
 * @param {string | null} to
 */
export function onDrop(from, to) {
  // Pulling a victim off its point shoots it, wherever it lands.
  const point = picked.to ? from : picked.from === from && to;
  if (point) onPick(point);
}

/** @param {string} move */
function onPlay(move) {
  if (lessons.isExplaining()) return run(() => play(move));
  // A click before the board has changed is not meant for the next position.
  if (!isBusy()) run(() => play(move));
}
