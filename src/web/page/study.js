import { ask } from "./api.js";
import { download, downloadPage } from "./files.js";
import { clearError, showError } from "./notice.js";
import { button, find, html } from "./shared/dom.js";

/** @import { Picture } from "./api.js" */

/**
 * @param {Response} response
 * @returns {AsyncGenerator<StudyLine>}
 */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Runs a comparison or a logo sheet, and shows its progress and its report. */
export class Study {
  /** @type {AbortController | null} */
  #running = null;

  /**
   * @param {HTMLElement} panel
   * @param {"compare" | "logos"} route
   * @param {(findings: Findings) => HTMLElement} render
   */
  constructor(panel, route, render) {
    this.route = route;
    this.render = render;
    this.result = html("div", { class: "result" });
    this.downloads = html("span", { class: "downloads row push" });
    this.state = html("span", { class: "study-state quiet" });
    this.progress = html("progress", { "aria-label": "The report's views", hidden: true });
    this.stopButton = button("Stop", () => this.#stop(""), { hidden: true });
    const actions = find(".actions", panel);
    actions.append(this.progress, this.stopButton, this.state, this.downloads);
    actions.after(this.result);
  }

  /** For when the inputs have changed, so that the report no longer describes them. */
  outdate() {
    const hasReport = this.result.hasChildNodes();
    this.#stop(hasReport ? "The report below is from before your last change." : "");
    this.result.classList.toggle("stale", hasReport);
  }

  clear() {
    this.result.replaceChildren();
    this.downloads.replaceChildren();
    this.outdate();
  }

  /** @param {string} message */
  #stop(message) {
    this.#running?.abort();
    this.#running = null;
    this.progress.hidden = this.stopButton.hidden = true;
    this.state.textContent = message;
  }

  /**
   * @param {Picture[]} pictures
   * @param {Query} query
   */
  async run(pictures, query) {
    clearError();
    this.outdate();
    const running = new AbortController();
    this.#running = running;
    this.state.textContent = "Starting…";
    this.progress.hidden = this.stopButton.hidden = false;
    this.progress.removeAttribute("value");
    try {
      await this.#follow(await ask(this.route, pictures, query, running.signal), running.signal);
    } catch (error) {
      if (!running.signal.aborted) showError(error);
    }
    if (!running.signal.aborted) this.#stop("");
  }

  /**
   * @param {Response} response
   * @param {AbortSignal} signal
   */
  async #follow(response, signal) {
    let hasFigures = false;
    for await (const line of linesOf(response)) {
      signal.throwIfAborted();
      if (line.error) throw new Error(line.error);
      if (line.findings) this.#showReport(line.findings, line.csv ?? "");
      if (line.findings && !hasFigures && this.route === "compare")
        this.progress.parentElement?.scrollIntoView({ behavior: "smooth" });
      hasFigures ||= Boolean(line.findings);
      this.progress.value = line.done / line.total;
      this.state.textContent = `${hasFigures ? "Drawing the maps" : "Looking"}: ${line.done} of ${line.total} views`;
    }
  }

  /**
   * @param {Findings} findings
   * @param {string} csv
   */
  #showReport(findings, csv) {
    const name = findings.kind === "logos" ? "logo-sheet" : "comparison";
    this.result.classList.remove("stale");
    this.result.replaceChildren(this.render(findings));
    this.downloads.replaceChildren(
      button("Save report", () => void downloadPage(findings, `${name}.html`).catch(showError)),
      button("Save CSV", () => download(new Blob([csv], { type: "text/csv" }), `${name}.csv`)),
    );
  }
}
