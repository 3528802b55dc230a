// The two ways in which a page from the server gets on screen.
import { idOf } from "./dom.js";
import { morph } from "./morph.js";
import { steadily } from "./steady.js";
import { fillIn, typingIn } from "./typing.js";

let changes = 0;

// changeCount lets a slow refresh find out that something newer has been shown meanwhile.
export const changeCount = () => changes;

// update brings the page up to date in place. It keeps all typing, except in the form that has been answered.
export function update(page, answered) {
  changes++;
  const typing = typingIn(document).filter((field) => !answered || field.form !== idOf(answered));
  const focusPath = [];
  for (let node = document.activeElement; node && node !== document.body; node = node.parentElement) focusPath.push(node);
  steadily(
    () => {
      document.title = page.title;
      morph(document.body, page.body, answered);
      fillIn(typing);
    },
    { unasked: !answered },
  );
  const nearest = focusPath.find((node) => node.isConnected && !node.disabled && node.checkVisibility());
  if (nearest && nearest !== document.activeElement) focusOn(nearest);
}

// replace shows another page.
export function replace(page) {
  changes++;
  steadily(() => {
    document.title = page.title;
    document.querySelector("main").remove(); // nothing of the old page is to be kept
    morph(document.body, page.body);
    fillIn([]);
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (target) target.scrollIntoView();
    else scrollTo(0, 0);
    focusOn(target ?? document.querySelector("main"));
  });
}

export function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}
