// The page's state, and what each control does to it.

import * as api from "./api.js";
import { buildBoard, paintBoard, paintHand } from "./board.js";
import { byId, capitalised, element, enable } from "./dom.js";
import { watchDrags } from "./drag.js";
import * as editor from "./editor.js";
import { readLink, writeLink } from "./link.js";
import { listMoves, listPlies, restrictions, showNotices } from "./panels.js";
import { NOTHING, choices, legalPlies, pick } from "./picking.js";
import { save, title, watchRecords } from "./records.js";

/** @import {Line, Player, Ply, RecordedGame, RuleSet, View} from "./api.js" */

const rulesMenu = byId("rules", HTMLSelectElement);
const opponent = byId("opponent", HTMLSelectElement);
const level = byId("level", HTMLSelectElement);
const values = byId("values", HTMLInputElement);

/** @type {RuleSet[]} */
let ruleSets;
/** @type {RuleSet} */
let rules;
/** @type {Line} */
let line;
/** @type {View} */
let view;
/** @type {RecordedGame | null} The record that the line came from, until play leaves it. */
let record = null;
let picked = NOTHING;
let hasGuessed = false;
let tasks = Promise.resolve();
let waiting = 0;

/**
 * Tasks run one at a time, so each starts from what the one before it left.
 * @param {() => Promise<void> | void} task
 */
function run(task) {
  waiting++;
  document.body.ariaBusy = "true";
  tasks = tasks
    .then(() => byId("error").replaceChildren())
    .then(task)
    .catch((error) => {
      byId("error").textContent = capitalised(error.message);
      byId("error").scrollIntoView({ block: "nearest" });
    })
    .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
}

/**
 * Nothing changes unless the server accepts the line.
 * @param {Line} next
 * @param {RecordedGame | null} [source]
 */
async function show(next, source = null) {
  view = await api.view(next);
  const moves = view.analysis.plies.map((ply) => ply.move);
  line = { ...next, rules: view.query.rules, moves, at: view.at };
  [record, picked] = [source, NOTHING];
  if (rules?.name !== line.rules) {
    rules = ruleSets.find(({ name }) => name === line.rules) ?? ruleSets[0];
    buildBoard(rules, onPick);
  }
  writeLink(line);
  editor.close();
  render();
}

function render() {
  document.body.classList.toggle("no-values", !values.checked);
  rulesMenu.value = line.rules;
  const verdict = values.checked ? view.verdict : `${capitalised(view.turn)} to move.`;
  byId("verdict").textContent = view.finish ?? verdict;
  byId("position").textContent = view.query.position;
  byId("players").textContent = record ? title(record) : "";
  byId("comment").textContent = record?.comments[line.at] ?? "";
  listPlies(playable(), values.checked, onPlay);
  listMoves(view, values.checked, (at) => run(() => jump(at)));
  showNotices(view, hasGuessed && opponent.value !== "", record?.warnings ?? []);
  enable("undo", undone() >= 0);
  enable("redo", line.at < line.moves.length);
  enable(
    "previous-mistake",
    mistakes().some((at) => at < line.at),
  );
  enable(
    "next-mistake",
    mistakes().some((at) => at > line.at),
  );
  paintHand("white", view.white.hand);
  paintHand("black", view.black.hand);
  byId(`${view.turn}-hand`).querySelector(".cow:last-child")?.classList.add("draggable");
  renderBoard();
}

