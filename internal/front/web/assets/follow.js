import { load, ownAddress } from "./load.js";

const overlap = 12; // events that are fetched again, since a call gets its result later
const livePause = 1500; // milliseconds

// follow extends a transcript while its end is near: with later pages, and then with what the agent adds.
export async function follow(events) {
  const below = () => document.documentElement.scrollHeight - scrollY - innerHeight;
  let more = events.hasAttribute("data-more");
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, more ? 150 : livePause));
    if (document.hidden || below() > 2 * innerHeight) continue;

    const from = [...events.children].slice(-overlap)[0]?.id.slice(1) ?? events.dataset.from;
    const fresh = (await load(ownAddress({ from })))?.querySelector(".events");
    if (!fresh) return;
    const atEnd = !more && below() < 80;
    if (merge(events, fresh) && atEnd) scrollTo(0, document.documentElement.scrollHeight);
    more = fresh.hasAttribute("data-more");
    document.querySelector("#later")?.remove();
  }
}

function merge(events, fresh) {
  const changed = [...fresh.children].filter((e) => document.getElementById(e.id)?.dataset.state !== e.dataset.state);
  for (const event of changed) {
    const old = document.getElementById(event.id);
    if (old) old.replaceWith(event);
    else events.append(event);
  }
  return changed.length > 0;
}
