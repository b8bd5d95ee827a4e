// The server draws every page. The scripts add search as you type, keys, and following a session,
// and keep the reader's place in the address.
import { bindKeys, move } from "./keys.js";
import { keepPlaceInAddress } from "./place.js";
import { searchAsYouType, shown, turnPage } from "./results.js";
import { ownAddress } from "./server.js";
import { extend, follow, goToOutline, goToPrompt } from "./transcript.js";

history.replaceState(history.state, "", ownAddress({ token: null })); // the cookie has it now

const box = document.querySelector("#q");
const isTranscript = document.querySelector("#later") !== null;

// The box gets the focus only at a fresh start. On any other page, it would swallow the keys.
if (!keepPlaceInAddress() && !location.search) box?.focus({ preventScroll: true });
searchAsYouType();
if (isTranscript) follow();

async function step(direction) {
  await shown();
  while (!move(direction) && (await (isTranscript ? extend : turnPage)(direction)));
}

bindKeys({
  "/": () => (box ? box.select() : location.assign("/")),
  j: () => step(1),
  k: () => step(-1),
  n: () => goToPrompt(1),
  p: () => goToPrompt(-1),
  o: goToOutline,
});

document.addEventListener("click", async ({ target: button }) => {
  if (!button.dataset.copy) return;
  const label = (button.dataset.label ??= button.textContent); // a second click finds "Copied"
  const text = document.getElementById(button.dataset.copy).innerText;
  button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not allowed");
  setTimeout(() => (button.textContent = label), 1200);
});
