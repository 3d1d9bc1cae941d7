// Sends the mouse, the keyboard, the clipboard and the page's size, as message.h lists them.
"use strict";

const [UP, DOWN, REPEAT] = [0, 1, 2];
const CTRL = 2;
const DOUBLE_CLICK_MS = 400;
const MOST_PASTED = 8000; // letters, which fit in a message however they are escaped
const typing = document.getElementById("typing");

function sendSize() {
  const side = (units) => Math.min(Math.max(Math.round(units * density()), 1), MOST_SIDE);
  send("size", side(innerWidth), side(innerHeight), Math.min(Math.max(density(), 0.25), 5));
}

// Moving to another screen can change the density and not the size.
function watchDensity() {
  const changed = () => {
    sendSize();
    watchDensity();
  };
  const now = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  now.addEventListener("change", changed, { once: true });
}

addEventListener("resize", sendSize);
watchDensity();

// Modifiers

let sentModifiers = 0;

// A Mac's Command does for Ctrl.
function modifiersOf(event) {
  return event.shiftKey | ((event.ctrlKey || event.metaKey) << 1) | (event.altKey << 2);
}

function sendKey(name, action, modifiers, place = -1) {
  sentModifiers = modifiers;
  send("key", name, action, modifiers, place);
}

// One may have been pressed while another window had the keys.
function sendModifiers(event) {
  if (modifiersOf(event) !== sentModifiers) sendKey("", UP, modifiersOf(event));
}

// The mouse

let heldButtons = 0;
let lastClick = { time: -Infinity };
let wheelPixels = 0;

function placeOf(event) {
  return [event.clientX, event.clientY].map((units) => Math.floor(units * density()));
}

function countClicks({ button, clientX, clientY, timeStamp }) {
  const follows =
    button === lastClick.button &&
    timeStamp - lastClick.time < DOUBLE_CLICK_MS &&
    Math.hypot(clientX - lastClick.clientX, clientY - lastClick.clientY) < 5;
  const clicks = follows ? (lastClick.clicks % 255) + 1 : 1;
  lastClick = { button, clientX, clientY, clicks, time: timeStamp };
  return clicks;
}

// A second button comes as a move, so the three kinds of event are read alike.
function takePointer(event) {
  if (!event.isPrimary) return;
  sendModifiers(event);
  send("move", ...placeOf(event));
  const bit = [1, 4, 2][event.button];
  if (!((heldButtons ^ event.buttons) & bit)) return;
  heldButtons ^= bit;
  send("button", ...placeOf(event), event.button, heldButtons & bit ? countClicks(event) : 0);
}

function takeWheel(event) {
  event.preventDefault();
  const pixels = -(event.deltaY || event.deltaX) * [1, 33, 100][event.deltaMode];
  // A wheel's notch is 50 pixels or more. A touchpad gives a few at a time.
  const isNotch = Math.abs(pixels) >= 50;
  wheelPixels = isNotch ? 0 : wheelPixels + pixels;
  const steps = isNotch
    ? Math.sign(pixels) * Math.min(Math.round(Math.abs(pixels) / 100), 100)
    : Math.trunc(wheelPixels / 50);
  wheelPixels %= 50;
  if (steps) send("wheel", steps);
}

function letGo() {
  heldButtons = sentModifiers = 0;
  pressedNames.clear();
  send("blur");
}

addEventListener("pointerdown", (event) => {
  typing.focus({ preventScroll: true });
  document.body.setPointerCapture(event.pointerId);
  takePointer(event);
});
addEventListener("pointermove", takePointer);
addEventListener("pointerup", takePointer);
addEventListener("pointercancel", letGo);
addEventListener("blur", letGo);
addEventListener("wheel", takeWheel, { passive: false });
// On Linux, letting go of the middle button would paste.
for (const kind of ["mousedown", "mouseup", "auxclick", "contextmenu"]) {
  addEventListener(kind, (event) => event.preventDefault());
}

// The keyboard

const pressedNames = new Map(); // by their places, since Shift may change a name before its release

// SDL's name. Shortcuts follow a key's letter, or its place where that letter is not Latin.
function keyName({ key, code }) {
  const [, kind, label] = /^(Key|Digit)(.)$/.exec(code) ?? [];
  if (kind === "Digit" || (kind && /^[^ -~]$/.test(key))) return label;
  return { Enter: "Return", " ": "Space" }[key] ?? key.replace("Arrow", "");
}

function letterPlace({ code }) {
  return /^Key[A-Z]$/.test(code) ? code.charCodeAt(3) - 65 : -1;
}

function isPaste(event) {
  const name = keyName(event).toLowerCase();
  return (modifiersOf(event) === CTRL && name === "v") || (event.shiftKey && name === "insert");
}

addEventListener("keydown", (event) => {
  const isBrowsers = event.key === "F5" || event.key === "F11" || isPaste(event);
  if (isBrowsers || event.isComposing) return;
  // Windows tells of AltGr as Ctrl and Alt.
  const isShortcut = (modifiersOf(event) & CTRL) !== 0 && !event.altKey;
  const types = !isShortcut && /^(.|Dead|Process|Unidentified)$/u.test(event.key);
  if (!types) event.preventDefault();
  const name = pressedNames.get(event.code) ?? keyName(event);
  pressedNames.set(event.code, name);
  sendKey(name, event.repeat ? REPEAT : DOWN, modifiersOf(event), letterPlace(event));
  if (event.metaKey) releaseKey(event); // a Mac tells of no release under Command
});

function releaseKey(event) {
  sendKey(pressedNames.get(event.code) ?? "", UP, modifiersOf(event), letterPlace(event));
  pressedNames.delete(event.code);
}

addEventListener("keyup", releaseKey);

function sendTyped(event) {
  if (event.isComposing) return;
  if (typing.value) send("text", typing.value.slice(0, MOST_PASTED).toWellFormed());
  typing.value = "";
}

typing.addEventListener("input", sendTyped);
typing.addEventListener("compositionend", sendTyped);
// In a notebook, the keys stay the notebook's until the view is clicked.
if (window === parent) typing.focus();

// The clipboard

addEventListener("paste", (event) => {
  event.preventDefault();
  const held = sentModifiers;
  const text = event.clipboardData.getData("text").slice(0, MOST_PASTED);
  send("clipboard", text.toWellFormed().replaceAll("\0", ""));
  sendKey("v", DOWN, CTRL);
  sendKey("v", UP, held);
});

// navigator.clipboard is only for pages on localhost or HTTPS; this way is for all.
function copyText(text) {
  typing.value = text;
  typing.select();
  document.execCommand("copy");
  typing.value = "";
}
