import { current, focused, places, visit } from "./place.js";

// move goes to the next or the previous place, and reports whether the page has one.
// If none has the focus, it takes the first that is in view.
export function move(direction) {
  const all = [...document.querySelectorAll(places)];
  const next = focused() ? all[all.indexOf(focused()) + direction] : (current() ?? all.find((e) => e.getBoundingClientRect().top > 0));
  if (next) visit(next);
  return next !== undefined;
}

function actionFor({ key, target }, actions) {
  if (key === "ArrowDown" && target.matches("#q, .item")) return actions.j;
  if (key === "ArrowUp" && target.matches(".item")) return actions.k;
  if (target.matches("input, select")) return key === "Escape" && (() => target.blur());
  if (key === "Enter" && target.matches(".event")) return () => target.querySelector("details")?.toggleAttribute("open");
  const control = [...document.querySelectorAll("[data-key]")].find((e) => e.dataset.key === key);
  return control ? () => control.click() : actions[key];
}

// bindKeys runs the action for a key, or clicks the element that has it as its data-key.
export function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = !event.ctrlKey && !event.metaKey && !event.altKey && actionFor(event, actions);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
