// The games and the engine of the static site. It answers as the server of kwet play does.

import instantiate, { Site } from "./site.js";

const ready = instantiate().then(() => new Site("builtin"));

/** @type {(site: Site, preset: string) => Promise<void>} */
async function fetchModel(site, preset) {
  const response = await fetch(`models/${preset}.kwet`).catch(() => undefined);
  if (!response?.ok)
    throw new Error("the player for these rules has not been downloaded yet. Go online, and try again.");
  site.add_model(preset, new Uint8Array(await response.arrayBuffer()));
}

/** @type {(request: {method: string, path: string, headers: object, bytes?: ArrayBuffer}) => Promise<object>} */
async function answer(request) {
  const [site, { method, path, headers, bytes }] = [await ready, request];
  const response = JSON.parse(
    site.answer(method, path, JSON.stringify(headers), new Uint8Array(bytes ?? [])),
  );
  return response.wants ? fetchModel(site, response.wants).then(() => answer(request)) : response;
}

addEventListener("message", ({ data, ports: [port] }) =>
  answer(data).then(
    (response) => port?.postMessage(response),
    (error) => {
      // After a crash the module's memory cannot be trusted, so the page has to start another worker.
      if (error instanceof WebAssembly.RuntimeError) reportError(error);
      else port?.postMessage({ status: 503, body: JSON.stringify({ error: error.message }) });
    },
  ),
);
