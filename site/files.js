// The program's files. They lie in memory, and a file's path says whether it is stored or downloaded.

const isStored = (path) => path.startsWith("/state/");
/** The number of dropped or picked files that stay in memory. What the program has read from one is kept without it. */
const MAX_INCOMING = 8;
const MAX_MEGABYTES = 200;

/** Each file by its path. Its blob goes to a worker without a copy. The page can't wait to read a blob, so it keeps the bytes too. */
const files = new Map();
const downloaded = new Set();
let incomingCount = 0;
let database;
let otherTabs;
let complain;

/** The files that a worker has written during its call, for the page to store or download. It is undefined in the page. */
let written;

export const has = (path) => files.has(path);
export const paths = () => [...new Set([...files.keys(), ...downloaded])];

export function read(path) {
  const file = files.get(path);
  return file && (file.bytes ?? new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.blob)));
}

export function write(path, view) {
  if (path.startsWith("/scratch/")) return;
  const bytes = view.slice();
  if (written) return void written.push([path, bytes]);
  if (isStored(path)) persist(path, bytes);
  else download(path, bytes);
}

export function forget(path) {
  if (files.has(path)) persist(path, undefined);
}

function hold(path, bytes) {
  files.delete(path);
  if (bytes) files.set(path, { bytes, blob: new Blob([bytes]) });
}

function persist(path, bytes) {
  hold(path, bytes);
  otherTabs?.postMessage([path, bytes]);
  if (!database) return;
  try {
    const change = database.transaction("files", "readwrite");
    change.onabort = () => stopStoring(change.error);
    const store = change.objectStore("files");
    if (bytes) store.put([path, bytes], path);
    else store.delete(path);
    // The page may be closing.
    change.commit();
  } catch (error) {
    stopStoring(error);
  }
}

const askBeforeLeaving = (event) => event.preventDefault();

function stopStoring(error) {
  database = undefined;
  addEventListener("beforeunload", askBeforeLeaving);
  complain(`This browser won't remember your work (${error?.name}). Save it before you leave.`);
}

function download(path, bytes) {
  downloaded.add(path);
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: path.split("/").pop() }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Adds a file that was dropped or picked, and returns its path. */
export async function take(file) {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`it is over a page's limit of ${MAX_MEGABYTES} MB`);
  // Each file has a folder of its own, so that two of one name stay apart.
  const path = `/incoming/${++incomingCount}/${file.name}`;
  hold(path, new Uint8Array(await file.arrayBuffer()));
  [...files.keys()].filter((old) => old.startsWith("/incoming/")).slice(0, -MAX_INCOMING).forEach((old) => files.delete(old));
  return path;
}

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Reads what earlier visits have stored. Where the browser allows no storage, the studio works without it. */
export async function restore(tellUser) {
  complain = tellUser;
  // One server may hold several copies of the site.
  const name = `noisefield ${new URL(".", import.meta.url).pathname}`;
  try {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    database = await outcome(opening);
    for (const file of await outcome(database.transaction("files").objectStore("files").getAll())) hold(...file);
  } catch (error) {
    stopStoring(error);
  }
  otherTabs = new BroadcastChannel(name);
  otherTabs.onmessage = ({ data }) => hold(...data);
}

export const blobs = () => [...files].map(([path, { blob }]) => [path, { blob }]);

/** Runs `work` in a worker with the page's files, and returns the files that it wrote. */
export async function withBlobs(blobs, work) {
  files.clear();
  blobs.forEach(([path, file]) => files.set(path, file));
  written = [];
  await work();
  return written;
}
