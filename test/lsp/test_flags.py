"""The flags of mlir-lsp-server, which editors and lit tests already pass."""

import json
import subprocess
import unittest

from support.lsp_client import TIMEOUT_SECONDS, encode
from support.programs import MLIR_LENS

MESSAGES = [
    {"id": 0, "method": "initialize", "params": {"capabilities": {}}},
    {"id": "last", "method": "shutdown"},
    {"method": "exit"},
]
STANDARD = b"".join(map(encode, MESSAGES))
DELIMITED = "// -----\n".join(
    f"// A comment.\n{json.dumps({'jsonrpc': '2.0', **message}, indent=2)}\n"
    for message in MESSAGES
).encode()

COMPACT_REPLY = b'{"id":"last","jsonrpc":"2.0","result":null}'
PRETTY_REPLY = b'{\n  "id": "last",\n  "jsonrpc": "2.0",\n  "result": null\n}'


class Flags(unittest.TestCase):
    def converse(self, messages, *flags, status=0):
        run = subprocess.run(
            [MLIR_LENS, *flags], input=messages, capture_output=True, timeout=TIMEOUT_SECONDS
        )
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def test_standard_input_style(self):
        self.assertIn(COMPACT_REPLY, self.converse(STANDARD).stdout)
        self.assertIn(COMPACT_REPLY, self.converse(STANDARD, "--input-style=standard").stdout)

    def test_delimited_input_style(self):
        self.assertIn(COMPACT_REPLY, self.converse(DELIMITED, "--input-style=delimited").stdout)

    def test_pretty(self):
        self.assertIn(PRETTY_REPLY, self.converse(STANDARD, "--pretty").stdout)

    def test_lit_test_is_delimited_pretty_and_verbose(self):
        for spelling in ["--lit-test", "-lit-test"]:
            with self.subTest(spelling):
                run = self.converse(DELIMITED, spelling)
                self.assertIn(PRETTY_REPLY, run.stdout)
                self.assertIn(b'"method"', run.stderr)

    def test_log_levels(self):
        self.assertEqual(self.converse(STANDARD, "--log=error").stderr, b"")
        info = self.converse(STANDARD, "--log=info").stderr
        self.assertIn(b"shutdown", info)
        self.assertNotIn(b'"method"', info)
        self.assertIn(b'"method"', self.converse(STANDARD, "--log=verbose").stderr)

    def test_wrong_usage(self):
        for flag, named in [("--log=loud", b"loud"), ("--sparkle", b"sparkle")]:
            with self.subTest(flag):
                run = self.converse(b"", flag, status=2)
                self.assertIn(named, run.stderr)
                self.assertEqual(run.stdout, b"")
