"""Any web page and any local user can reach the viewer's port."""

import contextlib
import json
import os
import re
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.lsp_client import TIMEOUT_SECONDS
from support.programs import MLIR_LENS
from support.viewer import Site

REFUSALS = range(400, 500)


class HttpGuards(ServerTest):
    def setUp(self):
        self.address = self.open(TWICE).open_viewer()
        self.site = Site(self.address)
        self.root = f"/{self.site.secret}/"

    def set_pipeline(self, root, document, **headers):
        body = json.dumps({"document": document, "pipeline": "cse"}).encode()
        return self.site.fetch(f"{root}api/setPipeline", body, **headers)

    def listen(self, root, document, **headers):
        return self.site.fetch(f"{root}events?document={quote(document, safe='')}", **headers)

    def statuses(self, root, **headers):
        """Of the page, a request and the event stream."""
        return [
            self.site.fetch(root, **headers).status,
            self.set_pipeline(root, self.site.document, **headers).status,
            self.listen(root, self.site.document, **headers).status,
        ]

    def assert_refused(self, statuses):
        self.assertTrue(all(status in REFUSALS for status in statuses), statuses)

    def secret_file(self):
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "private.mlir")
        file.write_text(SQUARE)
        return file

    def connect(self):
        address = ("127.0.0.1", self.site.port)
        return self.enterContext(socket.create_connection(address, TIMEOUT_SECONDS))

    def statuses_for(self, request):
        """Of all the responses that come before the server hangs up."""
        connection = self.connect()
        received = b""
        with contextlib.suppress(ConnectionError):
            connection.sendall(request)
        with contextlib.suppress(ConnectionError):
            while more := connection.recv(1 << 16):
                received += more
        return [int(status) for status in re.findall(rb"HTTP/1.1 (\d+)", received)]

    def shown_link(self):
        shown = self.client.take("window/showDocument")
        self.assertTrue(shown["external"])
        return shown["uri"]

    def test_the_page_itself_is_let_in(self):
        self.assertEqual(self.statuses(self.root), [200] * 3)
        origin = f"http://127.0.0.1:{self.site.port}"
        self.assertEqual(self.statuses(self.root, Origin=origin), [200] * 3)

    def test_listens_on_loopback_only(self):
        port = f"{self.site.port:04X}"
        tables = "".join(table.read_text() for table in Path("/proc/net").glob("tcp*"))
        listening = re.findall(rf"(\w+):{port} \w+:0000 0A", tables)
        self.assertEqual(listening, ["0100007F"])

    def test_each_run_has_its_own_long_secret(self):
        other = Site(self.open(TWICE).open_viewer())
        self.assertNotEqual(other.secret, self.site.secret)
        self.assertGreaterEqual(len(self.site.secret), 22)

    def test_a_wrong_secret(self):
        secret = self.site.secret
        for root in ["/", f"/{'0' * len(secret)}/", f"/{secret[:-1]}/", f"/{secret}0/"]:
            with self.subTest(root):
                self.assert_refused(self.statuses(root))
                response = self.site.fetch(root)
                self.assertNotIn(secret, f"{response.headers}{response.body}".replace(root, ""))

    def test_a_wrong_host(self):
        port = self.site.port
        for host in [f"other.example:{port}", f"127.0.0.1.other.example:{port}", ""]:
            with self.subTest(host):
                self.assert_refused(self.statuses(self.root, Host=host))

    def test_a_wrong_origin(self):
        port = self.site.port
        for origin in [
            "http://other.example",
            f"http://127.0.0.1:{port}.other.example",
            f"http://127.0.0.1:{port + 1}",
            "null",
        ]:
            with self.subTest(origin):
                self.assert_refused(self.statuses(self.root, Origin=origin))

    def test_the_page_needs_only_its_own_assets(self):
        page = self.site.fetch(self.root)
        self.assertIn("default-src", page.headers["Content-Security-Policy"])
        links = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', page.body.decode())
        self.assertTrue(links)
        for link in links:
            with self.subTest(link):
                asset = self.site.fetch(self.root + link.removeprefix("./"))
                self.assertEqual(asset.status, 200)

    def test_no_other_file_is_served(self):
        file = str(self.secret_file())
        climb = "../" * 12 + file[1:]
        for path in [file, climb, quote(climb, safe="").replace(".", "%2e"), "README.md"]:
            with self.subTest(path):
                self.assertIn(self.site.fetch(self.root + path).status, REFUSALS)

    def test_a_document_that_is_not_open(self):
        file = self.secret_file()
        for document in [file.as_uri(), str(file), ""]:
            with self.subTest(document):
                self.assertIn(self.set_pipeline(self.root, document).status, REFUSALS)
                self.assertIn(self.listen(self.root, document).status, REFUSALS)

    def test_a_malformed_request(self):
        for body in [b"{", b"[]", b'"\xff"', b"[" * 100_000 + b"]" * 100_000]:
            with self.subTest(body[:8]):
                response = self.site.fetch(f"{self.root}api/diff", body)
                self.assertIn(response.status, REFUSALS)
                self.assertTrue(json.loads(response.body)["error"])
        self.assertEqual(self.statuses(self.root), [200] * 3)

    def test_a_request_line_without_an_end(self):
        connection = self.connect()
        with self.assertRaises(ConnectionError):
            for _ in range(32):
                connection.sendall(b"G" * (1 << 20))

    def test_idle_connections_make_room(self):
        idle = [self.connect() for _ in range(200)]
        # It would be dropped for its silence only later.
        self.assertEqual(idle[0].recv(1), b"")
        self.assertEqual(self.statuses(self.root), [200] * 3)
        idle[-1].sendall(f"GET {self.root} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        self.assertEqual(idle[-1].recv(12), b"HTTP/1.1 200")

    def test_the_body_of_a_refused_request_is_no_request(self):
        inner = f"GET {self.root} HTTP/1.1\r\nHost: localhost\r\n\r\n"
        outer = f"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(inner)}\r\n\r\n"
        self.assertEqual(self.statuses_for((outer + inner).encode()), [403])

    def test_the_size_of_a_body_is_limited_however_it_comes(self):
        head = (
            f"POST {self.root}api/setPipeline HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
        )
        for padding, status in [(1 << 20, 200), (5 << 20, 413)]:
            body = json.dumps({"document": self.site.document, "pipeline": "cse"}) + " " * padding
            whole = f"Content-Length: {len(body)}\r\n\r\n{body}"
            chunked = f"Transfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n{body}\r\n0\r\n\r\n"
            for rest in [whole, chunked]:
                with self.subTest(rest[:30]):
                    self.assertEqual(self.statuses_for((head + rest).encode()), [status])

    def test_the_editor_gets_a_link_that_works_once(self):
        link = self.shown_link()
        self.assertNotIn(self.site.secret, link)
        first = self.site.fetch(urlsplit(link).path)
        self.assertEqual(urljoin(link, first.headers["Location"]), self.address)
        again = self.site.fetch(urlsplit(link).path)
        self.assertEqual(again.status, 403)
        self.assertNotIn(self.site.secret, f"{again.headers}{again.body}")

    @unittest.skipUnless(os.geteuid() == 0, "only root can be another user")
    def test_another_user_cannot_use_the_link_or_use_it_up(self):
        path = urlsplit(self.shown_link()).path
        os.seteuid(65534)
        try:
            connection = self.site.connect()
            self.addCleanup(connection.close)
            connection.sock = socket.socket()
        finally:
            os.seteuid(0)
        connection.sock.connect(("127.0.0.1", self.site.port))
        connection.request("GET", path)
        self.assertEqual(connection.getresponse().status, 403)
        self.assertEqual(self.site.fetch(path).status, 303)

    def test_the_browser_that_is_started_does_not_get_the_secret(self):
        folder = self.secret_file().parent
        os.mkfifo(folder / "arguments")
        (folder / "xdg-open").write_text(f'#!/bin/sh\necho "$@" > "{folder}/arguments"\n')
        (folder / "xdg-open").chmod(0o755)
        command = [MLIR_LENS, "view", folder / "private.mlir"]
        environment = {**os.environ, "PATH": str(folder)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as view:
            try:
                address = view.stdout.readline().strip()
                link = (folder / "arguments").read_text().strip()
                self.assertNotIn(Site(address).secret, link)
                response = Site(address).fetch(urlsplit(link).path)
                self.assertEqual(urljoin(link, response.headers["Location"]), address)
            finally:
                view.kill()
