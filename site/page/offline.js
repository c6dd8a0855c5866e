// The service worker. It keeps a copy of every file of the site, so that the site works offline.
// A new version takes over when the last tab of the old one is closed, so the two never mix.

importScripts("contents.js");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ROOT = worker.registration.scope;
// Other sites on the same host share the caches.
const CACHE = `${ROOT} ${contents.version}`;
const FILES = ["contents.js", ...Object.keys(contents.sizes)].map(
  (path) => new URL(path, ROOT).href,
);

async function keepAll() {
  const cache = await caches.open(CACHE);
  // One at a time, to leave the connection to the game.
  for (const file of FILES) {
    if (await cache.match(file)) continue;
    // Some hosts send index.html on to its folder, and a redirected answer cannot open a page.
    const response = await fetch(file, { cache: "no-cache" });
    const copy = await response.blob();
    const size = contents.sizes[file.slice(ROOT.length)] ?? copy.size;
    // Hosts may add to a page.
    const isWhole = copy.size === size || file.endsWith(".html");
    if (!response.ok || !isWhole) throw new Error(`${file} did not arrive whole`);
    await cache.put(file, new Response(copy));
  }
}

async function takeOver() {
  const older = (await caches.keys()).filter(
    (name) => name.startsWith(`${ROOT} `) && name !== CACHE,
  );
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(keepAll()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => {
  const file = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method !== "GET" || !FILES.includes(file)) return;
  const kept = caches.match(file, { cacheName: CACHE });
  event.respondWith(kept.then((copy) => copy ?? fetch(event.request)));
});
