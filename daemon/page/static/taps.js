// A tap is meant for what the person saw. So no control takes one for a moment after another tap, or after controls
// have come, gone or moved: the next row, or a dialog's button, may just have slid under the finger.

const SETTLES_MS = 500;
const CONTROLS = "button, summary, main a, .checklist label"; // as under .settling in page.css

let timer;
function settle() {
  document.documentElement.classList.add("settling");
  clearTimeout(timer);
  timer = setTimeout(() => document.documentElement.classList.remove("settling"), SETTLES_MS);
}

const holdsControl = (node) => node instanceof Element && (node.matches(CONTROLS) || node.querySelector(CONTROLS));

function movesControls({ type, target, oldValue, addedNodes, removedNodes }) {
  if (type === "attributes") return target.hidden !== (oldValue !== null);
  return [...addedNodes, ...removedNodes].some(holdsControl);
}

export function guardTaps() {
  addEventListener("click", ({ target }) => target.closest(CONTROLS) && settle(), { capture: true });
  new MutationObserver((changes) => changes.some(movesControls) && settle()).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden"],
    attributeOldValue: true,
  });
}
