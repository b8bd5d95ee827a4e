// A transcript shows a stretch of events between two links, #earlier and #later, which are
// hidden at its ends. A link that comes near the screen is replaced by what it leads to.
import { current, numberOf, steadily, visit } from "./place.js";
import { load, ownAddress, pause, update } from "./server.js";

const livePause = 1500; // milliseconds
const nearEnd = 80; // pixels

const events = document.querySelector(".events");
const linkTo = (direction) => document.querySelector(direction > 0 ? "#later" : "#earlier");

// merge replaces the events that have changed, and with a direction adds the new ones on that side.
function merge(page, direction) {
  const added = [];
  for (const fresh of [...page.querySelector(".events").children]) {
    const old = document.getElementById(fresh.id);
    if (!old) added.push(fresh);
    else if (old.dataset.state !== fresh.dataset.state) replace(old, fresh);
  }
  if (direction > 0) events.append(...added);
  if (direction < 0) events.prepend(...added);
}

function replace(old, fresh) {
  const hadFocus = old.contains(document.activeElement);
  if (old.querySelector("[open]")) fresh.querySelector("details")?.setAttribute("open", "");
  old.replaceWith(fresh);
  if (hadFocus) fresh.focus({ preventScroll: true });
}

const nearby = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) if (isIntersecting && target.isConnected) extend(target.id === "later" ? 1 : -1);
}, { rootMargin: "100%" });

const extending = new WeakMap();

// extend loads the next or the previous events, and reports whether there were any to load.
export async function extend(direction) {
  const link = linkTo(direction);
  if (link.hidden) return false;
  if (!extending.has(link)) extending.set(link, replaceLink(link, direction));
  await extending.get(link);
  return true;
}

async function replaceLink(link, direction) {
  const page = await load(link.href, ".events");
  const hadFocus = link === document.activeElement;
  steadily(() => {
    merge(page, direction);
    link.replaceWith(page.getElementById(link.id));
  });
  if (hadFocus) current()?.focus({ preventScroll: true });
  nearby.unobserve(link);
  nearby.observe(linkTo(direction));
}

// catchUp shows what has happened since: results of earlier calls, new events, and the session's counts.
async function catchUp() {
  const stretch = (name, n) => ownAddress({ from: null, [name]: n }, linkTo(1).href);
  const shown = [...events.children];
  const first = shown.length > 0 ? numberOf(shown[0]) : 0;
  const page = await load(stretch("states", first), ".events");
  const states = page.querySelector(".events").dataset.states?.split(" ") ?? [];
  const atEnd = document.documentElement.scrollHeight - scrollY - innerHeight < nearEnd;
  const grown = linkTo(1).hidden && first + states.length > linkTo(1).dataset.from;
  steadily(() => update(page, "#results .live"));

  for (const event of shown) {
    if (!event.isConnected || event.dataset.state === states[numberOf(event) - first]) continue;
    const changed = await load(stretch("from", numberOf(event)), ".events");
    steadily(() => merge(changed, 0));
  }
  if (!grown) return;
  const y = scrollY;
  linkTo(1).hidden = false;
  await extend(1);
  if (atEnd && scrollY >= y) scrollTo(0, document.documentElement.scrollHeight);
}

const prompts = () => [...document.querySelectorAll("#outline a")];
const here = () => (current() ? numberOf(current()) : 0);

// goToPrompt goes by the outline, which also has the prompts that are not loaded.
export function goToPrompt(direction) {
  const n = here();
  const link = direction > 0 ? prompts().find((a) => a.dataset.n > n) : prompts().findLast((a) => a.dataset.n < n);
  const event = link && document.getElementById(`m${link.dataset.n}`);
  if (event) visit(event);
  else link?.click();
}

// goToOutline saves tabbing through all events.
export function goToOutline() {
  const opener = document.querySelector(".opener");
  if (opener?.checkVisibility()) opener.click();
  (document.querySelector("#outline [aria-current]") ?? document.querySelector("aside a"))?.focus();
}

function markPrompt() {
  const n = here();
  const link = prompts().findLast((a) => a.dataset.n <= n);
  if (!link || link.ariaCurrent) return;
  document.querySelector("#outline [aria-current]")?.removeAttribute("aria-current");
  link.ariaCurrent = "location";
  const aside = link.closest("aside");
  if (link.offsetTop < aside.scrollTop || link.offsetTop + link.offsetHeight > aside.scrollTop + aside.clientHeight) {
    aside.scrollTop = link.offsetTop - aside.clientHeight / 2;
  }
}

// follow keeps the transcript up to date for as long as the page is open.
export async function follow() {
  document.addEventListener("moved", markPrompt);
  document.addEventListener("click", (event) => {
    if (!event.target.matches("#earlier, #later")) return;
    event.preventDefault();
    extend(event.target.id === "later" ? 1 : -1);
  });
  nearby.observe(linkTo(-1));
  nearby.observe(linkTo(1));
  for (;;) {
    markPrompt();
    await pause(livePause);
    if (!document.hidden && (linkTo(1).hidden || document.querySelector(".running"))) await catchUp();
  }
}
