// Copy buttons. A sandboxed frame refuses the clipboard, but lets a selection be copied.

async function copyFrom(element) {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    getSelection().selectAllChildren(element);
    return document.execCommand("copy");
  }
}

function copyButton(element) {
  const onclick = async ({ target }) => {
    target.textContent = (await copyFrom(element)) ? "Copied" : "Press Ctrl+C";
  };
  const onblur = ({ target }) => (target.textContent = "Copy");
  return button({ className: "button", ariaLive: "polite", onclick, onblur }, "Copy");
}

function commandBox(purpose, command) {
  const code = make("code", {}, command);
  return make("div", { className: "command" }, note(purpose), make("div", {}, code, copyButton(code)));
}

// As a POSIX shell reads it.
const quoted = (word) =>
  /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\"'\"'")}'`;
