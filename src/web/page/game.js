// The game on the board, and each way in which it changes. Nothing changes unless the backend has
// accepted the new game, so a failure always leaves the old one.

import * as api from "./api.js";
import { hasEarlierGame, remember, startsWith } from "./history.js";
import { legalPlies } from "./picking.js";

/** @import {Line, Ply, RecordedGame, View} from "./api.js" */

/**
 * All that a reload must bring back.
 * @typedef {object} Game
 * @property {Line} line
 * @property {string} opponent the colour that the program plays, or empty
 * @property {string} level
 * @property {boolean} showsValues
 * @property {boolean} hasGuessed whether the program's last ply lacked tables
 * @property {RecordedGame | null} record the one that the line came from
 */

/** @type {Game} */
export let game;
/** @type {View} */
export let view;
/** @type {() => void} */
let onChange;

/** @param {() => void} listener */
export function watchGame(listener) {
  onChange = listener;
}

/** @param {Partial<Game>} changes */
export async function change(changes) {
  const next = { ...game, ...changes };
  if (changes.line) {
    view = await api.view(changes.line);
    const moves = view.analysis.plies.map((ply) => ply.move);
    next.line = { ...changes.line, rules: view.query.rules, moves, at: view.at };
  }
  game = next;
  remember(game);
  onChange();
}

/**
 * @param {Partial<Line>} start
 * @param {Partial<Game>} [settings]
 */
export function begin(start, settings) {
  const line = { rules: game?.line.rules, position: "start", moves: [], at: 0, ...start };
  return change({ record: null, hasGuessed: false, ...settings, line });
}

/**
 * @param {string} move
 * @param {Partial<Game>} [changes]
 */
export function play(move, changes) {
  const { line, opponent } = game;
  if (!opponent && line.moves[line.at] === move) return jump(line.at + 1);
  const moves = [...line.moves.slice(0, line.at), move];
  return change({ ...changes, line: { ...line, moves, at: moves.length } });
}

export async function reply() {
  if (!isProgramsTurn()) return;
  const choice = await api.choose(game.line, game.level);
  await play(choice.move, { hasGuessed: choice.guess });
}

/**
 * Going back from trial plies onto a record leads to the record's own plies again.
 * @param {number | undefined} at
 */
export async function jump(at) {
  const { line, record, opponent } = game;
  if (at === undefined || at < 0 || at > line.moves.length) return;
  const rejoins = !opponent && record && isOnRecord(at) && at < record.moves.length;
  const moves = rejoins && !startsWith(line.moves, record.moves) ? record.moves : line.moves;
  await change({ line: { ...line, moves, at } });
}

/** @param {string} opponent who takes over from the position on the board */
export function setOpponent(opponent) {
  const { line } = game;
  const moves = opponent === view.turn ? line.moves.slice(0, line.at) : line.moves;
  return change({ opponent, line: { ...line, moves } });
}

/** Before its first ply, a new game is itself undone. */
export async function undo() {
  if (undone() >= 0) await jump(undone());
  else if (canUndo()) history.back();
}

/** @returns {boolean} */
export function canUndo() {
  return undone() >= 0 || (hasEarlierGame() && game.line.at === game.line.moves.length);
}

export function redo() {
  const { line, opponent } = game;
  return jump(line.at + (view.analysis.plies[line.at + 1]?.player === opponent ? 2 : 1));
}

/** @returns {number} where undo leads: against the program, to before the person's last ply */
function undone() {
  const { line, opponent } = game;
  return line.at - (view.analysis.plies[line.at - 1]?.player === opponent ? 2 : 1);
}

/** @returns {{earlier?: number, later?: number}} the moments just after the nearest mistakes */
export function nearestMistakes() {
  const all = view.analysis.plies.flatMap((ply, index) => (ply.mistake ? [index + 1] : []));
  return { earlier: all.findLast((at) => at < view.at), later: all.find((at) => at > view.at) };
}

/**
 * @param {number} at
 * @returns {boolean} whether the line follows the record for so many plies
 */
export function isOnRecord(at) {
  return game.record !== null && startsWith(game.record.moves, game.line.moves.slice(0, at));
}

/** @returns {boolean} */
export function isProgramsTurn() {
  return game.opponent === view.turn && game.line.at === game.line.moves.length && !view.finish;
}

/** @returns {Ply[]} A third repetition ends a game against the program, but not a study. */
export function playable() {
  return isProgramsTurn() || (view.finish && game.opponent) ? [] : legalPlies(view);
}
