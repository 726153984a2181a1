"""Serves the built page to this machine only, and opens it in the browser."""

import argparse
import contextlib
import errno
import functools
import os
import sys
import threading
import webbrowser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HOST = "127.0.0.1"
# Systems differ in their tables, and browsers refuse modules and WebAssembly of the wrong type.
MEDIA_TYPES = {".wasm": "application/wasm", ".js": "text/javascript", ".mjs": "text/javascript"}


class Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: "str | os.PathLike[str]") -> str:
        return MEDIA_TYPES.get(Path(path).suffix) or super().guess_type(path)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A reload shows the latest build.
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Keeps the address, not a list of requests, as the last thing in the terminal."""


def listen(site: Path, port: int) -> ThreadingHTTPServer:
    """Listens on `port`, or on any free one if that cannot be had."""
    handler = functools.partial(Handler, directory=str(site))
    try:
        return ThreadingHTTPServer((HOST, port), handler)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        print(f"Port {port} is not available, so another is used.", file=sys.stderr)
        return ThreadingHTTPServer((HOST, 0), handler)


def has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform == "darwin" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--port", type=int, default=8000, help="the port to try first; 0 takes any")
    parser.add_argument("--no-browser", action="store_true")
    arguments = parser.parse_args()
    if not (arguments.site / "index.html").is_file():
        parser.error(f"{arguments.site} holds no index.html")
    if not 0 <= arguments.port <= 65535:
        parser.error("a port is a number from 0 to 65535")

    with listen(arguments.site, arguments.port) as server, contextlib.suppress(KeyboardInterrupt):
        address = f"http://{HOST}:{server.server_port}/"
        print(f"Serving at {address}\nPress Ctrl+C to stop.", flush=True)
        if has_desktop() and not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


if __name__ == "__main__":
    main()
