// The only script of the sandbox's frame. It starts the worker, which shares the frame's origin: one that owns nothing.
addEventListener(
  "message",
  ({ data: script, ports: [port, reply] }) => {
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    worker.onmessage = () => reply.postMessage("");
    worker.onerror = ({ message }) => reply.postMessage(message || "The browser refused to start a worker.");
    worker.postMessage(undefined, [port]);
  },
  { once: true },
);
