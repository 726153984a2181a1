function find<Kind extends HTMLElement>(selector: string, kind: new () => Kind): Kind {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page has no ${selector}.`);
  return found;
}

export const elements = {
  canvas: find("canvas", HTMLCanvasElement),
  overlay: find("#overlay", HTMLElement),
  editor: find("#editor", HTMLElement),
  output: find("#output", HTMLElement),
  shape: find("#shape", HTMLInputElement),
  caption: find("#caption", HTMLElement),
  explanation: find("#explanation", HTMLElement),
  notice: find("#notice", HTMLElement),
  file: find("#file", HTMLInputElement),
};
