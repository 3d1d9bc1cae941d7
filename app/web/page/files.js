// Uploads and downloads.
"use strict";

const UPLOADS_AT_ONCE = 4;
const chooser = document.getElementById("chooser");

function addressOf(path, query = {}) {
  const token = new URLSearchParams(location.search).get("token");
  return `${path}?${new URLSearchParams({ token, ...query })}`;
}

function download(number, name) {
  const link = document.createElement("a");
  Object.assign(link, { href: addressOf("download", { number }), download: name }).click();
}

function uploadFile(name, file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onloadend = () => {
      const cause = request.responseText || "the link broke, or the file is over 4 GiB";
      if (request.status === 200) resolve();
      else reject(new Error(`${file.name}: ${cause}`));
    };
    request.open("POST", addressOf("upload", { name }));
    request.send(file);
  });
}

// What is dropped together goes into one new folder, so that a model finds its textures.
async function upload(files, place) {
  const time = new Date().toISOString().slice(0, 19).replace(/[T:]/g, "-");
  const folder = `${time}-${Math.random().toString(36).slice(2, 6)}`;
  const total = files.reduce((sum, { file }) => sum + file.size, 1);
  const waiting = [...files];
  let sent = 0;
  const work = async () => {
    for (let next; (next = waiting.shift()); ) {
      let counted = 0;
      await uploadFile(`${folder}/${next.path}`, next.file, (bytes) => {
        sent += bytes - counted;
        counted = bytes;
        notify(`Uploading: ${Math.floor((100 * sent) / total)}%`);
      });
    }
  };
  const results = await Promise.allSettled(Array.from({ length: UPLOADS_AT_ONCE }, work));
  const failed = results.find(({ reason }) => reason);
  notify(failed && `Could not upload ${failed.reason.message}`);
  if (!failed && files.length) send("drop", folder, ...place);
}

async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return found;
    found.push(...(await Promise.all(some.map(filesIn))).flat());
  }
}

// A file that is on no disk, as from another page, has no entry.
function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry ? filesIn(entry) : file ? [{ path: file.name, file }] : [];
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  Promise.all([...event.dataTransfer.items].map(filesOf)).then(
    (found) => upload(found.flat(), placeOf(event)),
    (error) => notify(`Could not read what was dropped: ${error.message}`),
  );
});

chooser.addEventListener("change", () => {
  const outsideTheView = [-1, -1];
  const files = [...chooser.files].map((file) => ({ path: file.name, file }));
  chooser.value = "";
  upload(files, outsideTheView);
});
