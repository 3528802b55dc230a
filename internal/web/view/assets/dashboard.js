// Every page works without this file. It adds live updates, the theme switch and a few conveniences.
"use strict";

const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

root.classList.add("scripted");

const REFRESH_MS = 2000;
const served = new Map();

// A region marked data-live follows the server: its page is fetched again and the region swapped if it differs.
// Each fetch is authorised like any other, so a viewer who loses access stops seeing news at once.
async function refresh(address) {
  const answer = await fetch(address, { headers: { "Relaybay-Refresh": "1" } });
  if ([401, 403, 404].includes(answer.status)) return location.reload();
  if (!answer.ok) throw new Error(answer.statusText);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || fresh.innerHTML === served.get(region.id) || inUse(region)) continue;
    served.set(region.id, fresh.innerHTML);
    const focused = region.contains(document.activeElement) && identity(document.activeElement);
    region.replaceChildren(...fresh.childNodes);
    if (focused) [...region.querySelectorAll("a, summary")].find((next) => identity(next) === focused)?.focus({ preventScroll: true });
  }
}

// What tells a link or a summary from the others, before and after a swap.
function identity(control) {
  return [control.closest("[id]").id, control.getAttribute("href"), control.className].join(" ");
}

// A swap must not take away a selection, a choice or typed text, or move a button from under the pointer.
function inUse(region) {
  const selection = getSelection();
  return (!selection.isCollapsed && selection.containsNode(region, true)) ||
    region.querySelector(":is(input, select, button):focus, button:hover, .decides:hover, details[open]") ||
    [...region.querySelectorAll("select")].some((select) => select.selectedIndex > 0) ||
    [...region.querySelectorAll("input:not([type=hidden])")].some((input) => input.value !== "");
}

async function follow(address) {
  const offline = document.getElementById("offline");
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    if (document.hidden) continue;
    offline.hidden = await refresh(address).then(() => true, () => false);
  }
}

// data-when="access=selected" shows an element, and data-off-when disables one, while that field has that value.
function reveal(form) {
  const holds = (condition) => {
    const [name, values] = condition.split("=");
    return values.split(",").includes(form.elements[name].value);
  };
  for (const element of form.querySelectorAll("[data-when]")) element.hidden = !holds(element.dataset.when);
  for (const flag of form.querySelectorAll("[data-off-when]")) {
    flag.disabled = holds(flag.dataset.offWhen);
    if (flag.disabled) flag.checked = false;
  }
}

// Moving a row loads the page again. Its button gets the focus back, so that the next step is one key away.
function resumeMove() {
  const label = sessionStorage.moved;
  delete sessionStorage.moved;
  if (label) document.querySelector(`[name=by][aria-label="${CSS.escape(label)}"]`)?.focus();
}

document.addEventListener("submit", ({ submitter }) => {
  if (submitter?.name === "by") sessionStorage.moved = submitter.getAttribute("aria-label");
});

document.addEventListener("DOMContentLoaded", () => {
  for (const region of document.querySelectorAll("[data-live]")) served.set(region.id, region.innerHTML);
  for (const form of document.forms) reveal(form);
  resumeMove();
  document.querySelector("[aria-invalid]")?.focus();
  if (document.body.dataset.follow) follow(document.body.dataset.follow);
});

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (!form) return;
  form.classList.add("edited");
  if (target.matches("select")) target.classList.toggle("inherits", target.value === "");
  reveal(form);
});

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  // Safari does not focus a tapped button, so a tap opens its tip by class.
  for (const tip of document.querySelectorAll(".tip")) {
    tip.classList.toggle("tapped", tip.contains(target));
    tip.classList.remove("dismissed");
  }
  if (target.closest("#theme")) {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
  }
});

document.addEventListener("focusin", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  for (const tip of document.querySelectorAll(".tip")) tip.classList.remove("tapped", "dismissed");
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
  if (event.key === "Escape") {
    event.target.closest(".menu")?.querySelector("summary").focus();
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
    event.target.closest(".tip")?.classList.add("dismissed");
    for (const tip of document.querySelectorAll(".tip")) tip.classList.remove("tapped");
  }
});
