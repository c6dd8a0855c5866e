// The address holds the whole game, so it can be bookmarked, reloaded or sent.

/** @import {Line} from "./api.js" */

/**
 * @param {string} usualRules
 * @returns {Line}
 */
export function readLink(usualRules) {
  const parts = new URLSearchParams(location.hash.slice(1));
  const moves = (parts.get("moves") ?? "").split(/[ ,]/).filter(Boolean);
  const at = /^\d{1,9}$/.exec(parts.get("at") ?? "");
  return {
    rules: parts.get("rules") ?? usualRules,
    position: parts.get("position") ?? "start",
    moves,
    at: at ? Number(at[0]) : moves.length,
  };
}

/** @param {Line} line */
export function writeLink({ rules, position, moves, at }) {
  const parts = new URLSearchParams({ rules });
  if (position !== "start") parts.set("position", position);
  if (moves.length > 0) parts.set("moves", moves.join(" "));
  if (at < moves.length) parts.set("at", String(at));
  history.replaceState(null, "", `#${parts}`);
}
