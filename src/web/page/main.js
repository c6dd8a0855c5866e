// What each control does, and what follows a failure.

import * as api from "./api.js";
import { loadTheRest, reconnect } from "./backend.js";
import { byId, capitalised, fillMenu } from "./dom.js";
import * as editor from "./editor.js";
import { begin, change, game, isProgramsTurn, jump, nearestMistakes, redo } from "./game.js";
import { reply, setOpponent, undo, view, watchGame } from "./game.js";
import { ignoreEchoes, watchDrags } from "./gestures.js";
import { recall } from "./history.js";
import { explainChoice, explainMistake, isExplaining, watchPrimer } from "./lessons.js";
import { save, watchRecords } from "./records.js";
import { onDrop, onLift, putDown, render, renderSettings } from "./screen.js";
import { run, setHooks, stopAll } from "./tasks.js";

/**
 * @import {Game} from "./game.js"
 * @import {Task} from "./tasks.js"
 */

const rulesMenu = byId("rules", HTMLSelectElement);
const opponent = byId("opponent", HTMLSelectElement);
const level = byId("level", HTMLSelectElement);
const values = byId("values", HTMLInputElement);

/** @type {Record<string, Task>} What each button does, by its id. */
const BUTTONS = {
  undo,
  redo,
  new: () => begin({}),
  "play-white": () => challenge("black"),
  "play-black": () => challenge("white"),
  copy: copyLink,
  save: async () => save((await api.view(game.line, game.record?.pgn)).pgn),
  edit: () => editor.open(game.line.rules, view.query.position),
  "edit-cancel": render,
  resume: render,
  "previous-mistake": () => jump(nearestMistakes().earlier),
  "next-mistake": () => jump(nearestMistakes().later),
  reconnect: () => {
    reconnect();
    return change({ line: game.line });
  },
};

/** @param {string} colour the program's */
async function challenge(colour) {
  await begin({}, { opponent: colour });
  scrollTo({ top: 0 });
}

async function copyLink() {
  // Browsers offer the clipboard only to secure pages, which includes those on localhost.
  if (!isSecureContext)
    throw new api.Refusal("copy the link from the address bar: it holds the game");
  await navigator.clipboard.writeText(location.href);
  byId("prompt").textContent = "The link to this game is copied.";
}

async function useEditedPosition() {
  const position = await editor.position();
  await (position === view.query.position ? render() : begin({ position }));
}

/** A broken link still leaves a board to play on. */
async function followHistory() {
  const line = { rules: rulesMenu.options[0].value, position: "start", moves: [], at: 0 };
  /** @type {Game} */
  const usual = {
    line,
    opponent: "",
    level: level.value,
    showsValues: values.checked,
    hasGuessed: false,
    record: null,
  };
  await change(recall(usual)).catch(async (error) => {
    if (!(error instanceof api.Refusal)) throw error;
    await change(usual);
    throw new api.Refusal(`this link cannot be followed: ${error.message}`);
  });
}

/**
 * @param {unknown} error
 * @param {Task} task
 */
function showFailure(error, task) {
  const isRefused = error instanceof api.Refusal;
  const isStuck = game !== undefined && isProgramsTurn() && !editor.isOpen();
  byId("error").textContent = capitalised(error instanceof Error ? error.message : String(error));
  byId("retry").hidden = isRefused && !isStuck;
  byId("retry").onclick = () => run(isRefused || task === answer ? render : task);
  byId("dismiss").hidden = isStuck || !game;
  if (isStuck) byId("prompt").textContent = "The program could not move.";
  if (game) renderSettings();
}

function hideFailure() {
  byId("error").replaceChildren();
}

async function answer() {
  if (game && !editor.isOpen() && !isExplaining()) await reply();
}

/** @param {KeyboardEvent} event */
function onKey({ key, target, ctrlKey, metaKey, altKey }) {
  const isTyping = target instanceof Element && target.matches("input, select, textarea");
  if (isTyping || ctrlKey || metaKey || altKey || editor.isOpen()) return;
  if (key === "u") run(undo);
  if (key === "r") run(redo);
  if (key === "Escape" && isExplaining()) run(render);
  else if (key === "Escape" && !isProgramsTurn()) putDown();
}

/**
 * The value is read at once, since an earlier task may still put the control back.
 * @template T
 * @param {HTMLElement} control
 * @param {() => T} read
 * @param {(value: T) => Promise<void>} apply
 */
function onSetting(control, read, apply) {
  control.onchange = () => run(apply.bind(null, read()));
}

function watchControls() {
  for (const [id, task] of Object.entries(BUTTONS)) byId(id).onclick = () => run(task);
  byId("why").onclick = () => run(explainChoice, { givesWay: true });
  byId("why-mistake").onclick = () => run(explainMistake, { givesWay: true });
  byId("edit-clear").onclick = editor.clear;
  byId("editor").onsubmit = (event) => {
    event.preventDefault();
    run(useEditedPosition);
  };
  onSetting(rulesMenu, () => ({ rules: rulesMenu.value }), begin);
  onSetting(opponent, () => opponent.value, setOpponent);
  onSetting(level, () => ({ level: level.value }), change);
  onSetting(values, () => ({ showsValues: values.checked }), change);
  addEventListener("keydown", onKey);
  watchDrags(byId("table"), onLift, onDrop);
  editor.watchEditor();
  watchRecords();
}

/** The controls wake when there is a game for them to work on. */
function onFirstGame() {
  watchGame(render);
  render();
  watchControls();
  loadTheRest();
}

setHooks({ onStart: hideFailure, onFailure: showFailure, afterwards: answer });
watchGame(onFirstGame);
watchPrimer();
// In the editor, a second click on a point changes it again.
ignoreEchoes((target) => !editor.isOpen() && target.closest("#board, #plies") !== null);
byId("dismiss").onclick = hideFailure;
run(async () => {
  const offer = await api.offer();
  const hasAny = offer.rule_sets.some(({ has_tables }) => has_tables);
  const label = (/** @type {api.RuleSet} */ { name, has_tables }) =>
    has_tables || !hasAny ? name : `${name} (no tables)`;
  fillMenu(
    rulesMenu,
    offer.rule_sets.map((rules) => [rules.name, label(rules)]),
  );
  fillMenu(
    level,
    offer.levels.map((name) => [name, name]),
  );
  level.selectedIndex = level.length - 1;
  onpopstate = () => {
    // What is under way belongs to the entry that was left.
    stopAll();
    run(followHistory);
  };
  await followHistory();
});
