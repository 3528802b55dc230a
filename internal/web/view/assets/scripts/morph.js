// Makes a part of the page the same as a fresh copy, touching only what differs, so that focus, selection and scroll stay.
//
//   data-own     belongs to the scripts, and is never touched.
//   data-keep    came with the answer to a form. It stays until that form is answered again.
//   data-steady  is a list in which nothing moves; see steady.js.
import { idOf, is } from "./dom.js";
import { settleList } from "./steady.js";
import { typingIn } from "./typing.js";

// What a person or a script has set, and the server knows nothing of.
const OWN_ATTRIBUTES = ["open", "tabindex", "aria-busy", "aria-disabled", "data-tip"];

// morph takes nodes out of fresh. Answered is the form, if any, that fresh is the answer to.
export function morph(node, fresh, answered) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
  } else if (!stays(node, answered)) {
    morphAttributes(node, fresh, answered);
    if (node.hasAttribute("data-steady")) settleList(node, fresh, (item, freshItem) => morph(item, freshItem, answered));
    else morphChildren(node, fresh, answered);
  }
}

const stays = (node, answered) => node.hasAttribute?.("data-own") || (node.hasAttribute?.("data-keep") && !answered?.contains(node));

function morphAttributes(node, fresh, answered) {
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (OWN_ATTRIBUTES.includes(name) || (name === "aria-invalid" && !answered?.contains(node))) continue;
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
    else if (node.getAttribute(name) !== fresh.getAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
  }
}

// identity tells a node from its siblings. A button never turns into one that does something else.
function identity(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const names = is(node, "button, option, [type=checkbox], [type=radio]") ? ["name", "value", "formaction"] : ["name"];
  return [node.nodeName, idOf(node) ?? node.classList[0], ...names.map((name) => node.getAttribute(name))].join();
}

function morphChildren(parent, fresh, answered) {
  const unmatched = Map.groupBy(parent.childNodes, identity);
  const pairs = [...fresh.childNodes].map((freshChild) => [unmatched.get(identity(freshChild))?.shift(), freshChild]);
  const leftOver = new Set([...unmatched.values()].flat());
  // A form that the page no longer offers stays while it holds typing, so that the text can be taken elsewhere.
  const holdsTyping = (child) => child.nodeType === Node.ELEMENT_NODE && !child.contains(answered) && typingIn(child).length > 0;
  for (const child of leftOver) if (!stays(child, answered) && !holdsTyping(child)) child.remove();

  let next = parent.firstChild;
  for (const [child, freshChild] of pairs) {
    // Moving an element takes its focus, so the text around it moves instead.
    const givesWay = () => leftOver.has(next) || (child?.nodeType === Node.ELEMENT_NODE && next?.nodeType === Node.TEXT_NODE);
    while (givesWay()) next = next.nextSibling;
    if (child && child === next) next = next.nextSibling;
    else parent.insertBefore(child ?? freshChild, next);
    if (child) morph(child, freshChild, answered);
  }
}
