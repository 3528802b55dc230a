// A form's fields hide its own properties of the same name, and a rule's form has the fields "id" and "matches".

export const idOf = (element) => element.getAttribute("id");

export const is = (element, selector) => Element.prototype.matches.call(element, selector);
