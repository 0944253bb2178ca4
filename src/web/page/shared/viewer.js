import { button, html, setPressed } from "./dom.js";
import { firstFixation, Stage } from "./stage.js";

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * The key of a shortcut, or "" if it was typed into a field or belongs to the browser.
 * @param {KeyboardEvent} event
 */
export function shortcutOf(event) {
  const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
  return isTyping || event.ctrlKey || event.metaKey || event.altKey ? "" : event.key.toLowerCase();
}

/**
 * @param {string} label
 * @param {string} key
 * @param {() => void} onClick
 */
export function keyedButton(label, key, onClick) {
  const element = button(label, onClick, { "aria-keyshortcuts": key });
  element.append(html("kbd", { "aria-hidden": "true" }, key));
  return element;
}

/** Of the views that it has, shows the one nearest the pointer. Fires "aim" when the target or pin changes. */
export class Viewer extends EventTarget {
  /** @type {View[]} */
  grid = [];
  /** @type {View | null} The latest view that was made for the pointer itself. */
  exact = null;
  /** @type {View | null} */
  shown = null;
  isPinned = false;
  #isDecoding = false;
  #listeners = new AbortController();

  /**
   * @param {Size} size
   * @param {string} originalUrl
   */
  constructor(size, originalUrl) {
    super();
    this.target = firstFixation(size);
    this.stage = new Stage(size, originalUrl, "The picture at one glance");
    this.stage.image.after(
      html("img", { src: originalUrl, alt: "The original", class: "original", draggable: "false" }),
    );
    this.stage.element.classList.add("viewer", "with-rings");
    this.stage.element.tabIndex = 0;
    this.stage.element.setAttribute("role", "application");
    this.stage.element.setAttribute(
      "aria-label",
      "The view. Arrow keys move the fixation, and Enter pins it.",
    );
    this.buttons = {
      original: keyedButton("Original", "O", () => this.#show("original")),
      rings: keyedButton("Rings", "R", () => this.#show("rings")),
      pin: keyedButton("Pin", "P", () => this.aim(this.target, !this.isPinned)),
    };
    for (const [name, toggle] of Object.entries(this.buttons)) setPressed(toggle, name === "rings");
    this.#followPointer();
    this.#followKeys();
  }

  close() {
    this.#listeners.abort();
  }

  /**
   * @param {Point} target
   * @param {boolean} isPinned
   */
  aim(target, isPinned) {
    this.target = target;
    this.isPinned = isPinned;
    setPressed(this.buttons.pin, isPinned);
    this.stage.element.classList.toggle("pinned", isPinned);
    this.dispatchEvent(new Event("aim"));
    void this.refresh();
  }

  /** Decodes one view at a time, and skips any that has been overtaken meanwhile. */
  async refresh() {
    const view = this.#nearest();
    if (!view || view === this.shown || this.#isDecoding) return;
    this.#isDecoding = true;
    const image = html("img", { src: view.url, alt: this.stage.image.alt, draggable: "false" });
    await image.decode().catch(() => undefined);
    this.#isDecoding = false;
    this.stage.image.replaceWith(image);
    this.stage.image = image;
    this.stage.marks.replaceChildren(this.stage.rings(view.gaze), this.stage.cross(view.gaze));
    this.stage.element.dataset.fixation = `${Math.round(view.gaze.x)},${Math.round(view.gaze.y)}`;
    this.shown = view;
    await this.refresh();
  }

  #nearest() {
    let best = this.exact;
    for (const view of this.grid) {
      if (!best || distance(view.gaze, this.target) < distance(best.gaze, this.target)) best = view;
    }
    return best;
  }

  /**
   * @param {"original" | "rings"} layer
   * @param {boolean} [isOn] toggles if left out
   */
  #show(layer, isOn) {
    setPressed(this.buttons[layer], this.stage.element.classList.toggle(`with-${layer}`, isOn));
  }

  /** A click pins or releases. A finger drags the fixation, and pins it where it lifts. */
  #followPointer() {
    const { stage } = this;
    stage.element.addEventListener("pointerdown", (event) => {
      if (event.button === 0) this.aim(stage.pointAt(event), event.pointerType !== "touch" && !this.isPinned);
    });
    stage.element.addEventListener("pointermove", (event) => {
      if (!this.isPinned) this.aim(stage.pointAt(event), false);
    });
    stage.element.addEventListener("pointerup", (event) => {
      if (event.pointerType === "touch") this.aim(stage.pointAt(event), true);
    });
  }

  #followKeys() {
    const { signal } = this.#listeners;
    this.stage.element.addEventListener("keydown", (event) => {
      const target = this.stage.nudged(this.target, event);
      if (target) this.aim(target, this.isPinned);
      if (event.key === "Enter") this.aim(this.target, !this.isPinned);
    });
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      if (!this.stage.element.offsetParent || event.repeat) return;
      const key = shortcutOf(event);
      if (key === "o") this.#show("original", event.type === "keydown");
      if (event.type !== "keydown") return;
      if (key === "r") this.#show("rings");
      if (key === "p" || key === "escape") this.aim(this.target, key === "p" && !this.isPinned);
    };
    addEventListener("keydown", onKey, { signal });
    addEventListener("keyup", onKey, { signal });
  }
}
