// What a name means, shown while it is pointed at or has the focus. The legends say the same, for touch screens.

function explained(element, about) {
  if (about) {
    element.dataset.about = about;
    element.setAttribute("aria-description", about);
  }
  return element;
}

function showTip({ target }) {
  const element = target.closest?.("[data-about]");
  if (!element) return hideTip();
  const tip = byId("tip");
  tip.textContent = element.dataset.about;
  tip.hidden = false;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const furthest = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const above = top - tip.offsetHeight - 8;
  tip.style.left = `${scrollX + Math.max(8, Math.min((left + right - tip.offsetWidth) / 2, furthest))}px`;
  tip.style.top = `${scrollY + (above > 0 ? above : bottom + 8)}px`;
}

function hideTip() {
  byId("tip").hidden = true;
}

function startTips() {
  addEventListener("pointerover", showTip);
  addEventListener("focusin", (event) => event.target.matches(":focus-visible") && showTip(event));
  addEventListener("focusout", hideTip);
  addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
}
