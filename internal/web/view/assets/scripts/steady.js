// A click must land on what was read. So lists of requests hold still, a double click is one click,
// and a button that has only just come to its place does not answer yet.
import { typingIn } from "./typing.js";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PX = 24;
const SETTLE_MS = 700;
// How long an item that has been decided stays, at the least.
const LINGER_MS = 3000;

let pointer = { x: -1, y: -1 };
let lastPress;

export function ignoreStrayClicks() {
  for (const type of ["pointermove", "pointerdown"]) document.addEventListener(type, ({ x, y }) => (pointer = { x, y }), true);
  document.addEventListener("input", () => (lastPress = undefined));
  document.addEventListener(
    "click",
    (event) => {
      const button = event.target.closest("button");
      if (button?.ariaDisabled || repeats(event, button)) {
        event.preventDefault();
        event.stopPropagation();
      } else {
        // After each of these, something else may be under the pointer.
        const uncovers = event.target.closest("button:not([type=button]), .dismiss, #cancel");
        lastPress = uncovers && { button: uncovers, x: event.x, y: event.y, at: event.timeStamp };
      }
    },
    true,
  );
}

// Taps, and presses of Enter, are not counted in event.detail.
function repeats(event, button) {
  if (!lastPress) return event.detail > 1 && button?.type === "submit"; // the first click was on a link to this page
  const samePlace = event.detail > 0 && Math.hypot(event.x - lastPress.x, event.y - lastPress.y) < DOUBLE_CLICK_PX;
  return event.detail > 1 || (event.timeStamp - lastPress.at < DOUBLE_CLICK_MS && (samePlace || button === lastPress.button));
}

const buttonPlaces = () =>
  new Map([...document.querySelectorAll("form button")].map((button) => [button, button.getBoundingClientRect()]));

// steadily makes a change, and then holds back each button that it has brought under the pointer.
// A finger is not seen before it lands, so a change that nobody asked for holds back every button that it moves.
export function steadily(change, { unasked = false } = {}) {
  const before = buttonPlaces();
  change();
  for (const [button, place] of buttonPlaces()) {
    const old = before.get(button);
    const moved = old && Math.hypot(place.x - old.x, place.y - old.y) > 2;
    const underPointer = place.left <= pointer.x && pointer.x <= place.right && place.top <= pointer.y && pointer.y <= place.bottom;
    if ((moved && unasked) || ((moved || !old) && underPointer)) {
      button.ariaDisabled = "true";
      setTimeout(() => (button.ariaDisabled = null), SETTLE_MS);
    }
  }
}

// settleList updates a list of items with ids. A new one goes to the end. One that is gone keeps its place, marked,
// for as long as another after it could move up into that place.
export function settleList(list, fresh, update) {
  const arriving = new Map([...fresh.children].map((item) => [item.id, item]));
  let followed = false;
  for (const item of [...list.children].reverse()) {
    const goneAt = item.dataset.goneAt;
    if (arriving.has(item.id)) {
      update(item, arriving.get(item.id));
      arriving.delete(item.id);
      followed = true;
    } else if (!goneAt) {
      retire(item, list.dataset.steady);
    } else if (!followed && Date.now() - goneAt > LINGER_MS && typingIn(item).length === 0) {
      item.remove();
    }
  }
  list.append(...arriving.values());
}

function retire(item, label) {
  item.dataset.goneAt = Date.now();
  for (const button of item.querySelectorAll("button")) button.disabled = true;
  item.append(Object.assign(document.createElement("p"), { className: "outcome", textContent: label }));
}
