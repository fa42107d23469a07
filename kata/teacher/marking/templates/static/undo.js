// This tab's changes, to be undone and redone. A step is all that one key, one click or one stay in a field changed.

import { entries } from "./entry.js";
import { leaveFor, saveAll } from "./saving.js";
import { span, tell, warn } from "./screen.js";
import { recall, store } from "./stored.js";

const MOST_STEPS = 200;
const DIRECTIONS = {
  undo: { opposite: "redo", done: "Cofnięto", verb: "cofnąć" },
  redo: { opposite: "undo", done: "Ponowiono", verb: "ponowić" },
};
const LABELS = { wstrzymaj: "wstrzymanie stopnia", usun: "usunięcie pracy", proba: "wybór próby" };

// A step has its page's address, and the line before and after it by each entry's key.
const stacks = recall("steps") ?? { undo: [], redo: [] };
const byKey = new Map(entries.map(entry => [entry.key, entry]));
let openStep = null;
let isReplaying = false;
let count = 0;

const pointsOf = value => value.points && Number(value.points.replace(",", "."));
const essence = value => JSON.stringify(value && [pointsOf(value), value.comment]);
const isSame = (one, other) => essence(one.value) === essence(other.value);
const isIdle = ({ before, after }) =>
  isSame(before, after) && (!before.value || JSON.stringify(before.basis) === JSON.stringify(after.basis));

export function closeStep() {
  openStep = null;
}

// Returns a function that takes back, without a word, whatever has been changed since.
export function checkpoint() {
  const start = count;
  closeStep();
  return () => {
    for (; count > start; count -= 1) apply(stacks.undo.pop());
    keep();
  };
}

export function replay(direction) {
  const stack = stacks[direction], { opposite, done, verb } = DIRECTIONS[direction];
  closeStep();
  while (stack.length && Object.values(stack.at(-1).changes).every(isIdle)) stack.pop();
  const step = stack.at(-1);
  if (!step) return tell(`Nie ma czego ${verb}.`);
  if (step.page !== location.href) {  // the teacher should see it happen
    store("replay", direction);
    return leaveFor(step.page);
  }
  stack.pop();
  const changes = Object.entries(step.changes).filter(([, change]) => !isIdle(change));
  const touched = changes.map(([key]) => byKey.get(key));
  if (touched.every(Boolean) && changes.every(([, change], index) => canRestore(touched[index], change))) {
    const { before, after } = changes[0][1], [first] = touched;
    const change = isSame(before, after) ? "potwierdzenie oceny" : `${first.inWords(after.value)} → ${first.inWords(before.value)}`;
    stacks[opposite].push(apply(step));
    reveal(first);
    tell(`${done}. `, ...names(touched), `, ${LABELS[first.position] ?? first.position}: ${change}.`);
  } else {
    warn(`Tej zmiany nie można ${verb}: wpis zmieniono później gdzie indziej albo nie ma go już na tej stronie.`);
  }
  keep();
}

function canRestore(entry, { before, after }) {
  return isSame(entry, after) || isSame(entry, before);
}

// Returns the step that would reverse it.
function apply({ page, changes }) {
  const reversed = {};
  isReplaying = true;
  for (const [key, { before, after }] of Object.entries(changes)) {
    byKey.get(key)?.restore(before);
    reversed[key] = { before: after, after: before };
  }
  isReplaying = false;
  saveAll();
  return { page, changes: reversed };
}

function names(touched) {
  const alias = touched.length > 1 ? "Prace z wyróżnioną odpowiedzią" : "Wyróżniona praca";
  return [span("name", touched.map(entry => entry.who).join(", ")), span("alias", alias)];
}

function reveal({ element }) {
  element.closest("details")?.setAttribute("open", "");
  element.focus({ preventScroll: true });
  element.closest("article")?.scrollIntoView({ block: "nearest" });
  element.scrollIntoView({ block: "nearest" });
}

function keep() {
  stacks.undo.splice(0, stacks.undo.length - MOST_STEPS);
  store("steps", stacks);
  for (const direction in stacks) document.getElementById(direction).disabled = !stacks[direction].length;
}

function remember({ detail: { entry, before } }) {
  if (isReplaying) return;
  if (!openStep) {
    stacks.undo.push(openStep = { page: location.href, changes: {} });
    stacks.redo = [];
    count += 1;
    tell();
  }
  (openStep.changes[entry.key] ??= { before }).after = entry.line;
  keep();
}

export function resume() {
  const direction = recall("replay");
  store("replay", null);
  if (direction && stacks[direction].at(-1)?.page === location.href) replay(direction);
}

for (const direction in stacks) document.getElementById(direction).addEventListener("click", () => replay(direction));
document.addEventListener("edited", remember);
document.addEventListener("focusin", closeStep);
document.addEventListener("pointerdown", closeStep);
keep();
