// Every form is sent in the background, and the page stays until it has acted. So a question, a refusal,
// an ended session or a dead server costs no typing.
import { idOf, is } from "./dom.js";
import { announce, sayRefused, saySignedOut, withdraw } from "./notices.js";
import { focusOn, replace, update } from "./page.js";
import { goTo } from "./place.js";
import { load, post } from "./server.js";
import { steadily } from "./steady.js";

const dialog = () => document.getElementById("dialog");

export function sendFormsInPlace() {
  announce(document);
  document.addEventListener("submit", async (event) => {
    const { target: form, submitter } = event;
    if (is(form, "[data-leaves], dialog *")) return;
    event.preventDefault();
    if (form.ariaBusy) return;
    const address = new URL(submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", location);
    const fields = new FormData(form, submitter);
    withdraw("notice", "refused");
    form.ariaBusy = "true";
    try {
      await (form.getAttribute("method") === "post" ? send(form, address, fields) : search(form, address, fields));
    } finally {
      form.ariaBusy = null;
    }
  });
}

async function search(form, address, fields) {
  address.search = new URLSearchParams([...fields].filter(([, value]) => value !== ""));
  const answer = await load(address);
  if (answer.kind !== "page") return complain(answer);
  goTo(address);
  update(answer.page, form);
}

async function send(form, address, fields) {
  let answer = await post(address, fields);
  while (answer?.kind === "question") {
    const consent = await ask(answer.page.getElementById("question"), form);
    answer = consent && (await post(address, consent));
  }
  // The dialog stays until the change shows, so that a second click on its button cannot fall through.
  const next = answer?.kind === "done" && (await load(answer.next.pathname === location.pathname ? location : answer.next));
  dialog().close();
  dialog().replaceChildren();
  if (next) return finish(form, answer.next, next);
  if (answer?.kind === "page") {
    update(answer.page, form);
    bringIntoView(document.getElementById(idOf(form)));
  } else if (answer) {
    complain(answer);
  }
}

// ask gives the fields that say yes to a question, or nothing. The page behind it goes on following the store.
async function ask(question, form) {
  steadily(() => {
    dialog().replaceChildren(question);
    dialog().showModal();
  });
  form.ariaBusy = null;
  const consent = await new Promise((resolve) => {
    dialog().onclose = () => resolve();
    question.onclick = (event) => {
      if (!event.target.closest("#confirm, #cancel")) return;
      event.preventDefault();
      resolve(event.target.closest("#confirm") && new FormData(question));
    };
  });
  form.ariaBusy = "true";
  return consent;
}

function finish(form, address, answer) {
  if (!answer.page?.body.dataset.kind) return location.assign(address);
  const news = announce(answer.page);
  const secret = answer.page.querySelector(".secret");
  if (address.pathname === location.pathname && answer.kind === "page") {
    update(answer.page, form);
    const item = form.closest("[data-gone-at]");
    if (item) {
      item.querySelector(".outcome").textContent = news;
      form.reset();
    }
  } else {
    goTo(address);
    replace(answer.page);
  }
  if (secret) bringIntoView(secret);
}

// bringIntoView shows what the server said of a form, and puts the focus where it can be mended.
function bringIntoView(part) {
  const field = part?.querySelector("[aria-invalid]");
  const said = part?.querySelector("[role=alert], [role=status]");
  if (field ?? said?.matches("[role=alert]")) focusOn(field ?? said);
  if (said) steadily(() => said.scrollIntoView({ block: said.matches("[role=alert]") ? "center" : "nearest" }));
}

function complain(answer) {
  if (answer.kind === "sign-in") saySignedOut();
  else if (answer.kind === "silence") sayRefused("The dashboard did not answer. Try again: if this did arrive, it is not done twice.");
  else sayRefused(answer.reason);
}
