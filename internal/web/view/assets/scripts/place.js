// Going from page to page. Links take the session's key along, and Back or a reload finds the page as it was left.
import { withKey } from "./server.js";
import { fillIn, typingIn } from "./typing.js";

const here = () => location.pathname + location.search;
let shown = here();

export function keepThePlace() {
  resume();
  addEventListener("pagehide", () => remember(typingIn(document)));
  addEventListener("popstate", () => here() !== shown && location.reload());
  document.addEventListener("click", followLink);
}

// goTo changes the address for a page that a script is about to show.
export function goTo(address) {
  remember([]);
  history.pushState(null, "", address);
  shown = here();
}

// Without this the link would still work, by way of start.js, but a download would leave the page blank.
function followLink(event) {
  const link = event.target.closest("a[href]");
  const plain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!plain || link?.origin !== location.origin || link.target || (link.hash && link.pathname + link.search === here())) return;
  event.preventDefault();
  location.assign(withKey(link.href));
}

function remember(typing) {
  const signedOut = !document.getElementById("signed-out")?.hidden;
  sessionStorage[`place ${shown}`] = JSON.stringify({ scroll: scrollY, typing, signedOut });
}

function resume() {
  const arrival = sessionStorage.arrival ?? performance.getEntriesByType("navigation")[0]?.type;
  const place = JSON.parse(sessionStorage[`place ${shown}`] ?? "null");
  delete sessionStorage.arrival;
  delete sessionStorage[`place ${shown}`];
  if (!place || (arrival === "navigate" && !place.signedOut)) return;
  // After Back, a choice that was never saved would pass for the stored one.
  fillIn(place.typing.filter((field) => place.signedOut || !field.chosen));
  scrollTo(0, place.scroll);
}
