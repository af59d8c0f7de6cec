from lsp.server_test import ServerTest

BEFORE_USE = '  %b = arith.addi %a, %a {note = "日本😀"} : i8  %c = arith.muli %b, '
TEXT = f"func.func @wide(%a: i8) {{\n{BEFORE_USE}%a : i8\n  return\n}}\n"
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Encodings(ServerTest):
    def check(self, offered, chosen):
        editor = self.start_editor(capabilities={"general": {"positionEncodings": offered}})
        self.assertEqual(editor.server_capabilities["positionEncoding"], chosen)
        codec, unit_bytes = UNITS[chosen]
        column = len(BEFORE_USE.encode(codec)) // unit_bytes
        use = {
            "start": {"line": 1, "character": column},
            "end": {"line": 1, "character": column + 2},
        }

        document = {"uri": editor.open(TEXT).uri, "version": 2}
        params = {"textDocument": document, "position": use["start"]}
        self.assertEqual(self.client.request("textDocument/references", params)[-1]["range"], use)

        changes = [{"range": use, "text": "%z"}]
        self.client.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": changes}
        )
        published = self.client.take(
            "textDocument/publishDiagnostics", lambda params: params["version"] == 2
        )
        self.assertEqual([found["range"] for found in published["diagnostics"]], [use])

    def test_the_first_known_one_is_chosen(self):
        self.check(["utf-8", "utf-16"], "utf-8")
        self.check(["ebcdic", "utf-32", "utf-8"], "utf-32")

    def test_the_default(self):
        self.check([], "utf-16")
        self.check(None, "utf-16")
