// The tool: three tabs, and files dropped or pasted anywhere on them.
import { tool } from "./api.js";
import { Compare } from "./compare.js";
import { Logos } from "./logos.js";
import { Look } from "./look.js";
import { clearError, showError } from "./notice.js";
import { find } from "./shared/dom.js";

/** @type {Map<string, Panel>} */
const panels = new Map();
panels.set("look", new Look(find("#look-panel")));
panels.set("compare", new Compare(find("#compare-panel")));
panels.set("logos", new Logos(find("#logos-panel")));

function activeName() {
  const name = location.hash.slice(1);
  return panels.has(name) ? name : "look";
}

function showTab() {
  clearError();
  for (const [name, panel] of panels) {
    const isActive = name === activeName();
    find(`#${name}-panel`).hidden = !isActive;
    find(`nav a[href="#${name}"]`).setAttribute("aria-current", isActive ? "page" : "false");
    panel.setActive?.(isActive);
  }
}

/**
 * @param {Event} event
 * @param {DataTransfer | null} data
 */
function takeFiles(event, data) {
  const target = event.type === "paste" ? document.activeElement : event.target;
  if (event.type === "paste" && !data?.files.length && target instanceof HTMLInputElement) return;
  event.preventDefault();
  if (data?.files.length)
    panels.get(activeName())?.open([...data.files], target instanceof Element ? target : null);
  else showError("that was not a picture: use a PNG, JPEG or WebP file, or copy an image");
}

addEventListener("hashchange", showTab);
addEventListener("paste", (event) => takeFiles(event, event.clipboardData));
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  takeFiles(event, event.dataTransfer);
});
find("#look-panel .caveat").textContent = tool.caveat;
showTab();
