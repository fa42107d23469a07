// What the teacher can see, and the line at the bottom that tells them what a key did.

import { recall, store } from "./stored.js";

const notice = document.getElementById("notice");
notice.textContent = recall("notice");
store("notice", null);

export function reloadWithNotice() {
  store("notice", notice.innerText);
  location.reload();
}

export function isOnScreen(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const heights = [top + Math.min(height / 2, 16), top + height - Math.min(height / 2, 16)];
  return heights.some(y => element.contains(document.elementFromPoint(left + width / 2, y)));
}

export function tell(...parts) {
  notice.replaceChildren(...parts);
  notice.className = "";
}

export function warn(...parts) {
  tell(...parts);
  notice.className = "failed";
}

export function span(className, textContent) {
  return Object.assign(document.createElement("span"), { className, textContent });
}
