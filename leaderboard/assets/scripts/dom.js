// Making elements. Children are appended as nodes or as text, never as markup.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat().filter((child) => child || child === 0);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

function fill(id, ...children) {
  byId(id).replaceChildren(...present(children));
}

function fillSelect(select, options, chosen) {
  select.replaceChildren(...options.map(([value, text]) => make("option", { value }, text)));
  select.value = chosen;
  return select;
}

// Setting the value of a field that is being typed in would move its caret.
function showValue(id, value) {
  if (byId(id).value !== value) byId(id).value = value;
}

// A redrawn control keeps the keyboard's focus, if it has an id.
function keepingFocus(redraw) {
  const id = document.activeElement?.id;
  redraw();
  if (id && document.activeElement?.id !== id) byId(id)?.focus({ preventScroll: true });
}

const button = (properties, ...children) => make("button", { type: "button", ...properties }, ...children);
const chip = (id, text, pressed, onclick) =>
  button({ id, className: "chip", ariaPressed: String(pressed), onclick }, text);
const note = (...children) => make("p", { className: "note" }, ...children);
const term = (name, ...about) => make("div", {}, make("dt", {}, name), make("dd", {}, ...about));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const listed = (names) => new Intl.ListFormat("en-GB").format(names);
