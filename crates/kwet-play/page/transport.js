// How a request reaches the games. The static site has another file of this name, which asks a worker.

/** @type {(path: string, request: {method: string, headers: Record<string, string>, body?: Blob}) => Promise<Response>} */
export const send = (path, request) =>
  fetch(path, request).catch(() => {
    throw new Error(
      "the server does not answer. Is kwet play still running? Your game is kept in this browser.",
    );
  });
