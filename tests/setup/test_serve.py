"""The server behind `./dev web`."""

import http.client
import re
import socket
import subprocess
import sys

from sandbox import ROOT, Sandbox

SERVE = [sys.executable, ROOT / "cmake/dev/serve.py"]


class Serve(Sandbox):
    def start(self, port):
        site = self.write("site/index.html", "page").parent
        command = [*SERVE, site, "--no-browser", f"--port={port}"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        return int(re.fullmatch(r"Serving at http://127\.0\.0\.1:(\d+)/\n", server.stdout.readline())[1])

    def get(self, port, path):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        self.addCleanup(connection.close)
        connection.request("GET", path)
        return connection.getresponse()

    def test_webassembly_has_its_media_type(self):
        self.write("site/core.wasm")
        self.assertEqual(self.get(self.start(0), "/core.wasm").getheader("Content-Type"), "application/wasm")

    def test_a_busy_port_gives_way_to_a_free_one(self):
        with socket.create_server(("127.0.0.1", 0)) as busy:
            port = self.start(busy.getsockname()[1])
            self.assertNotEqual(port, busy.getsockname()[1])
        self.assertEqual(self.get(port, "/").read(), b"page")

    def test_a_folder_that_is_no_site_is_refused(self):
        self.assertIn("holds no index.html", self.call(*SERVE, self.folder, status=2).stderr)
