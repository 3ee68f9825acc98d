// How a request reaches the games in the static site: they live in a worker, and there is no server.

/** Waits until the site's files are kept for use offline, so that none is fetched twice. Without that it still works online. */
async function keepFiles() {
  const { installing } = await navigator.serviceWorker.register("offline.js");
  if (navigator.serviceWorker.controller || !installing) return;
  await new Promise((resolve) =>
    installing.addEventListener(
      "statechange",
      () => ["activated", "redundant"].includes(installing.state) && resolve(0),
    ),
  );
}

/** @type {Promise<Worker> | undefined} */
let started;

/** @type {Set<(error: Error) => void>} */
const waiting = new Set();

async function start() {
  await keepFiles().catch(() => {});
  const worker = new Worker("worker.js", { type: "module" });
  // The next request starts another, and the page puts its game back.
  worker.addEventListener("error", () => {
    worker.terminate();
    started = undefined;
    for (const reject of waiting)
      reject(new Error("the engine has stopped. Your game is kept in this browser."));
  });
  return worker;
}

/** @type {(path: string, request: {method: string, headers: Record<string, string>, body?: Blob}) => Promise<Response>} */
export async function send(path, { method, headers, body }) {
  const [worker, bytes, channel] = [
    await (started ??= start()),
    await body?.arrayBuffer(),
    new MessageChannel(),
  ];
  const answer = await new Promise((resolve, reject) => {
    waiting.add(reject);
    channel.port1.onmessage = ({ data }) => {
      waiting.delete(reject);
      channel.port1.close();
      resolve(data);
    };
    worker.postMessage({ method, path, headers, bytes }, [channel.port2]);
  });
  return new Response(answer.body, answer);
}
