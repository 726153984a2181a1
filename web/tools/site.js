// The page in its two forms: a site of several files, and one file that holds them all.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import { bundle, webFolder } from "./bundle.js";

const FONT = "JetBrainsMono-Regular.ttf";

const template = readFileSync(path.join(webFolder, "index.html"), "utf8");

function hashOf(contents) {
  return createHash("sha256").update(contents).digest("hex").slice(0, 10);
}

function hashedName(name, contents) {
  const { name: stem, ext } = path.parse(name);
  return `${stem}-${hashOf(contents)}${ext}`;
}

function replaceEach(text, replacements) {
  for (const [mark, replacement] of Object.entries(replacements)) {
    if (!text.includes(mark)) throw new Error(`The page no longer holds ${mark}`);
    text = text.replace(mark, () => replacement);
  }
  return text;
}

/** The policy is there to keep the page from every other site, and restricts nothing else. */
async function fillTemplate({ sources, head = [], fontAddress, script, tail = [] }) {
  const policy = `default-src ${sources} 'unsafe-inline' 'unsafe-eval'`;
  const style = replaceEach(await bundle("src/page.css"), { [FONT]: fontAddress });
  return replaceEach(template, {
    "</body>": [...tail, "</body>"].join("\n"),
    '<link rel="stylesheet" href="page.css" />': [
      `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
      ...head,
      `<style>${style}</style>`,
    ].join("\n    "),
    '<script type="module" src="page.js"></script>': script,
  });
}

function manifest() {
  const icon = template.match(/"(data:image\/svg\+xml,[^"]+)"/)[1];
  const icons = [{ src: icon, sizes: "any", type: "image/svg+xml" }];
  return JSON.stringify({ name: "Stridescope", start_url: ".", display: "standalone", icons });
}

/** `files` maps names to contents, and so does the result. */
export async function siteOf(files, programFolder) {
  const site = new Map();
  const add = (name, contents) => {
    const address = hashedName(name, contents);
    site.set(address, contents);
    return address;
  };
  const addresses = Object.fromEntries([...files].map(([name, contents]) => [name, add(name, contents)]));
  const constants = { FILE_ADDRESSES: addresses, PROGRAM_ADDRESS: addresses["stridescope.wasm"] };
  const script = add("page.js", await bundle("src/main.ts", { constants, programFolder }));
  const boot = await bundle("src/boot.ts", { constants, format: "iife" });
  const page = await fillTemplate({
    sources: "'self' blob: data:",
    head: [`<link rel="manifest" href="${add("manifest.json", manifest())}" />`],
    tail: [`<script>${boot}</script>`],
    fontAddress: addresses[FONT],
    script: `<script type="module" src="${script}"></script>`,
  });

  const version = hashOf(page); // The page names the script, which names every other file.
  const kept = { VERSION: version, ADDRESSES: [...site.keys()] };
  site.set("service-worker.js", await bundle("worker/service-worker.ts", { constants: kept, format: "iife" }));
  const mark = `<meta name="stridescope-version" content="${version}" />`;
  site.set("index.html", replaceEach(page, { "<title>": `${mark}\n    <title>` }));
  return site;
}

export async function singleFileOf(files, programFolder) {
  const script = await bundle("src/main.ts", { constants: { FILE_ADDRESSES: {} }, programFolder });
  const packed = ([name, contents]) =>
    `<script type="application/gzip" id="file:${name}">${gzipSync(contents).toString("base64")}</script>`;
  return fillTemplate({
    sources: "blob: data:",
    fontAddress: `data:font/ttf;base64,${files.get(FONT).toString("base64")}`,
    // esbuild escapes the end of a script, but not the start of a comment, which changes how HTML finds that end.
    script: `<script type="module">${script.replaceAll("<!--", "\\x3c!--")}</script>`,
    tail: [...files].map(packed),
  });
}
