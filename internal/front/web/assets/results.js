import { places, visit } from "./place.js";
import { load, pause, update } from "./server.js";

const typingPause = 60; // milliseconds

let loading, showing;

// shown waits until the results are those that were asked for last.
export const shown = () => showing;

// show replaces the results with those of another address, unless yet others are asked for
// meanwhile. Until they come, the old ones are dimmed.
function show(address, delay = 0) {
  loading?.abort();
  loading = new AbortController();
  document.querySelector("#results").ariaBusy = true;
  return (showing = replaceResults(address, delay, loading.signal));
}

async function replaceResults(address, delay, signal) {
  await pause(delay);
  if (!signal.aborted) history.replaceState(null, "", address);
  const page = await load(address, "#results", signal);
  if (!page) return false;
  document.title = page.title;
  document.querySelector("#results").replaceWith(page.querySelector("#results"));
  update(page, "form .live");
  return true;
}

export function searchAsYouType() {
  const form = document.querySelector("form");
  const search = (event) => {
    event.preventDefault();
    if (!form.checkValidity()) return; // a date is half typed
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    show(query.size ? `${form.action}?${query}` : form.action, typingPause);
  };
  form?.addEventListener("input", search);
  form?.addEventListener("submit", search);

  document.addEventListener("click", async (event) => {
    if (!event.target.matches("[data-swap]")) return;
    event.preventDefault();
    const before = new Set([...document.querySelectorAll(places)].map((place) => place.id));
    if (!(await show(event.target.href))) return;
    // The focus stays on a link that is still there, as a table's heading is, and else goes to what it added.
    const added = [...document.querySelectorAll(places)].find((place) => !before.has(place.id));
    const next = document.getElementById(event.target.id) ?? added;
    if (next) visit(next);
  });
}

// turnPage follows the link to the next or the previous results, if there is one.
export function turnPage(direction) {
  document.querySelector(`#results a[href][rel=${direction > 0 ? "next" : "prev"}]`)?.click();
}
