// The server draws every page. This adds search as you type, keys, and following a session.
import { follow } from "./follow.js";
import { load, ownAddress } from "./load.js";

history.replaceState(null, "", ownAddress({ token: null })); // the cookie has it now

let loading;

// show replaces the results with those of another address.
async function show(address) {
  loading?.abort();
  loading = new AbortController();
  const results = (await load(address, loading.signal))?.querySelector("#results");
  if (!results) return;
  document.title = results.ownerDocument.title;
  document.querySelector("#results").replaceWith(results);
  history.replaceState(null, "", address);
}

const form = document.querySelector("form");
let typing;
form?.addEventListener("input", () => {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  clearTimeout(typing);
  typing = setTimeout(() => show(query.size ? `${form.action}?${query}` : form.action), 60);
});

document.addEventListener("click", async (event) => {
  const { dataset, href } = event.target;
  if (dataset.swap !== undefined) {
    event.preventDefault();
    show(href);
  } else if (dataset.copy) {
    const label = (dataset.label ??= event.target.textContent); // a second click finds "Copied"
    const text = document.getElementById(dataset.copy).innerText;
    event.target.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (event.target.textContent = label), 1200);
  }
});

// move focuses the next or the previous match, or else the first that is in view.
function move(selector, step) {
  const all = [...document.querySelectorAll(selector)];
  const here = document.activeElement.closest(".item, .event");
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = all.filter((e) => (here ? here.compareDocumentPosition(e) & side : e.getBoundingClientRect().top > 0));
  const next = here && step < 0 ? beyond.at(-1) : beyond[0];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

const keys = {
  "/": () => (form?.elements.q ? form.elements.q.select() : location.assign("/")),
  j: () => move(".item, .event", 1),
  k: () => move(".item, .event", -1),
  n: () => move(".event.user", 1),
  p: () => move(".event.user", -1),
};

function actionFor({ key, target }) {
  if (key === "ArrowDown" && target.matches("input, .item")) return keys.j;
  if (key === "ArrowUp" && target.matches(".item")) return keys.k;
  if (target.matches("input, select")) return key === "Escape" && (() => target.blur());
  if (key === "Enter" && target.matches(".event")) return () => target.querySelector("details")?.toggleAttribute("open");
  const control = [...document.querySelectorAll("[data-key]")].find((e) => e.dataset.key === key);
  return control ? () => control.click() : keys[key];
}

document.addEventListener("keydown", (event) => {
  const action = !event.ctrlKey && !event.metaKey && !event.altKey && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

function reveal() {
  const event = document.getElementById(location.hash.slice(1));
  event?.querySelector("details")?.setAttribute("open", "");
  event?.focus({ preventScroll: true });
}
addEventListener("hashchange", reveal);
reveal();

const events = document.querySelector(".events[data-from]");
if (events) follow(events);
