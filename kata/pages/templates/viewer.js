// Opens a large figure over the whole window, to be dragged and zoomed. At scale 1 it has its own size.
"use strict";
const viewer = document.getElementById("viewer");
const stage = viewer.querySelector(".stage");
const picture = new Image();
const pointers = new Map();
const LARGEST = 3, ZOOM_STEP = 1.5, KEY_STEP = 120;
let scale = 1, start = 0.5;

const wholeScale = () => Math.min(stage.clientWidth / picture.naturalWidth, stage.clientHeight / picture.naturalHeight);

function middle() {
  const frame = stage.getBoundingClientRect();
  return { x: frame.left + stage.clientWidth / 2, y: frame.top + stage.clientHeight / 2 };
}

// What lies under `point` stays there. With no point, so does the top edge while it is in view.
function zoomTo(wanted, point) {
  const { x, y } = point ?? middle();
  const staysOnTop = !point && stage.scrollTop === 0 && stage.scrollHeight > stage.clientHeight;
  const before = picture.getBoundingClientRect();
  scale = Math.max(Math.min(wanted, LARGEST), Math.min(wholeScale(), 1));
  picture.style.width = `${picture.naturalWidth * scale}px`;
  const after = picture.getBoundingClientRect();
  stage.scrollBy(
    after.left + ((x - before.left) * after.width) / before.width - x,
    staysOnTop ? 0 : after.top + ((y - before.top) * after.height) / before.height - y,
  );
}

const actions = {
  in: () => zoomTo(scale * ZOOM_STEP),
  out: () => zoomTo(scale / ZOOM_STEP),
  whole: () => zoomTo(wholeScale()),
  close: () => viewer.close(),
  start() {
    zoomTo(1);
    stage.scrollTo(start * picture.width - stage.clientWidth / 2, 0);
  },
};

const keys = {
  "+": actions.in,
  "=": actions.in,
  "-": actions.out,
  0: actions.whole,
  Home: actions.start,
  ArrowLeft: () => stage.scrollBy(-KEY_STEP, 0),
  ArrowRight: () => stage.scrollBy(KEY_STEP, 0),
  ArrowUp: () => stage.scrollBy(0, -KEY_STEP),
  ArrowDown: () => stage.scrollBy(0, KEY_STEP),
};

async function enlarge(figure) {
  const { src, alt } = figure.querySelector("img");
  Object.assign(picture, { src, alt });
  await picture.decode();
  start = Number(figure.dataset.start);
  document.getElementById("viewer-title").textContent = alt;
  pointers.clear();
  stage.append(picture);
  viewer.showModal();
  actions.start();
}

// One pointer drags. With two, each drags by half, and the distance between them zooms.
function follow(event) {
  const from = pointers.get(event.pointerId), to = { x: event.clientX, y: event.clientY };
  if (!from) return;
  pointers.set(event.pointerId, to);
  stage.scrollBy((from.x - to.x) / pointers.size, (from.y - to.y) / pointers.size);
  const other = [...pointers.values()].find((point) => point !== to);
  if (!other) return;
  const distance = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
  zoomTo((scale * distance(to)) / distance(from), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
}

for (const figure of document.querySelectorAll("figure.zoom")) {
  for (const part of figure.querySelectorAll("button, img")) part.addEventListener("click", () => enlarge(figure));
}
for (const button of viewer.querySelectorAll("button")) button.addEventListener("click", actions[button.name]);

viewer.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
stage.addEventListener("pointerdown", (event) => {
  const isOnScrollbar = event.offsetX >= stage.clientWidth || event.offsetY >= stage.clientHeight;
  if (event.button !== 0 || isOnScrollbar) return;
  stage.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
});
stage.addEventListener("pointermove", follow);
for (const end of ["pointerup", "pointercancel"]) {
  stage.addEventListener(end, (event) => pointers.delete(event.pointerId));
}
stage.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;  // a touchpad's pinch comes as Ctrl and the wheel
  event.preventDefault();
  zoomTo(scale * Math.exp(-event.deltaY / 300), { x: event.clientX, y: event.clientY });
}, { passive: false });
