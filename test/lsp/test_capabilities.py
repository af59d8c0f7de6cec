"""The server uses only what a client offers, and tells the user when the client fails."""

import os
import tempfile
from pathlib import Path
from unittest import mock

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.editor import FULL_CAPABILITIES
from support.kernels import kernel
from support.programs import MLIR_OPT, mlir_opt
from support.viewer import PanelPage

MISTYPED = SQUARE.replace("return %product : i32", "return %product : i64")


def without(part):
    return {name: value for name, value in FULL_CAPABILITIES.items() if name != part}


def with_formats(formats):
    completion = {"completionItem": {"documentationFormat": formats}}
    return {"textDocument": {"hover": {"contentFormat": formats}, "completion": completion}}


def write_script(test, name, body):
    script = Path(test.enterContext(tempfile.TemporaryDirectory()), name)
    script.write_text(f"#!/bin/sh\n{body}\n")
    script.chmod(0o755)
    return script


class Markup(ServerTest):
    def test_the_first_known_format_is_used_and_else_plain_text(self):
        for capabilities, kind in [
            ({}, "plaintext"),
            (with_formats(["plaintext"]), "plaintext"),
            (with_formats(["plaintext", "markdown"]), "plaintext"),
            (with_formats(["html", "markdown", "plaintext"]), "markdown"),
        ]:
            with self.subTest(capabilities):
                buffer = self.start_editor(capabilities=capabilities).open(
                    "// RUN: mlir-opt %s --canonicalize\n" + SQUARE
                )
                hover = buffer.ask("hover", position=buffer.position("canonicalize"))["contents"]
                items = buffer.completions("--canon‸icalize").values()
                item = next(item for item in items if item["label"].endswith("canonicalize"))
                for content in [hover, item["documentation"]]:
                    self.assertEqual(content["kind"], kind)
                    self.assertEqual("**Options**" in content["value"], kind == "markdown")
                    self.assertIn("max-iterations", content["value"])

    def test_plain_text_has_no_markup_and_keeps_the_users_text(self):
        odd = '"**a** `b` [c](d) \\22"'
        text = kernel("k") + f"func.func private @odd() attributes {{note = {odd}}}\n"
        buffer = self.start_editor(capabilities={}).open(text)
        hover = self.assert_hover(buffer, "%i =", "Range: [0, 56]")
        self.assertRegex(hover, r"^%i : index\n")
        self.assertRegex(hover, r"(?m)^- 56 is from scf.for on line \d+")
        self.assertNotRegex(hover, r"[`*\\]|file:")
        self.assert_hover(buffer, "@odd", odd)


class Actions(ServerTest):
    def quick_fixes(self, buffer):
        context = {"diagnostics": buffer.diagnostics(), "only": ["quickfix"]}
        return buffer.ask("codeAction", range=buffer.range("return"), context=context)

    def run_command(self, command):
        self.assertEqual(set(command), {"title", "command", "arguments"})
        self.assertIn(
            command["command"],
            self.editor.server_capabilities["executeCommandProvider"]["commands"],
        )
        self.editor.run_action({"command": command})

    def test_without_literals_each_is_a_command(self):
        self.start_editor(capabilities=without("textDocument"))
        self.assertIs(self.editor.server_capabilities["codeActionProvider"], True)
        buffer = self.editor.open(TWICE)
        self.run_command(self.assert_offered(buffer, "%second", "cse"))
        self.assert_same_ir(buffer.text, mlir_opt(TWICE, "--cse"))

        buffer = self.editor.open(MISTYPED)
        [fix] = self.quick_fixes(buffer)
        self.run_command(fix)
        self.assertIn("expected-error", buffer.text)

    def test_a_warning_that_mlir_opt_would_not_give_has_no_quick_fix(self):
        buffer = self.open("func.func @f() {\n  own.op\n  return\n}\n")
        self.assertEqual([warning["source"] for warning in buffer.diagnostics()], ["mlir-lens"])
        self.assertEqual(self.quick_fixes(buffer), [])

    def test_without_apply_edit_none_is_offered_that_needs_it(self):
        self.start_editor("--opt", MLIR_OPT, capabilities=without("workspace"))
        buffer = self.editor.open(TWICE)
        actions = buffer.ask("codeAction", range=buffer.range("%second"), context={})
        self.assertEqual({action["title"].split()[0] for action in actions}, {"Why"})
        [fix] = self.quick_fixes(self.editor.open(MISTYPED))
        self.assertIn("edit", fix)

    def test_without_apply_edit_a_command_says_why_it_does_nothing(self):
        buffer = self.start_editor(capabilities=without("workspace")).open(TWICE)
        self.assertEqual(buffer.apply_pipeline("cse"), {"applied": False})
        self.assertIn("takes no edits", self.client.take("window/showMessage")["message"])
        self.assertEqual(self.client.received["workspace/applyEdit"], [])
        self.assertIn("edit", buffer.apply_pipeline("cse", preview=True))


