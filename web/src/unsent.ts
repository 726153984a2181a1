// Code that the user entered while the program could not take it yet, and so could not save it as the draft.

const KEY = "stridescope.unsent.v1";

// Storage throws when it is full or turned off.
export function loadUnsent(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

export function saveUnsent(source: string | null): void {
  try {
    if (source === null) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, source);
  } catch {
    // The editor still holds it.
  }
}
