// Has web/worker/service-worker.ts keep the site for use without a network.

/** Does nothing in the single file, and where the browser allows no service worker. */
export async function keepForOffline(): Promise<void> {
  const version = document.querySelector<HTMLMetaElement>("meta[name=stridescope-version]")?.content;
  if (!version) return;
  try {
    const workers = navigator.serviceWorker;
    const report = () => workers.controller?.postMessage(version);
    workers.addEventListener("controllerchange", report);
    report();
    await workers.register("service-worker.js");
  } catch {
    // The page works all the same, while there is a network.
  }
}