class Failures(ServerTest):
    def message(self):
        return self.client.take("window/showMessage")["message"]

    def test_a_refused_edit_is_told_with_the_editors_reason(self):
        buffer = self.open(TWICE)
        refusal = {"applied": False, "failureReason": "it is read-only"}
        self.client.handlers["workspace/applyEdit"] = lambda _: refusal
        self.assertEqual(buffer.apply_pipeline("cse"), {"applied": False})
        self.assertEqual(self.message(), "The editor has not made the edit: it is read-only")

    def test_the_address_is_told_if_the_editor_opens_no_browser(self):
        buffer = self.open(TWICE)
        buffer.open_viewer()
        self.assert_still_serves()
        self.assertEqual(self.client.received["window/showMessage"], [])
        for answer in [{"success": False}, None]:
            self.client.handlers["window/showDocument"] = lambda _, answer=answer: answer
            self.assertIn(buffer.open_viewer(), self.message())

    def test_the_address_is_told_if_the_desktop_opens_no_browser(self):
        folder = write_script(self, "xdg-open", "exit 3").parent
        with mock.patch.dict(os.environ, PATH=str(folder)):
            buffer = self.start_editor(capabilities=without("window")).open(TWICE)
        self.assertIn(f"has failed. The viewer is at {buffer.open_viewer()}", self.message())

    def test_a_line_that_the_editor_does_not_show_is_told(self):
        buffer = self.open(TWICE)
        self.client.handlers["window/showDocument"] = lambda _: {"success": False}
        PanelPage(self.client, buffer.uri).request("reveal", line=3)
        self.assertIn("line 3 of /unsaved/buffer0.mlir", self.message())


class LateHints(ServerTest):
    def hints_after_a_late_answer(self, capabilities):
        """Bounds wait for the tool's check, and the tool waits for a file."""
        wait = 'until [ "$1" = --help -o -e "$0.go" ]; do sleep 0.05; done'
        tool = write_script(self, "slow-opt", f'{wait}\nexec {MLIR_OPT} "$@"')
        buffer = self.start_editor(f"--opt={tool}", capabilities=capabilities).open(kernel("k"))
        everything = buffer.range(buffer.text)
        self.assertEqual(buffer.ask("inlayHint", range=everything), [])
        Path(f"{tool}.go").touch()
        return lambda: buffer.ask("inlayHint", range=everything)

    def test_the_client_is_asked_to_refresh_them_once(self):
        hints = self.hints_after_a_late_answer(FULL_CAPABILITIES)
        self.client.take("workspace/inlayHint/refresh")
        self.assertEqual(hints()[0]["label"], "[0, 56]")
        self.assert_still_serves()
        self.assertEqual(self.client.received["workspace/inlayHint/refresh"], [])

    def test_a_client_that_cannot_is_not_asked(self):
        hints = self.hints_after_a_late_answer(without("workspace"))
        while not hints():
            pass
        self.assert_still_serves()
        self.assertEqual(self.client.received["workspace/inlayHint/refresh"], [])
