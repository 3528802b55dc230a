// Small conveniences: the theme switch, menus, tips, and fields that depend on others.
import { is } from "./dom.js";
import { reflect } from "./typing.js";

const all = (selector) => document.querySelectorAll(selector);

export function startWidgets() {
  for (const form of document.forms) reflect(form);
  document.addEventListener("input", ({ target }) => target.form && reflect(target.form));
  document.addEventListener("click", click);
  document.addEventListener("focusin", ({ target }) => closeAllBut(target));
  document.addEventListener("keydown", press);
}

function closeAllBut(target) {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(target);
  for (const tip of all(".tip")) delete tip.dataset.tip;
}

function click({ target }) {
  closeAllBut(target);
  target.closest(".tip")?.setAttribute("data-tip", "tapped"); // Safari does not focus a tapped button
  target.closest(".dismiss")?.closest(".notice").setAttribute("hidden", "");
  if (target.closest("#theme")) {
    const { dataset } = document.documentElement;
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = dataset.theme = dark ? "light" : "dark";
  }
}

function press(event) {
  const { key, target } = event;
  const search = document.querySelector("input[type=search]");
  if (key === "/" && search && !is(target, "input, textarea, select")) {
    event.preventDefault();
    search.focus();
  } else if (key === "Enter" && (event.ctrlKey || event.metaKey) && is(target, "textarea")) {
    target.form.querySelector("button").click();
  } else if (key === "Escape") {
    target.closest(".menu")?.querySelector("summary").focus();
    closeAllBut(null);
    target.closest(".tip")?.setAttribute("data-tip", "dismissed");
  }
}
