// The server's endpoints, which hold all the rules of the game.

/**
 * @typedef {"white" | "black"} Player
 * @typedef {{name: string, x: number, y: number}} Point
 * @typedef {{name: string, has_tables: boolean, shot_clock: number | null, points: Point[],
 *   lines: [number, number][][]}} RuleSet
 * @typedef {{outcome: string, plies_to_shot: number | null, plies_to_end: number | null}} Value
 * @typedef {{from: string | null, to: string, shot: string | null}} Step
 * @typedef {{move: string, best: boolean, recommended: boolean}} Ranked
 * @typedef {Value & Step & Ranked} Ply
 * @typedef {{cows: string[], hand: number, ban: string | null}} Side
 * @typedef {{move: string, number: number, player: Player, before: string, after: string,
 *   mistake: boolean, kept_by: string[]}} JudgedPly
 */

/**
 * A game, and how many of its plies are played on the board. The rest can be redone.
 * @typedef {{rules: string, position: string, moves: string[], at: number}} Line
 */

/**
 * @typedef {object} View
 * @property {number} at
 * @property {Player} turn
 * @property {Side} white
 * @property {Side} black
 * @property {number} clock
 * @property {Value & {rules: string, position: string, source: string | null, note?: string,
 *   moves: (Value & Ranked)[]}} query
 * @property {Step[]} steps
 * @property {Step | null} last
 * @property {string} verdict
 * @property {string | null} provenance
 * @property {string | null} finish
 * @property {string | null} advice
 * @property {string | null} solve
 * @property {{plies: JudgedPly[], summary: string[]}} analysis
 * @property {string} pgn
 */

/**
 * `comments` has an entry for the start, and then one for each ply.
 * @typedef {{white: string | null, black: string | null, result: string | null, position: string,
 *   moves: string[], comments: string[], warnings: string[]}} RecordedGame
 * @typedef {{error: string, legal_under: string | null}} FaultyGame
 */

/**
 * @template T
 * @param {string} path
 * @param {BodyInit} [body]
 * @returns {Promise<T>}
 */
async function call(path, body) {
  const request = body === undefined ? {} : { method: "POST", body };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("the server does not answer: is `morabaraba serve` still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @returns {Promise<{rule_sets: RuleSet[], levels: string[]}>} */
export function offer() {
  return call("rules");
}

/**
 * @param {Line} line
 * @returns {Promise<View>}
 */
export function view({ rules, position, moves, at }) {
  return call("game", JSON.stringify({ rules, position, moves: moves.join(" "), at }));
}

/**
 * @param {Line} line
 * @param {string} level
 * @returns {Promise<{move: string, guess: boolean}>}
 */
export function choose({ rules, position, moves }, level) {
  return call("choose", JSON.stringify({ rules, position, moves: moves.join(" "), level }));
}

/**
 * @param {{rules: string, white: string, black: string, turn: string, hands: string}} parts
 * @returns {Promise<{position: string}>}
 */
export function setup(parts) {
  return call("setup", JSON.stringify(parts));
}

/**
 * @param {Blob} file
 * @param {string} rules
 * @param {string} notation empty to have it found
 * @returns {Promise<{games: (RecordedGame | FaultyGame)[]}>}
 */
export function record(file, rules, notation) {
  const parameters = new URLSearchParams(notation ? { rules, notation } : { rules });
  // One byte past the server's limit earns its refusal, without sending all of a huge file.
  return call(`record?${parameters}`, file.slice(0, 2 ** 20 + 1));
}
