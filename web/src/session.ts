import { type Calls, Core } from "./core";
import { Editor } from "./editor";
import { elements } from "./elements";
import { Engine } from "./engine";
import type { Frame } from "./frame";
import { loadLanguage, phrase, say } from "./languages";
import { adoptLinkSettings } from "./links";
import { showFrame, showNotice, showTheme } from "./overlay";
import { compileSiteFile, siteFile } from "./site-files";
import { doErrands } from "./window";

declare global {
  interface Window {
    /** The viewer, which boot.ts has begun to fetch and compile. */
    earlyProgram?: Promise<WebAssembly.Module>;
  }
}

const NO_WEBGL = "Stridescope needs WebGL 2, which this browser does not have or has turned off.";
const NOT_LOADED = "Stridescope could not load its program. Reload the page, or try a newer browser.";
const STALLED = phrase("Part of Stridescope has not loaded yet. Your code is safe; check the connection, or reload.");
const FAULT = phrase("Stridescope hit a fault of its own and restarted. Your code is safe; edit it to run it again.");
// An empty stage for so short a time would only flash.
const PATIENCE_MILLISECONDS = 300;

/** Sizes the canvas so that each of its pixels is one of the screen's. */
function fitCanvas(): void {
  const { canvas } = elements;
  const width = Math.max(Math.round(document.documentElement.clientWidth * devicePixelRatio), 1);
  const height = Math.max(Math.round(document.documentElement.clientHeight * devicePixelRatio), 1);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.style.width = `${width / devicePixelRatio}px`;
  canvas.style.height = `${height / devicePixelRatio}px`;
}

async function startCore(engine: Engine): Promise<Core> {
  const core = await Core.load(await (window.earlyProgram ??= compileSiteFile("stridescope.wasm")), engine);
  fitCanvas(); // Once there is a context, a new size costs as much as a frame.
  const theme = core.ask("start");
  if (!theme) throw new Error(NO_WEBGL);
  showTheme(theme);
  adoptLinkSettings(core);
  return core;
}

/** The running viewer: it draws frames only while they are wanted, and is replaced if it ever traps. */
export class Session {
  readonly editor = new Editor(
    elements.editor,
    (source, replacesAll) => this.send("type", source, replacesAll),
    () => elements.canvas.focus(),
    (step) => this.send("play_step", step),
  );
  readonly engine = new Engine({
    send: (name, ...values) => this.send(name, ...values),
    onEnd: () => this.jobEnds.splice(0).forEach((resolve) => resolve()),
    onStall: (isStalled) => isStalled !== this.isStalled && this.showStall(isStalled),
  });
  /** Kept once the viewer can take calls, after each restart too. */
  started: Promise<void>;
  private core: Core | null = null;
  private request = 0;
  private hasPicture = false;
  private isStalled = false;
  private readonly jobEnds: (() => void)[] = [];

  constructor() {
    this.started = this.start((core) => core.call("resume"));
  }

  /** Gives undefined while the viewer is not running. */
  send<Name extends keyof Calls>(name: Name, ...values: Calls[Name]): number | undefined {
    if (this.hasPicture) this.wake();
    return this.use((core) => core.call(name, ...values));
  }

  /** For the calls that answer in JSON. */
  ask<Name extends keyof Calls>(name: Name, ...values: Calls[Name]): unknown {
    return this.use((core) => core.ask(name, ...values));
  }

  /** Kept once the code has run, and the engine has nothing more to do. */
  async untilRun(): Promise<void> {
    await this.started;
    while (this.use((core) => core.call("is_settled")) === 0) {
      await new Promise<void>((resolve) => this.jobEnds.push(resolve));
      await this.started;
    }
  }

  /** Kept once all that was sent is in the picture, in its language. The first picture waits for this call. */
  async settle(): Promise<void> {
    await this.loadLanguage();
    const impatience = setTimeout(() => this.draw(), PATIENCE_MILLISECONDS);
    await this.untilRun();
    clearTimeout(impatience);
    this.draw();
  }

  wake(): void {
    this.request ||= requestAnimationFrame(() => this.draw());
  }

  draw(): void {
    // Asked for now, the first picture's way to the screen is clear before the editor's turn comes.
    if (!this.hasPicture) requestAnimationFrame(() => null);
    cancelAnimationFrame(this.request);
    this.request = 0;
    const frame = this.use((core) => this.frameOf(core));
    if (!frame) return;
    this.show(frame);
    void this.showLanguage();
  }

  async showLanguage(): Promise<void> {
    if (await this.loadLanguage()) this.wake();
  }

  /** Draws until the keys and clicks sent so far have had their effect. */
  catchUp(): void {
    while (this.use((core) => core.call("has_input"))) this.draw();
  }

  /** The user may have begun to type while the browser asked for permission. */
  private pasteIntoEmpty(text: string): void {
    if (text.trim() !== "" && this.editor.source === "") this.send("paste", text);
  }

  private showStall(isStalled: boolean): void {
    this.isStalled = isStalled;
    this.send("set_notice", isStalled ? say(STALLED) : "");
  }

  /** A fresh viewer takes over the editor's text, and says why instead of running it. */
  private restart(): void {
    this.core = null;
    this.engine.abandonAll();
    this.started = this.start((core) => {
      if (this.editor.source === "") core.call("resume");
      else core.call("open", this.editor.source);
      core.call("hold", say(FAULT));
      elements.output.replaceChildren();
      this.show(this.frameOf(core)); // Unguarded: a fault here would only come back with every restart.
    });
    for (const resolve of this.jobEnds.splice(0)) resolve();
  }

  /** Gives whether a frame is due. After a fault it is, since the frame will meet the same fault and deal with it. */
  private async loadLanguage(): Promise<boolean> {
    return this.core !== null && loadLanguage(this.core, siteFile).catch(() => true);
  }

  private async start(prepare: (core: Core) => void): Promise<void> {
    try {
      const core = await startCore(this.engine);
      await loadLanguage(core, siteFile);
      prepare(core);
      this.core = core;
    } catch (error) {
      showNotice(error instanceof Error && error.message === NO_WEBGL ? NO_WEBGL : NOT_LOADED);
      throw error;
    }
  }

  private use<Result>(work: (core: Core) => Result): Result | undefined {
    try {
      return this.core ? work(this.core) : undefined;
    } catch (fault) {
      console.error(fault);
      this.restart();
      return undefined;
    }
  }

  private frameOf(core: Core): Frame {
    fitCanvas();
    const { width, height } = elements.canvas;
    return core.ask("frame", width, height, devicePixelRatio, performance.now() / 1000) as Frame;
  }

  private show(frame: Frame): void {
    if (!this.hasPicture) setTimeout(() => void this.editor.open());
    this.hasPicture = true;
    if (!elements.notice.hidden) showNotice("");
    showFrame(frame, this.editor);
    doErrands(
      frame,
      (wasCopied) => this.send("copied", wasCopied),
      (text) => this.pasteIntoEmpty(text),
    );
    if (frame.wantsFrame) this.wake();
    elements.canvas.dispatchEvent(new CustomEvent("stridescope:frame", { detail: frame, bubbles: true }));
  }
}
