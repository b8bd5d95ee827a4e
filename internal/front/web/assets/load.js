// load fetches one of our pages. It gives null if that was cancelled, or the server has stopped.
export async function load(address, signal) {
  try {
    const response = await fetch(address, { signal });
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

// ownAddress returns the page's address with some parameters set, or with null removed.
export function ownAddress(changes) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  return address;
}
