import { ask, dataUrlOf } from "./api.js";
import { distance } from "./shared/viewer.js";

/** @import { Picture } from "./api.js" */
/** @import { Viewer } from "./shared/viewer.js" */

const GRID_SIDE = 12;
export const GRID_VIEWS = GRID_SIDE ** 2;

/** The grid waits this long after the pointer's last move and view, so that it seldom delays the next. */
const REST_MS = 350;

/**
 * Brings a viewer its views, for one picture and one set of settings: the pointer's own, and the grid behind.
 * Each has one request out at a time, for wherever the pointer is when the last one ends. A slow model follows
 * the pointer through the grid alone, and makes an exact view only for a pin.
 */
export class Feed {
  setup = "";
  isPaused = false;
  #stopped = new AbortController();
  /** @type {{target: Point, request: AbortController} | null} */
  #pending = null;
  /** @type {AbortController | null} */
  #filling = null;
  #restTimer = 0;

  /**
   * @param {Picture} picture
   * @param {Viewer} viewer
   * @param {{query: Query, isSlow: boolean, onProgress: () => void, onError: (error: unknown) => void}} options
   */
  constructor(picture, viewer, options) {
    this.picture = picture;
    this.viewer = viewer;
    this.options = options;
    this.missing = Array.from({ length: GRID_VIEWS }, (_, cell) => ({
      x: (((cell % GRID_SIDE) + 0.5) * picture.width) / GRID_SIDE,
      y: ((Math.floor(cell / GRID_SIDE) + 0.5) * picture.height) / GRID_SIDE,
    }));
    viewer.grid = [];
    viewer.exact = null;
    viewer.addEventListener("aim", () => this.wake(), { signal: this.#stopped.signal });
  }

  get isWaitingForPin() {
    return this.options.isSlow && this.#pending !== null;
  }

  get isStopped() {
    return this.#stopped.signal.aborted;
  }

  stop() {
    this.#stopped.abort();
    this.#pending?.request.abort();
    this.#filling?.abort();
  }

  wake() {
    if (this.options.isSlow && this.#pending && !this.#wants(this.#pending.target))
      this.#pending.request.abort();
    // Or the server would start that view again while the pointer's is being sent and shown.
    if (!this.options.isSlow) this.#filling?.abort();
    void this.#followPointer();
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(
      () => {
        this.#restTimer = 0;
        void this.#fillGrid();
      },
      this.options.isSlow ? 0 : REST_MS,
    );
  }

  /** @param {Point} point */
  #wants(point) {
    return distance(point, this.viewer.target) === 0 && (this.viewer.isPinned || !this.options.isSlow);
  }

  /**
   * @param {Point} point
   * @param {"pointer" | "grid" | "save"} use
   * @param {AbortSignal} [signal]
   */
  request({ x, y }, use, signal) {
    return ask("view", [this.picture], [...this.options.query, ["at", `${x},${y}`], ["use", use]], signal);
  }

  /**
   * Null if it was abandoned, or failed, which stops the feed.
   * @param {Point} point
   * @param {"pointer" | "grid"} use
   * @param {AbortSignal} signal
   * @returns {Promise<View | null>}
   */
  async #fetchView(point, use, signal) {
    try {
      const response = await this.request(point, use, signal);
      const { gaze, setup } = JSON.parse(response.headers.get("Sideeye-View") ?? "");
      const url = await dataUrlOf(await response.blob());
      this.setup = setup;
      return signal.aborted ? null : { gaze, url };
    } catch (error) {
      if (!signal.aborted) {
        this.stop();
        this.options.onError(error);
      }
      return null;
    }
  }

  async #followPointer() {
    const { target, exact } = this.viewer;
    if (
      this.#pending ||
      this.isStopped ||
      !this.#wants(target) ||
      (exact && distance(exact.gaze, target) === 0)
    )
      return;
    const request = new AbortController();
    this.#pending = { target, request };
    if (this.options.isSlow) this.options.onProgress();
    const view = await this.#fetchView(target, "pointer", request.signal);
    this.#pending = null;
    if (view) this.viewer.exact = view;
    void this.viewer.refresh();
    this.wake();
    this.options.onProgress();
  }

  async #fillGrid() {
    const yields = this.#pending || this.#restTimer || this.isPaused;
    if (yields || this.#filling || this.isStopped || !this.missing.length) return;
    const { target } = this.viewer;
    const [nearest] = this.missing.sort((a, b) => distance(a, target) - distance(b, target));
    this.#filling = new AbortController();
    const view = await this.#fetchView(nearest, "grid", this.#filling.signal);
    this.#filling = null;
    if (view) {
      this.missing.shift();
      this.viewer.grid.push(view);
      void this.viewer.refresh();
      this.options.onProgress();
    }
    void this.#fillGrid();
  }
}
