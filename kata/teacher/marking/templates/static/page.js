// What every page has: hiding names, the choice of a group, and leaving only once all is saved.

import { listen } from "./keyboard.js";
import { leaveFor } from "./saving.js";
import { replay, resume } from "./undo.js";

const hideNames = document.getElementById("hide-names");

function showNames() {
  document.body.classList.toggle("names-shown", !hideNames.checked);
  localStorage.setItem("hide-names", hideNames.checked);
}

function turnPage(side) {
  const link = document.querySelector("nav [aria-current=page]")[side];
  if (link) leaveFor(link.href);
}

function chooseGroup({ target }) {
  const url = new URL(document.querySelector("nav [aria-current=page]").href);
  url.search = target.value && new URLSearchParams({ grupa: target.value });
  leaveFor(url);
}

function onClick(event) {
  const link = event.target.closest("a:not([download], [target])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  leaveFor(link.href);
}

// In a field too, where the browser's own undoing would go on to other students' fields.
const COMMANDS = {
  "ctrl+z": () => replay("undo"),
  "ctrl+y": () => replay("redo"),
  "ctrl+shift+z": () => replay("redo"),
  "arrowleft": () => turnPage("previousElementSibling"),
  "arrowright": () => turnPage("nextElementSibling"),
};

hideNames.checked = localStorage.getItem("hide-names") === "true";
hideNames.addEventListener("change", showNames);
showNames();
const answers = document.getElementById("answers") ? await import("./answers.js") : {};
listen({ ...COMMANDS, ...answers.commands }, answers.points);
document.getElementById("group")?.addEventListener("change", chooseGroup);
document.addEventListener("click", onClick);
document.querySelector("nav [aria-current=page]").scrollIntoView({ block: "nearest", inline: "center" });
resume();
document.body.classList.add("ready");
