// Marking one question: the current answer, identical answers marked together, and comments used again.

import { entries } from "./entry.js";
import { saveAll } from "./saving.js";
import { isOnScreen, warn } from "./screen.js";

const list = document.getElementById("answers");
const most = Number(list.dataset.most);
const usedComments = document.getElementById("comments");
const cardOf = entry => entry.element.closest("article");
const togetherBox = entry => cardOf(entry).querySelector(".together input");
const cards = Map.groupBy(entries, cardOf);
const alike = entry => cards.get(cardOf(entry));
const markedWith = entry => togetherBox(entry)?.checked ? alike(entry) : [entry];
const isMarked = entry => !entry.isOutdated && Boolean(most ? entry.value?.points : entry.value);
let current;
let lastComment = "";

// The edges of an answer, and of the room that is left for it above its fields.
function edges(entry) {
  const [answer, fields] = [".written", ".bar-below"].map(part => cardOf(entry).querySelector(part).getBoundingClientRect());
  return { answer, top: list.getBoundingClientRect().top, bottom: fields.top };
}

function isInSight(entry) {
  const { answer, top, bottom } = edges(entry);
  return Math.min(answer.bottom, bottom) - Math.max(answer.top, top) > 12 && isOnScreen(entry.element);
}

function showWhetherCovered() {
  if (!current) return;
  const { answer, bottom } = edges(current);
  list.classList.toggle("covered", answer.bottom > bottom + 1);
}

function select(entry) {
  current?.element.classList.remove("current");
  current = entry;
  entry.element.classList.add("current");
  showWhetherCovered();
}

function goTo(entry) {
  if (!entry) return;
  entry.element.focus({ preventScroll: true });
  select(entry);
  cardOf(entry).scrollIntoView({ block: "nearest" });
  entry.element.scrollIntoView({ block: "nearest" });
}

function move(step) {
  if (!current) return;
  if (!isInSight(current)) return goTo(entries.find(isInSight) ?? entries.find(entry => edges(entry).answer.bottom > edges(entry).top) ?? current);
  const next = entries[entries.indexOf(markedWith(current).at(step > 0 ? -1 : 0)) + step];
  if (next) goTo(markedWith(next)[0]);
}

function withCurrent(action) {
  return (...parts) => {
    if (current && isInSight(current)) action(...parts);
    else warn("Bieżącej odpowiedzi nie widać, więc nic się nie zmieniło. Kliknij tę, którą oceniasz, albo naciśnij ↓.");
  };
}

function setPoints(those, points, state) {
  for (const entry of those) {
    entry.points.value = points;
    entry.edit(state);
  }
}

function addComment(those, comment) {
  for (const entry of those.filter(entry => !entry.comment.value.includes(comment))) {
    entry.comment.value = `${entry.comment.value}\n${comment}`.trim();
    entry.edit();
  }
  lastComment = comment;
  saveAll();
}

const reuse = withCurrent(comment => addComment([current], comment));

const give = withCurrent(number => {
  setPoints(markedWith(current), number);
  saveAll();
});

export const points = most > 0 && { most, give };

export const commands = {
  "arrowdown": () => move(1),
  "arrowup": () => move(-1),
  "shift+arrowdown": () => goTo([...entries.slice(entries.indexOf(current) + 1), ...entries].find(entry => !isMarked(entry))),
  "enter": withCurrent(() => {
    current.comment.focus();
    current.comment.setSelectionRange(current.comment.value.length, current.comment.value.length);
  }),
  "ctrl+d": () => reuse(lastComment),
};

// Those of this page come from its fields, and the rest of the class's are as they were when it was made.
const elsewhere = new Set(JSON.parse(usedComments.dataset.used));

function listComments() {
  const used = new Set([...entries.map(entry => entry.stored.value?.comment).filter(Boolean), ...elsewhere]);
  // Buttons that stay are not made anew, or a save could swallow a click.
  for (const button of [...usedComments.children]) if (!used.delete(button.textContent)) button.remove();
  for (const comment of used) {
    const button = Object.assign(document.createElement("button"), { textContent: comment });
    button.addEventListener("click", () => {
      reuse(comment);
      current?.element.focus({ preventScroll: true });
    });
    usedComments.append(button);
  }
}

for (const entry of entries) {
  const others = () => alike(entry).filter(other => other !== entry);
  entry.element.addEventListener("focusin", () => select(entry));
  entry.points?.addEventListener("input", () => setPoints(togetherBox(entry)?.checked ? others() : [], entry.points.value, "typing"));
  entry.comment.addEventListener("input", () => { lastComment = entry.comment.value.trim() || lastComment; });
  entry.element.querySelector(".share")?.addEventListener("click", () => addComment(others(), entry.comment.value.trim()));
}
for (const [card, [first, ...rest]] of cards) {
  // Points that already differ were meant to.
  if (togetherBox(first)) togetherBox(first).checked = rest.every(entry => entry.points.value === first.points.value);
  card.addEventListener("click", () => { if (cardOf(current) !== card) select(first); });
}
list.addEventListener("scroll", showWhetherCovered);
document.addEventListener("saved", listComments);
listComments();
goTo(entries.find(entry => !isMarked(entry)) ?? entries[0]);
