// The browser itself opens a large figure and scrolls it. This adds zooming, dragging, a map, and closing by Back.
"use strict";
const LARGEST = 3, ZOOM_STEP = 1.5, KEY_STEP = 120;

class Viewer {
  pointers = new Map();
  scale = 1;  // at 1, the figure has its own size

  constructor(element) {
    this.element = element;
    [this.stage, this.picture, this.root, this.map] = [".stage", "img", ".root", ".map"].map((part) => element.querySelector(part));
    this.map.prepend(Object.assign(new Image(), { src: this.picture.src, alt: "", draggable: false }));
    element.addEventListener("toggle", (event) => (event.newState === "open" ? this.opened() : this.closed()));
    element.addEventListener("keydown", (event) => this.press(event));
    for (const button of element.querySelectorAll("button[name]")) button.addEventListener("click", () => this[button.name]());
    this.stage.addEventListener("click", () => this.isOpen || element.showPopover());
    this.stage.addEventListener("scroll", () => this.markOnMap());
    this.stage.addEventListener("wheel", (event) => this.pinchOnTouchpad(event), { passive: false });
    this.stage.addEventListener("pointerdown", (event) => this.grab(event));
    this.stage.addEventListener("pointermove", (event) => this.follow(event));
    for (const end of ["pointerup", "pointercancel"]) this.stage.addEventListener(end, (event) => this.pointers.delete(event.pointerId));
    for (const touch of ["pointerdown", "pointermove"]) this.map.addEventListener(touch, (event) => event.buttons && this.jump(event));
    addEventListener("popstate", () => this.isOpen && element.hidePopover());
  }

  get isOpen() {
    return this.element.matches(":popover-open");
  }

  get wholeScale() {
    return Math.min(this.stage.clientWidth / this.picture.naturalWidth, this.stage.clientHeight / this.picture.naturalHeight);
  }

  opened() {
    history.replaceState(null, "", location.href.split("#")[0]);  // or coming back would jump to that anchor
    history.pushState(this.element.id, "");
    this.start();
  }

  closed() {
    this.pointers.clear();
    this.picture.style.width = "";
    if (history.state === this.element.id) history.back();
  }

  in() { this.zoomTo(this.scale * ZOOM_STEP); }
  out() { this.zoomTo(this.scale / ZOOM_STEP); }
  whole() { this.zoomTo(this.wholeScale); }

  start() {
    this.zoomTo(1);
    this.root.scrollIntoView({ inline: "center" });
  }

  // What lies under `point` stays there. With no point, so does the top edge while it is in view.
  zoomTo(wanted, point) {
    const { stage, picture } = this, frame = stage.getBoundingClientRect();
    const { x, y } = point ?? { x: frame.left + stage.clientWidth / 2, y: frame.top + stage.clientHeight / 2 };
    const staysOnTop = !point && stage.scrollTop === 0 && stage.scrollHeight > stage.clientHeight;
    const before = picture.getBoundingClientRect();
    this.scale = Math.max(Math.min(wanted, LARGEST), Math.min(this.wholeScale, 1));
    picture.style.width = `${picture.naturalWidth * this.scale}px`;
    const after = picture.getBoundingClientRect();
    stage.scrollBy(
      after.left + ((x - before.left) * after.width) / before.width - x,
      staysOnTop ? 0 : after.top + ((y - before.top) * after.height) / before.height - y,
    );
    this.markOnMap();
  }

  markOnMap() {
    const { stage } = this, across = (pixels) => `${(100 * pixels) / stage.scrollWidth}%`, down = (pixels) => `${(100 * pixels) / stage.scrollHeight}%`;
    const place = { left: across(stage.scrollLeft), width: across(stage.clientWidth), top: down(stage.scrollTop), height: down(stage.clientHeight) };
    Object.assign(this.map.lastElementChild.style, place);
  }

  jump(event) {
    const { stage } = this, frame = this.map.getBoundingClientRect();
    stage.scrollTo(
      ((event.clientX - frame.left) / frame.width) * stage.scrollWidth - stage.clientWidth / 2,
      ((event.clientY - frame.top) / frame.height) * stage.scrollHeight - stage.clientHeight / 2,
    );
  }

  press(event) {
    const action = { "+": "in", "=": "in", "-": "out", 0: "whole", Home: "start" }[event.key];
    const way = { ArrowLeft: [-KEY_STEP, 0], ArrowRight: [KEY_STEP, 0], ArrowUp: [0, -KEY_STEP], ArrowDown: [0, KEY_STEP] }[event.key];
    if (!(action || way) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (action) this[action]();
    else this.stage.scrollBy(...way);
  }

  pinchOnTouchpad(event) {
    if (!this.isOpen || !event.ctrlKey) return;  // such a pinch comes as Ctrl and the wheel
    event.preventDefault();
    this.zoomTo(this.scale * Math.exp(-event.deltaY / 300), { x: event.clientX, y: event.clientY });
  }

  grab(event) {
    const isOnScrollbar = event.offsetX >= this.stage.clientWidth || event.offsetY >= this.stage.clientHeight;
    if (!this.isOpen || event.button !== 0 || isOnScrollbar) return;
    this.stage.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  }

  // One pointer drags. With two, each drags by half, and the distance between them zooms.
  follow(event) {
    const { pointers } = this, from = pointers.get(event.pointerId), to = { x: event.clientX, y: event.clientY };
    if (!from) return;
    pointers.set(event.pointerId, to);
    this.stage.scrollBy((from.x - to.x) / pointers.size, (from.y - to.y) / pointers.size);
    const other = [...pointers.values()].find((point) => point !== to);
    if (!other) return;
    const distance = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    this.zoomTo((this.scale * distance(to)) / distance(from), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
  }
}

document.documentElement.classList.add("scripted");
for (const element of document.querySelectorAll(".viewer")) new Viewer(element);
