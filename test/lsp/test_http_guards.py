"""Any web page and any local user can reach the viewer's port."""

import json
import re
import tempfile
from pathlib import Path
from urllib.parse import quote

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.viewer import Site

REFUSALS = range(400, 500)


class HttpGuards(ServerTest):
    def setUp(self):
        self.site = Site(self.open(TWICE).open_viewer())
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
