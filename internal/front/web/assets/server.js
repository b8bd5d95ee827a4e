const retryPause = 1000; // milliseconds

const lost = "The server does not answer. Start “agent-history web” again, and this page goes on by itself.";
const restarted = "The server was restarted. Open the address that it printed, in any tab, and this page goes on by itself.";

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function announce(text) {
  const notice = document.querySelector("#notice");
  if (notice.textContent !== text) notice.textContent = text;
}

// load fetches one of our pages that has an element for the selector. Until it gets one, it says
// why not and tries again. It gives null only if the signal cancels it.
export async function load(address, selector, signal) {
  while (!signal?.aborted) {
    try {
      const response = await fetch(address, { signal });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (page.querySelector(selector)) {
        announce("");
        return page;
      }
      announce(response.status === 401 ? restarted : (page.querySelector(".problem b") ?? page.body).textContent);
    } catch {
      if (!signal?.aborted) announce(lost);
    }
    await pause(retryPause);
  }
  return null;
}

// update takes over the elements for a selector from another page. Each needs an id.
// One that the server draws as it did before stays, with its focus and its scroll position.
export function update(page, selector) {
  for (const old of document.querySelectorAll(selector)) {
    const fresh = page.getElementById(old.id);
    if (drawn.get(old.id) === fresh.outerHTML) continue;
    drawn.set(old.id, fresh.outerHTML);
    old.replaceWith(fresh);
  }
}

const drawn = new Map([...document.querySelectorAll(".live")].map((e) => [e.id, e.outerHTML]));

// ownAddress returns the page's address with some parameters set, or with null removed.
export function ownAddress(changes, base = location) {
  const address = new URL(base);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  return address;
}
