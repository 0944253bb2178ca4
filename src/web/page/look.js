import { Picture, tool } from "./api.js";
import { Feed, GRID_VIEWS } from "./feed.js";
import { download, downloadPage, pickButton, sampleFile } from "./files.js";
import { attempt, clearError, showError } from "./notice.js";
import { Settings } from "./settings.js";
import { button, find, html, sentence } from "./shared/dom.js";
import { keyedButton, shortcutOf, Viewer } from "./shared/viewer.js";

/** @typedef {{title: string, file: string, hint: string, at: Point, setup: Record<string, string>}} Sample */

/** @type {Sample[]} */
const SAMPLES = [
  {
    title: "Crowding",
    file: "crowding.png",
    at: { x: 360, y: 120 },
    setup: { setup: "paper" },
    hint: "Look at the cross. Both letters A are equally far out, but only the lone one survives.",
  },
  {
    title: "Dashboard",
    file: "sample.png",
    at: { x: 285, y: 145 },
    setup: { setup: "paper" },
    hint: "From the revenue figure, see what is left of the bell, and of the table.",
  },
  {
    title: "Landing page",
    file: "landing-a.png",
    at: { x: 68, y: 178 },
    setup: { setup: "paper" },
    hint: "From the first word of the headline, try to find the button for a quote.",
  },
  {
    title: "Driving",
    file: "driving.png",
    at: { x: 870, y: 540 },
    setup: { setup: "camera", fov: "70" },
    hint: "Look at the map, then at the road. There is a pedestrian on the left.",
  },
];

const USUAL_HINT = "Point or touch to look there. Click to pin. Hold O for the original.";

/** The tab that follows the pointer. */
export class Look {
  /** @type {Feed | null} */
  #feed = null;
  #isActive = false;
  #openings = 0;

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.panel = panel;
    this.settings = new Settings(panel, ["setup", "model"]);
    this.settings.addEventListener("change", () => this.#restart());
    this.progress = /** @type {HTMLProgressElement} */ (find("progress", panel));
    this.nextSeed = keyedButton("Next seed", "N", () => {
      this.settings.set({ seed: String(Number(this.settings.get("seed")) + 1) });
      this.#restart();
    });
    this.save = keyedButton("Save view", "S", () => attempt(() => this.#saveView()));
    this.exportGrid = button("Save as page", () => attempt(() => this.#savePage()), {
      title: "One file to hover over, offline. Ready when the grid is full.",
    });
    this.retry = button("Try again", () => this.#restart(), { hidden: true });
    find(".status", panel).append(this.retry);
    find(".invitation", panel).append(
      pickButton("Choose a picture", (files) => this.open(files), { primary: true }),
    );
    find(".samples", panel).append(...SAMPLES.map((sample) => this.#sampleButton(sample)));
    document.addEventListener("visibilitychange", () => this.setActive(this.#isActive));
    addEventListener("keydown", (event) => {
      if (this.#isActive && this.#feed && !event.repeat)
        ({ n: this.nextSeed, s: this.save })[shortcutOf(event)]?.click();
    });
  }

  /** @param {Sample} sample */
  #sampleButton(sample) {
    const element = button(html("img", { src: `samples/${sample.file}`, alt: "" }), () =>
      attempt(async () => this.#show(await sampleFile(sample.file), sample)),
    );
    element.append(sample.title);
    return element;
  }

  /** @param {File[]} files */
  open([file]) {
    attempt(() => this.#show(file));
  }

  /** @param {boolean} isActive */
  setActive(isActive) {
    this.#isActive = isActive;
    if (!this.#feed) return;
    this.#feed.isPaused = !isActive || document.hidden;
    this.#feed.wake();
  }

  /**
   * @param {File} file
   * @param {Sample} [sample]
   */
  async #show(file, sample) {
    const opening = ++this.#openings;
    const picture = await Picture.open(file);
    if (opening !== this.#openings) return picture.close();
    this.#feed?.stop();
    this.#feed?.viewer.close();
    this.#feed?.picture.close();
    this.settings.restore();
    if (sample) this.settings.set({ density: "", ...sample.setup });
    const viewer = new Viewer(picture, picture.url);
    viewer.stage.element.style.setProperty("--density", String(picture.density));
    if (sample) viewer.aim(sample.at, false);
    const open = pickButton("Open…", (files) => this.open(files));
    const actions = html("span", { class: "row push" }, this.save, this.exportGrid, open);
    find(".toolbar", this.panel).replaceChildren(...Object.values(viewer.buttons), this.nextSeed, actions);
    find(".canvas", this.panel).replaceChildren(viewer.stage.element);
    find(".hint", this.panel).replaceChildren(html("bdi", {}, file.name), ` ${sample?.hint ?? USUAL_HINT}`);
    this.panel.classList.add("has-picture");
    viewer.stage.element.focus({ preventScroll: true });
    scrollTo(0, 0);
    this.#start(picture, viewer);
  }

  #restart() {
    clearError();
    this.#feed?.stop();
    if (this.#feed) this.#start(this.#feed.picture, this.#feed.viewer);
  }

  /**
   * @param {Picture} picture
   * @param {Viewer} viewer
   */
  #start(picture, viewer) {
    /** @param {unknown} error */
    const onError = (error) => {
      showError(error);
      this.#showProgress();
    };
    this.#feed = new Feed(picture, viewer, {
      query: this.settings.query(),
      isSlow: this.settings.isSlow,
      onProgress: () => this.#showProgress(),
      onError,
    });
    this.setActive(this.#isActive);
    this.#showProgress();
  }

  #showProgress() {
    const feed = this.#feed;
    if (!feed) return;
    const done = GRID_VIEWS - feed.missing.length;
    const hasView = done > 0 || feed.viewer.exact !== null;
    feed.viewer.stage.element.classList.toggle("stale", !hasView || feed.isStopped);
    this.progress.value = done / GRID_VIEWS;
    if (!feed.isStopped && (feed.isWaitingForPin || !hasView)) this.progress.removeAttribute("value");
    this.save.disabled = !hasView;
    this.exportGrid.disabled = done < GRID_VIEWS;
    this.retry.hidden = !feed.isStopped;
    find(".grid-state", this.panel).textContent = describeProgress(feed, done);
    find(".setup", this.panel).textContent = feed.setup && sentence(feed.setup);
  }

  async #saveView() {
    const feed = this.#feed;
    const gaze = feed?.viewer.shown?.gaze;
    if (!feed || !gaze) return;
    const response = await feed.request(gaze, "save");
    download(
      await response.blob(),
      `${feed.picture.stem}-at-${Math.round(gaze.x)}-${Math.round(gaze.y)}.png`,
    );
  }

  async #savePage() {
    if (!this.#feed) return;
    const { picture, viewer, setup, options } = this.#feed;
    const { width, height, file, url } = picture;
    const { model, seed = "0" } = Object.fromEntries(options.query);
    await downloadPage(
      {
        kind: "grid",
        name: file.name,
        width,
        height,
        setup,
        model,
        seed,
        caveat: tool.caveat,
        picture: url,
        views: viewer.grid,
      },
      `${picture.stem}-glances.html`,
    );
  }
}

/**
 * @param {Feed} feed
 * @param {number} done
 */
function describeProgress(feed, done) {
  if (feed.isStopped) return "Stopped.";
  if (feed.isWaitingForPin) return "Making the pinned view…";
  const grid = `${done} of ${GRID_VIEWS} views ready.`;
  return feed.options.isSlow ? `${grid} This model is slow: pin a fixation for its exact view.` : grid;
}
