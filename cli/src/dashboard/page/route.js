// The view and the selection live in the address, so they can be reloaded, linked to and gone back to.

/** @returns {Route} */
export function readRoute() {
  const [view, query] = location.hash.slice(1).split("?");
  const fields = new URLSearchParams(query);
  return { view, at: fields.get("at") ?? "", only: fields.get("only") ?? "", q: fields.get("q") ?? "" };
}

/** @param {Partial<Route>} route */
export function fragment({ view, ...fields }) {
  const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  return `#${view}${query && "?"}${query}`;
}

/**
 * Notes a change within a view, which adds nothing to the browser's history.
 * @param {Route} route
 * @param {Partial<Route>} change
 */
export function remember(route, change) {
  history.replaceState(null, "", fragment(Object.assign(route, change)));
}