function renderBoard() {
  const plies = playable();
  const open = choices(plies, picked);
  /** @type {Map<string | null, Player>} */
  const cows = new Map();
  view.white.cows.forEach((point) => cows.set(point, "white"));
  view.black.cows.forEach((point) => cows.set(point, "black"));
  if (picked.to) cows.set(picked.to, view.turn).delete(picked.from);
  paintBoard((point) => ({
    cow: cows.get(point),
    mark: open.has(point) && !values.checked ? "legal" : open.get(point),
    states: {
      picked: point === (picked.to ?? picked.from),
      recommended: values.checked && open.get(point)?.recommended === true,
      victim: picked.to !== null && open.has(point),
      last: view.last !== null && Object.values(view.last).includes(point),
      draggable: picked.to ? open.has(point) : plies.some((ply) => ply.from === point),
    },
  }));
  byId("prompt").textContent = [instruction(plies), ...restrictions(view, rules)].join(" ");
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

/** @returns {boolean} */
function isProgramsTurn() {
  return opponent.value === view.turn && line.at === line.moves.length && !view.finish;
}

/** @returns {Ply[]} A third repetition ends a game against the program, but not a study. */
function playable() {
  return isProgramsTurn() || (view.finish && opponent.value) ? [] : legalPlies(view);
}

/** @param {string} point */
function onPick(point) {
  if (editor.isOpen()) return editor.change(point);
  const next = pick(playable(), picked, point);
  if ("move" in next) return onPlay(next.move);
  picked = next;
  renderBoard();
}

/** @param {string | null} point where a drag starts, or null for the hand */
function onLift(point) {
  // Pulling a victim off its point shoots it.
  if (picked.to && point) return onPick(point);
  picked = { from: point, to: null };
  renderBoard();
}

/** @param {string} move */
function onPlay(move) {
  // A second click, before the board has changed, is not meant for the next position.
  if (waiting > 0) return;
  run(async () => {
    const isRedo = !opponent.value && line.moves[line.at] === move;
    await (isRedo ? jump(line.at + 1) : extend(move).then(reply));
  });
}

/** @param {string} move */
function extend(move) {
  return show({ ...line, moves: [...line.moves.slice(0, line.at), move], at: line.at + 1 });
}

async function reply() {
  if (!isProgramsTurn()) return;
  const choice = await api.choose(line, level.value);
  hasGuessed = choice.guess;
  await extend(choice.move);
}

/** @param {number | undefined} at */
async function jump(at) {
  if (at === undefined || at < 0 || at > line.moves.length) return;
  await show({ ...line, at }, record);
  await reply();
}

/** @returns {number} where undo leads: against the program, to before the person's last ply */
function undone() {
  return line.at - (view.analysis.plies[line.at - 1]?.player === opponent.value ? 2 : 1);
}

/** @returns {number} */
function redone() {
  return line.at + (view.analysis.plies[line.at + 1]?.player === opponent.value ? 2 : 1);
}

/** @returns {number[]} the moments just after each mistake */
function mistakes() {
  return view.analysis.plies.flatMap((ply, index) => (ply.mistake ? [index + 1] : []));
}

/**
 * @param {string} name of the rules
 * @param {string} [position]
 */
async function begin(name, position = "start") {
  hasGuessed = false;
  await show({ rules: name, position, moves: [], at: 0 });
  await reply();
}

/** A broken link still leaves a board to play on. */
async function followLink() {
  opponent.value = "";
  await show(readLink(ruleSets[0].name)).catch(async (error) => {
    await begin(ruleSets[0].name);
    throw new Error(`this link cannot be followed: ${error.message}`);
  });
}

async function copyLink() {
  // Browsers offer the clipboard only to secure pages, which includes those on localhost.
  if (!isSecureContext) throw new Error("copy the link from the address bar: it holds the game");
  await navigator.clipboard.writeText(location.href);
  byId("prompt").textContent = "The link to this game is copied.";
}

/** @type {Record<string, () => Promise<void> | void>} What each button does, by its id. */
const BUTTONS = {
  undo: () => jump(undone()),
  redo: () => jump(redone()),
  new: () => begin(line.rules),
  copy: copyLink,
  save: () => save(view.pgn),
  edit: () => editor.open(view),
  "edit-clear": editor.clear,
  "edit-cancel": () => jump(line.at),
  "previous-mistake": () => jump(mistakes().findLast((at) => at < line.at)),
  "next-mistake": () => jump(mistakes().find((at) => at > line.at)),
};

/** @param {KeyboardEvent} event */
function onKey({ key, target, ctrlKey, metaKey, altKey }) {
  const isTyping = target instanceof Element && target.matches("input, select, textarea");
  if (isTyping || ctrlKey || metaKey || altKey || editor.isOpen()) return;
  if (key === "u") run(BUTTONS.undo);
  if (key === "r") run(BUTTONS.redo);
  if (key === "Escape") {
    picked = NOTHING;
    renderBoard();
  }
}

function watchControls() {
  for (const [id, task] of Object.entries(BUTTONS)) byId(id).onclick = () => run(task);
  values.onchange = () => run(render);
  rulesMenu.onchange = () => {
    const name = rulesMenu.value;
    run(() => begin(name));
  };
  opponent.onchange = () =>
    run(async () => {
      // The program takes over from the position on the board.
      const moves = opponent.value === view.turn ? line.moves.slice(0, line.at) : line.moves;
      await show({ ...line, moves }, record);
      await reply();
    });
  byId("editor").onsubmit = (event) => {
    event.preventDefault();
    run(async () => begin(line.rules, await editor.position(line.rules)));
  };
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => run(followLink));
  watchDrags(byId("table"), onLift, onPick);
  watchRecords({
    rules: () => line.rules,
    run,
    open: (game, name) => {
      opponent.value = "";
      return show({ rules: name, position: game.position, moves: game.moves, at: 0 }, game);
    },
  });
}

run(async () => {
  const offer = await api.offer();
  ruleSets = offer.rule_sets;
  for (const { name, has_tables } of ruleSets) {
    rulesMenu.append(element("option", { value: name }, has_tables ? name : `${name} (no tables)`));
  }
  level.append(...offer.levels.map((name) => element("option", {}, name)));
  level.selectedIndex = level.length - 1;
  watchControls();
  await followLink();
});
