// The games and analyses that this browser keeps. Each is named by the end of its address.

/** @typedef {{label: string, time: number, data: any}} Entry An empty label keeps it out of the list. */

const PREFIX = "kwet:";

/** @type {(name: string) => Entry | undefined} */
function entry(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? undefined;
  } catch {
    // A browser that forbids storage is reported when there is something to keep.
    return undefined;
  }
}

/** @type {(name: string) => any} */
export const recall = (name) => entry(name)?.data;

/** @type {(name: string, label: string, data: object) => Error | undefined} Gives what went wrong, if anything. */
export function keep(name, label, data) {
  if (JSON.stringify(recall(name)) === JSON.stringify(data)) return undefined;
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify({ label, time: Date.now(), data }));
    return undefined;
  } catch {
    return new Error("this browser cannot keep the game. Download it, or delete some others under Open.");
  }
}

/** @type {(name: string) => void} */
export const discard = (name) => localStorage.removeItem(PREFIX + name);

/** @type {() => (Entry & {name: string})[]} The newest first. */
export function listing() {
  const names = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const entries = names
    .map((key) => key.slice(PREFIX.length))
    .flatMap((name) => {
      const found = entry(name);
      return found?.label ? [{ ...found, name }] : [];
    });
  return entries.sort((a, b) => b.time - a.time);
}

/** @type {(react: (name: string) => void) => void} Calls `react` when another tab has changed an entry. */
export const onChange = (react) =>
  addEventListener("storage", ({ key }) => react(key?.slice(PREFIX.length) ?? ""));
