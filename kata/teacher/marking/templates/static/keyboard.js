// No letter is a command, and no key changes what is off the screen. So text typed outside a field does no harm.

import { isLeaving } from "./saving.js";
import { isOnScreen, tell, warn } from "./screen.js";
import { checkpoint, closeStep } from "./undo.js";

const PAUSE_MS = 1500;  // after which a number is finished
const DIGIT_PAUSE_MS = 500;  // where no mark has two digits, a later one corrects the first
const FIELDS = "textarea, input:not([type=checkbox])";

let run = null;  // what has been typed outside any field, since the last other key or click

// `commands` holds a function by each key's name. `points` has the `most` that a number may be, and a way to `give` it.
export function listen(commands, points) {
  document.addEventListener("pointerdown", endRun);
  // Pasted or composed text would go where the caret last was, even after the focus has left.
  document.addEventListener("focusout", ({ target }) => {
    if (target.matches(FIELDS) && target !== document.activeElement) getSelection().empty();
  });
  document.addEventListener("beforeinput", event => {
    if (event.target !== document.activeElement || !isOnScreen(event.target)) event.preventDefault();
  });
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(FIELDS)) target.scrollIntoView({ block: "nearest" });
  });
  document.addEventListener("keydown", event => {
    if (event.isComposing || ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"].includes(event.key)) return;
    if (event.target.closest(".entry :is(input, textarea, select, button)") && !isOnScreen(event.target)) {
      event.target.blur();
    }
    if (isLeaving() || handle(event, commands, points)) event.preventDefault();
  });
}

// Returns whether the key is ours.
function handle(event, commands, points) {
  const { key } = event, focused = document.activeElement;
  const withControl = (event.ctrlKey || event.metaKey) && !event.altKey;  // Windows sends "ą" with Ctrl and Alt
  const name = `${withControl ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${key.toLowerCase()}`;
  if (focused.matches(FIELDS)) {
    const entry = focused.closest(".entry"), isPoints = focused.name === "points";
    if (name === "enter" && isPoints) entry.querySelector("[name=comment]").focus();
    else if (["escape", "ctrl+enter"].includes(name) || (name === "enter" && focused.matches("input"))) entry.focus();
    else return (withControl || (isPoints && /arrow(up|down)/.test(name))) && command(commands[name], event);
    return true;
  }
  if (!withControl && key.length === 1) return type(key, points);
  if (run?.isText && !/^(Escape|Arrow|Page|Tab)/.test(key) && !withControl) return type(key === "Enter" ? " " : "");
  endRun();
  const isTheBrowsers = event.altKey || focused.matches(key === "Enter" ? "a, button, summary, select" : "select");
  return !isTheBrowsers && command(commands[name], event);
}

function command(action, event) {
  if (action && !(event.repeat && (event.ctrlKey || event.metaKey))) {
    closeStep();
    action();
    closeStep();
  }
  return Boolean(action);
}

function type(character, points) {
  if (isFinishedBefore(character, points)) run = null;
  if (!run && character === " ") return false;  // it scrolls, or ticks a box
  run ??= { text: "", takeBack: checkpoint() };
  run.text += character;
  run.time = Date.now();
  run.isText = !(points && /^\d+([.,]\d*)? *$/.test(run.text));
  if (run.isText) {
    run.takeBack();  // it may have begun with a digit
    if (!document.activeElement.matches(".entry")) document.activeElement.blur();
    warn(`Piszesz poza polem, więc nic się nie zmieniło: „${run.text}”. Naciśnij Esc albo kliknij pole.`);
  } else if (Number(run.text.replace(",", ".")) > points.most) {
    run.takeBack();
    warn(`Nic się nie zmieniło: ${run.text} to więcej niż ${points.most.toLocaleString("pl")} pkt.`);
  } else if (character !== " ") {
    points.give(run.text);
  }
  return true;
}

function isFinishedBefore(character, points) {
  if (!run || run.isText || /[.,]$/.test(run.text)) return false;
  const mayCorrect = points.most < 10 && /^\d+$/.test(run.text + character);
  return Date.now() - run.time > (mayCorrect ? DIGIT_PAUSE_MS : PAUSE_MS);
}

function endRun() {
  if (run?.isText) tell();
  run = null;
}
