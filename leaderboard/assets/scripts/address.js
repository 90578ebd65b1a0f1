// The view is what follows # in the address. Controls change the view, and the page is drawn from it alone.

let view = new URLSearchParams(location.hash.slice(1));
let beingTyped = null;

const chosen = (name) => view.get(name) ?? "";
const toggled = (values, value) =>
  values.includes(value) ? values.filter((each) => each !== value) : [...values, value];

// A change is a text, a list of texts, or null to remove the name.
function viewWith(changes) {
  const next = new URLSearchParams(board() ? { board: board().id } : {});
  for (const name of new Set([...view.keys(), ...Object.keys(changes)])) {
    if (name === "board" && !changes.board) continue;
    next.delete(name);
    for (const value of [name in changes ? changes[name] : view.getAll(name)].flat()) {
      if (value !== null && value !== "") next.append(name, value);
    }
  }
  return next;
}

// All the keystrokes in one field are one step for Back.
function go(changes, field = null) {
  view = viewWith(changes);
  try {
    history[field && field === beingTyped ? "replaceState" : "pushState"](null, "", `#${view}`);
  } catch {
    // A sandboxed frame may refuse. The view still changes, without its address.
  }
  beingTyped = field;
  draw();
}

// A frame cannot follow a link to its own blob, as in MLflow's viewer, so a plain click never reaches the browser.
function link(changes, properties, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const before = currentTab();
    go(changes);
    if (currentTab() !== before) {
      scrollTo(0, 0);
      byId(`tab-${currentTab()}`).focus();
    }
    properties.afterwards?.();
  };
  return make("a", { href: `#${viewWith(changes)}`, onclick, ...properties }, ...children);
}

function followAddress() {
  view = new URLSearchParams(location.hash.slice(1));
  beingTyped = null;
  draw();
}
