// The address holds the plies, so a game can be bookmarked or sent. The browser's history entry
// holds the rest, for a reload. A game that another replaces keeps its entry, so Back leads to it.

/**
 * @import {Line} from "./api.js"
 * @import {Game} from "./game.js"
 */

/** The entries of this page before the present one. */
let depth = -1;

/**
 * The game of the present entry. One that is new has only its link, and the `usual` settings.
 * @param {Game} usual
 * @returns {Game}
 */
export function recall(usual) {
  depth = history.state?.depth ?? depth + 1;
  const parts = new URLSearchParams(location.hash.slice(1));
  const moves = (parts.get("moves") ?? "").split(/[ ,]/).filter(Boolean);
  const at = /^\d{1,9}$/.exec(parts.get("at") ?? "");
  const line = {
    rules: parts.get("rules") ?? usual.line.rules,
    position: parts.get("position") ?? "start",
    moves,
    at: at ? Number(at[0]) : moves.length,
  };
  return history.state?.game ?? { ...usual, line };
}

/** @param {Game} game */
export function remember(game) {
  const before = history.state?.game;
  if (before && !holdsAllOf(game, before)) {
    history.pushState({ game, depth: ++depth }, "", linkTo(game.line));
  } else {
    history.replaceState({ game, depth }, "", linkTo(game.line));
  }
}

/** @returns {boolean} */
export function hasEarlierGame() {
  return depth > 0;
}

/**
 * @param {string[]} moves
 * @param {string[]} first
 * @returns {boolean}
 */
export function startsWith(moves, first) {
  return first.every((move, index) => move === moves[index]);
}

/**
 * @param {Game} game
 * @param {Game} earlier
 * @returns {boolean}
 */
function holdsAllOf({ line, record }, earlier) {
  const { rules, position, moves } = earlier.line;
  const hasPlies = startsWith(line.moves, moves) || startsWith(record?.moves ?? [], moves);
  const hasStart = line.rules === rules && line.position === position;
  return hasPlies && hasStart && record?.pgn === earlier.record?.pgn;
}

/**
 * @param {Line} line
 * @returns {string}
 */
function linkTo({ rules, position, moves, at }) {
  const parts = new URLSearchParams({ rules });
  if (position !== "start") parts.set("position", position);
  if (moves.length > 0) parts.set("moves", moves.join(" "));
  if (at < moves.length) parts.set("at", String(at));
  return `#${parts}`;
}
