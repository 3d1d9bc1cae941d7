// Keeps the WebSocket to the viewer open.
"use strict";

const RETRY_MS = 1000;
const ENDED = 4001;
// The farewells of server.h after which the page waits to be asked.
const FAREWELLS = {
  1008: (reason) => `The viewer refused a message (${reason}). Click to connect again.`,
  1009: (reason) => `The viewer refused a message (${reason}). Click to connect again.`,
  4000: () => "Another tab has taken over. Click to take it back.",
  [ENDED]: () => "The viewer has ended.",
};
const notes = { clipboard: copyText, download, choose: () => chooser.click() };

const tab = Math.floor(Math.random() * 2 ** 32);
let socket = null;

function send(...message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function connect(retry = 0) {
  const own = new WebSocket(`ws://${location.host}/${addressOf("link", { tab, retry })}`);
  let shown = Promise.resolve();
  let isFirst = true;
  // A receipt waits for the frames before it, so a slow page looks like a slow link.
  const take = async (frame) => {
    if (own !== socket) return;
    const header = readHeader(frame);
    send("shown", header.number);
    if (!header.patches) return;
    await showFrame(frame, header, isFirst);
    isFirst = false;
  };
  socket = own;
  own.binaryType = "arraybuffer";
  own.onopen = () => {
    document.body.classList.remove("away");
    notify();
    sendSize();
  };
  own.onmessage = ({ data }) => {
    if (typeof data === "string") {
      const [name, ...values] = JSON.parse(data);
      notes[name](...values);
    } else {
      shown = shown.then(() => take(data)).catch(() => own.close());
    }
  };
  own.onclose = ({ code, reason }) => {
    const farewell = FAREWELLS[code]?.(reason);
    socket = null;
    document.body.classList.add("away");
    notify(farewell ?? "The link is down, and your work is kept on the server. Trying again…");
    if (!farewell) setTimeout(() => connect(1), RETRY_MS);
    else if (code !== ENDED) addEventListener("click", () => connect(), { once: true });
  };
}

addEventListener("pointerdown", () => socket?.readyState === WebSocket.OPEN && notify());
connect();
