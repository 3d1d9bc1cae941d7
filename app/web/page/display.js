// Shows the server's frames. A frame's header has its `number`, which is all that a probe has, and:
//
//   size     of the interface, in the screen's own pixels
//   view     the x, y, width and height that the picture is stretched over
//   picture  its width and height
//   title
//   patches  [layer, x, y, width, height, bytes] of each file that follows; layer 0 is the picture
//   traced   "full" or "reduced" if it shows a new view, by whether that has all its pixels
//   input    how many messages, receipts aside, the picture answers
"use strict";

const MOST_SIDE = 8192;
const layers = ["picture", "interface"].map((id) => document.getElementById(id));

// Pixels of the interface to each of CSS's. They are the screen's own, unless it has too many.
function density() {
  return Math.min(devicePixelRatio, MOST_SIDE / Math.max(innerWidth, innerHeight));
}

function place(canvas, [x, y, width, height]) {
  const units = (pixels) => `${pixels / density()}px`;
  Object.assign(canvas.style, {
    left: units(x),
    top: units(y),
    width: units(width),
    height: units(height),
  });
}

// Giving a canvas its size clears it.
function fit(canvas, [width, height], clears) {
  if (clears || canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
}

function readHeader(frame) {
  const length = new DataView(frame).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(frame, 4, length)));
  return { ...header, filesStart: 4 + length };
}

async function showFrame(frame, header, isFirst) {
  let next = header.filesStart;
  const images = await Promise.all(
    header.patches.map(([, , , , , bytes]) => {
      const file = new Blob([new Uint8Array(frame, next, bytes)]);
      next += bytes;
      return createImageBitmap(file);
    }),
  );
  fit(layers[0], header.picture, isFirst);
  fit(layers[1], header.size, isFirst);
  place(layers[0], header.view);
  place(layers[1], [0, 0, ...header.size]);
  header.patches.forEach(([layer, x, y, width, height], index) => {
    const context = layers[layer].getContext("2d");
    context.clearRect(x, y, width, height);
    context.drawImage(images[index], x, y, width, height);
    images[index].close();
  });
  document.title = header.title;
}

// The page's own word, for what the server cannot tell. No text takes it away.
function notify(text = "") {
  Object.assign(document.getElementById("notice"), { textContent: text, hidden: !text });
}
