// Bundles the page into the folder that already holds the WebAssembly module.
import { build } from "esbuild";

await build({
  entryPoints: [
    { in: "src/main.ts", out: "page" },
    { in: "src/page.css", out: "page" },
    { in: "index.html", out: "index" },
  ],
  outdir: process.env.STRIDESCOPE_SITE ?? "../build/web/site",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".html": "copy" },
  external: ["./stridescope.js", "*.ttf"],
  logLevel: "warning",
});
