// What a person has typed or chosen and not saved yet. A field counts as typed while it differs from the stored value
// in its hidden "was." twin, which the server uses to tell what has changed elsewhere meanwhile.
import { idOf } from "./dom.js";

const isTick = (control) => control.type === "checkbox" || control.type === "radio";

function fieldsOf(form) {
  const controls = form.querySelectorAll(":is(input, select, textarea)[name]:not([type=hidden], [type=password])");
  return Map.groupBy(controls, (control) => control.name);
}

// The values of a field with several ticks are lines, as they are to the server.
const lines = (values) => values.toSorted().join("\n");

function shownValue(controls) {
  return isTick(controls[0]) ? lines(controls.filter((tick) => tick.checked).map((tick) => tick.value)) : controls[0].value;
}

function servedValue(controls) {
  const [first] = controls;
  if (isTick(first)) return lines(controls.filter((tick) => tick.defaultChecked).map((tick) => tick.value));
  return first.options ? ((first.querySelector("[selected]") ?? first.options[0])?.value ?? "") : first.defaultValue;
}

const twinOf = ([first]) => first.form.elements.namedItem(`was.${first.name}`);

function storedValue(controls) {
  const stored = twinOf(controls)?.value ?? servedValue(controls);
  return isTick(controls[0]) ? lines(stored.split("\n")) : stored;
}

function show(controls, value) {
  for (const control of controls) {
    if (isTick(control)) control.checked = value.split("\n").includes(control.value);
    else if (control.value !== value) control.value = value; // assigning moves the caret
  }
}

const formsIn = (root) => (root instanceof HTMLFormElement ? [root] : [...root.querySelectorAll("form")]);

// typingIn lists the typed fields in a part of the page.
export function typingIn(root) {
  return formsIn(root).flatMap((form) =>
    [...fieldsOf(form)]
      .filter(([, controls]) => !controls[0].matches(":disabled") && shownValue(controls) !== storedValue(controls))
      .map(([name, controls]) => ({
        form: idOf(form),
        name,
        value: shownValue(controls),
        was: storedValue(controls),
        chosen: isTick(controls[0]) || controls[0].matches("select"),
      })),
  );
}

// fillIn has every field show what the server sent, except those in typing.
export function fillIn(typing) {
  for (const form of formsIn(document)) {
    for (const [name, controls] of fieldsOf(form)) {
      const typed = !controls[0].matches(":disabled") && typing.find((field) => field.form === idOf(form) && field.name === name);
      show(controls, typed ? typed.value : servedValue(controls));
      if (typed && twinOf(controls) && typed.value !== storedValue(controls)) twinOf(controls).value = typed.was;
    }
    reflect(form);
  }
}

// reflect shows what depends on a form's values. data-when="access=selected" shows an element, and data-off-when
// disables one, while that field has that value.
export function reflect(form) {
  const holds = (condition) => {
    const [name, values] = condition.split("=");
    return values.split(",").includes(form.elements[name].value);
  };
  for (const element of form.querySelectorAll("[data-when]")) element.hidden = !holds(element.dataset.when);
  for (const flag of form.querySelectorAll("[data-off-when]")) {
    flag.disabled = holds(flag.dataset.offWhen);
    if (flag.disabled) flag.checked = false;
  }
  form.toggleAttribute("data-edited", typingIn(form).length > 0);
}
