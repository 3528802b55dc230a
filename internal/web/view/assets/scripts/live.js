// Every page follows the store: it is fetched again and updated in place. Each fetch is authorised like any other,
// so a viewer who loses access stops seeing news at once. When the page cannot follow, it says so.
import { saySignedOut, sayStopped, withdraw } from "./notices.js";
import { changeCount, replace, update } from "./page.js";
import { refresh } from "./server.js";
import { typingIn } from "./typing.js";

const REFRESH_MS = 2000;

export async function followTheStore() {
  document.addEventListener("visibilitychange", catchUp);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    await catchUp().catch((error) => sayStopped(`${error}. Load it again.`));
  }
}

const sending = () => document.querySelector("form[aria-busy]");

async function catchUp() {
  if (document.hidden || sending()) return;
  const count = changeCount();
  const answer = await refresh();
  if (count !== changeCount() || sending()) return;
  const showing = document.body.dataset.kind;
  if (answer.kind === "page") {
    withdraw("offline", "signed-out");
    if (showing === "page") update(answer.page);
    else replace(answer.page);
  } else if (answer.kind === "silence") {
    sayStopped("the dashboard does not answer. The guard works without it.");
  } else if (answer.status >= 500 || !answer.page.body.dataset.kind) {
    sayStopped(answer.reason);
  } else if (typingIn(document.querySelector("main")).length > 0) {
    if (answer.kind === "sign-in") saySignedOut();
    else sayStopped(answer.reason);
  } else if (answer.kind !== showing) {
    withdraw("offline", "signed-out");
    replace(answer.page);
  }
}
