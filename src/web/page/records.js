// Opening a pasted or saved record, and saving one.

import * as api from "./api.js";
import { byId, capitalised, element } from "./dom.js";

/** @import {FaultyGame, RecordedGame} from "./api.js" */

/**
 * What reading a record needs from the rest of the page.
 * @typedef {object} Host
 * @property {() => string} rules
 * @property {(task: () => Promise<void>) => void} run
 * @property {(game: RecordedGame, rules: string) => Promise<void>} open
 */

/** @param {Host} host */
export function watchRecords(host) {
  const picker = byId("record-file", HTMLInputElement);
  const text = byId("record-text", HTMLTextAreaElement);
  byId("record-read").onclick = () => read(host, new Blob([text.value]), host.rules());
  picker.onchange = () => picker.files?.[0] && read(host, picker.files[0], host.rules());
  // Otherwise choosing the same file again, after mending it, would count as no change.
  picker.onclick = () => void (picker.value = "");
}

/**
 * @param {RecordedGame} game
 * @returns {string}
 */
export function title({ white, black, result }) {
  const players = (white || black) && `${white ?? "White"} against ${black ?? "Black"}`;
  return [players, result].filter(Boolean).join(", ");
}

/** @param {string} pgn */
export function save(pgn) {
  const href = URL.createObjectURL(new Blob([pgn], { type: "text/plain" }));
  element("a", { href, download: "morabaraba.pgn" }).click();
  URL.revokeObjectURL(href);
}

/**
 * Lists a record's games, and opens the first that is legal.
 * @param {Host} host
 * @param {Blob} file
 * @param {string} rules
 */
function read(host, file, rules) {
  /** @param {RecordedGame | FaultyGame} game */
  const entry = (game) => {
    if ("moves" in game) {
      const onclick = () => host.run(() => host.open(game, rules));
      const name = [title(game), `${game.moves.length} plies`].filter(Boolean).join(", ");
      return [element("button", { onclick }, name)];
    }
    const [other, fault] = [game.legal_under, element("p", {}, `${capitalised(game.error)}.`)];
    if (!other) return [fault];
    return [
      fault,
      element("button", { onclick: () => read(host, file, other) }, `Read as ${other}`),
    ];
  };
  host.run(async () => {
    const list = byId("games");
    list.replaceChildren();
    const { games } = await api.record(
      file,
      rules,
      byId("record-notation", HTMLSelectElement).value,
    );
    games.forEach((game) => list.append(element("li", {}, ...entry(game))));
    const first = games.find((game) => "moves" in game);
    if (first) await host.open(first, rules);
  });
}
