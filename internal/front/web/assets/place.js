// The reader's place is an item of a list or an event of a transcript. Its id is the address's
// fragment, so that a link leads there. The history entry also has its height on the screen and
// what was unfolded, so that Back and reload show just what was left.
import { ownAddress } from "./server.js";

export const places = ".item, .event";

const restPause = 100; // milliseconds; browsers limit how often the address may change

export const numberOf = (event) => Number(event.id.slice(1));

const topOf = (element) => element.getBoundingClientRect().top;

function inView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > document.querySelector("nav").offsetHeight && top < innerHeight;
}

const placeOf = (element) => element.closest(places) ?? element.closest(".result, .run, tr")?.querySelector(places);

// focused returns the place that has the focus, if that is in view.
export function focused() {
  const place = placeOf(document.activeElement);
  return place && (inView(place) || inView(document.activeElement)) ? place : undefined;
}

export const current = () => focused() ?? [...document.querySelectorAll(places)].find(inView);

export function visit(place) {
  place.focus({ preventScroll: true });
  place.scrollIntoView({ block: place.offsetHeight > innerHeight / 2 ? "start" : "nearest" });
}

// steadily makes a change to the page without moving what the reader sees.
export function steadily(change) {
  const place = current();
  const top = place && topOf(place);
  change();
  if (place) scrollBy(0, topOf(document.getElementById(place.id)) - top);
}

function addressOf(place, base) {
  const inTranscript = place?.matches("#earlier + .events > .event");
  const address = ownAddress(inTranscript ? { at: numberOf(place), from: null, before: null } : {}, base);
  address.hash = place?.id ?? "";
  return address;
}

function remember(place = scrollY > 0 || document.querySelector(".events") ? current() : focused()) {
  const unfolded = [...document.querySelectorAll(".event:has(> [open])")].map((event) => event.id);
  history.replaceState({ y: scrollY, top: place && topOf(place), unfolded }, "", addressOf(place, location));
  document.dispatchEvent(new Event("moved"));
}

// named returns the place in the address. For an event that is not shown, it is the next that is.
function named() {
  const at = new URLSearchParams(location.search).get("at");
  const events = at === null ? [] : [...document.querySelectorAll(".event")];
  return document.getElementById(location.hash.slice(1)) ?? events.find((e) => numberOf(e) >= at) ?? events.at(-1);
}

function restore() {
  const place = named();
  const left = history.state;
  for (const id of left?.unfolded ?? (place ? [place.id] : [])) {
    document.getElementById(id)?.querySelector(":scope > details")?.setAttribute("open", "");
  }
  if (place) {
    place.focus({ preventScroll: true });
    place.scrollIntoView({ block: place.id === "m0" && place.offsetHeight < innerHeight / 2 ? "end" : "start" }); // with the title
    const words = [...place.querySelectorAll(".best")];
    (words.findLast((mark) => !mark.closest("summary")) ?? words[0])?.scrollIntoView({ block: "center" });
  }
  if (left) scrollTo(0, place && left.top != null ? scrollY + topOf(place) - left.top : left.y);
  return Boolean(place || left?.y);
}

// keepPlaceInAddress goes to the place in the address, and reports whether there was one.
export function keepPlaceInAddress() {
  history.scrollRestoration = "manual";
  let resting;
  const later = () => {
    clearTimeout(resting);
    resting = setTimeout(remember, restPause);
  };
  for (const type of ["scroll", "focusin", "toggle"]) addEventListener(type, later, true);
  addEventListener("hashchange", restore);
  addEventListener("click", ({ target }) => {
    const link = target.closest("a[href]");
    if (!link) return;
    clearTimeout(resting);
    remember(placeOf(link) ?? undefined);
    if (link.matches("[data-here]")) link.href = addressOf(current(), link.href);
  }, true);
  return restore();
}
