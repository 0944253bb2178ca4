// The one place where the page says that something went wrong, or that it is busy.
import { button, find, html, sentence } from "./shared/dom.js";

const alertBox = find("#alert");
let busyTasks = 0;

export function clearError() {
  alertBox.replaceChildren();
}

/** @param {unknown} error */
export function showError(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const message = error instanceof Error ? error.message : String(error);
  alertBox.replaceChildren(html("span", {}, sentence(message)), button("Dismiss", clearError));
}

/**
 * Runs something that the user asked for, showing that it is under way and how it failed.
 * @param {() => Promise<unknown>} task
 */
export function attempt(task) {
  clearError();
  document.body.classList.toggle("busy", ++busyTasks > 0);
  task()
    .catch(showError)
    .finally(() => document.body.classList.toggle("busy", --busyTasks > 0));
}
