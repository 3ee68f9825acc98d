// The service worker, which keeps the site's files, and each model once it has been played.

const worker = /** @type {any} */ (self);

// scripts/packages.sh writes this: `files`, and a `version` that changes with any of them or any model.
worker.importScripts("files.js");

const PREFIX = `kwet ${worker.registration.scope} `;
const NAME = PREFIX + worker.version;

async function install() {
  const requests = worker.files.map((/** @type {string} */ file) => new Request(file, { cache: "no-cache" }));
  await (await caches.open(NAME)).addAll(requests);
}

/** A new version takes over only when no page uses the old one. */
async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== NAME);
  await Promise.all([...old.map((name) => caches.delete(name)), worker.clients.claim()]);
}

/** @type {(request: Request) => Promise<Response>} */
async function respond(request) {
  const cache = await caches.open(NAME);
  const kept = await cache.match(request, { ignoreSearch: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok && request.url.endsWith(".kwet"))
    await cache.put(request, response.clone()).catch(() => {});
  return response;
}

addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(respond(event.request)));
