from lsp.server_test import SQUARE, ServerTest

MODULE = f"module {{\n{SQUARE}}}\n"


class Structure(ServerTest):
    def test_nested_symbols(self):
        support = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
        buffer = self.start_editor(capabilities=support).open(MODULE)
        [module] = buffer.ask("documentSymbol")
        self.assertEqual((module["name"], module["kind"]), ("<builtin.module>", 3))
        [function] = module["children"]
        self.assertEqual((function["name"], function["kind"]), ("square", 12))
        self.assertEqual(function["range"], buffer.range(SQUARE.strip()))
        self.assertEqual(function["selectionRange"], buffer.range("func.func"))

    def test_flat_symbols(self):
        buffer = self.open(MODULE)
        _, function = buffer.ask("documentSymbol")
        self.assertEqual(function["containerName"], "<builtin.module>")
        self.assertEqual(function["location"]["range"], buffer.range(SQUARE.strip()))

    def test_folding(self):
        self.assertEqual(
            self.open("// a\n// b\n" + SQUARE).ask("foldingRange"),
            [{"startLine": 0, "endLine": 1, "kind": "comment"}, {"startLine": 2, "endLine": 4}],
        )

    def test_selection(self):
        buffer = self.open(SQUARE)
        [selection] = buffer.ask("selectionRange", positions=[buffer.position("return %‸pro")])
        self.assertEqual(buffer.text_in(selection["range"]), "%product")
        self.assertEqual(buffer.text_in(selection["parent"]["range"]), "return %product : i32")

    def test_highlights(self):
        buffer = self.open(SQUARE)
        self.assertEqual(
            buffer.ask("documentHighlight", position=buffer.position("%product")),
            [
                {"range": buffer.range("%product"), "kind": 3},
                {"range": buffer.range("return «%product»"), "kind": 2},
            ],
        )

    def test_semantic_tokens(self):
        buffer = self.open('a.b "😀", 1\r\n  %x = c.d')
        legend = self.editor.server_capabilities["semanticTokensProvider"]["legend"]
        kind = legend["tokenTypes"].index
        first = [0, 0, 3, kind("function"), 0, 0, 4, 4, kind("string"), 0]
        first += [0, 6, 1, kind("number"), 0]
        second = [1, 2, 2, kind("variable"), 1, 0, 5, 3, kind("function"), 0]
        self.assertEqual(buffer.ask("semanticTokens/full")["data"], first + second)
        part = buffer.ask("semanticTokens/range", range=buffer.range("%x = c.d"))
        self.assertEqual(part["data"], second)
