"""What helps with MLIR's own kind of test: `expected-error` comments and RUN lines."""

import tempfile
from pathlib import Path

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.programs import mlir_opt
from support.viewer import PanelPage

MISTYPED = SQUARE.replace("return %product : i32", "return %product : i64")


class Expectations(ServerTest):
    def quick_fixes(self, buffer):
        context = {"diagnostics": buffer.diagnostics(), "only": ["quickfix"]}
        return buffer.ask("codeAction", range=buffer.range("return"), context=context)

    def test_the_quick_fix_makes_an_error_expected(self):
        buffer = self.open(MISTYPED)
        [fix] = self.quick_fixes(buffer)
        self.assertEqual(fix["title"], "Add expected-* diagnostic checks")
        self.editor.apply(fix["edit"])
        mlir_opt(buffer.text, "--verify-diagnostics")
        [expected] = buffer.diagnostics()
        self.assertEqual(expected["severity"], 3)
        self.assertIn("as expected", expected["message"])
        self.assertEqual(self.quick_fixes(buffer), [])

        buffer.replace("{{use of", "{{abuse of")
        self.assertEqual(len(buffer.errors()), 1)

    def test_asking_for_quick_fixes_offers_no_pass(self):
        self.assertEqual(self.quick_fixes(self.open(TWICE)), [])


class RunLines(ServerTest):
    def trace_of_lens(self, buffer, lens):
        self.editor.run_action(lens)
        return PanelPage(self.client, buffer.uri).state_where(lambda state: not state["busy"])

    def test_each_with_passes_has_a_lens(self):
        buffer = self.open(
            "// RUN: mlir-opt %s --cse\n"
            "// RUN: mlir-opt %s | FileCheck %s\n"
            "// RUN: mlir-opt %s \\\n"
            "// RUN:   --canonicalize\n" + TWICE
        )
        first, second = [
            lens for lens in buffer.ask("codeLens") if lens["command"]["title"] == "Show lowering"
        ]
        self.assertEqual(first["range"], buffer.range("// RUN: mlir-opt %s --cse"))
        self.assertEqual(second["range"]["start"]["line"], 2)
        state = self.trace_of_lens(buffer, second)
        self.assertEqual(state["pipelineSource"], "RUN line")
        self.assertEqual([step["pass"] for step in state["trace"]["steps"][1:]], ["canonicalize"])

    def test_a_lens_does_not_let_its_pipeline_write(self):
        with tempfile.TemporaryDirectory() as folder:
            target = Path(folder, "snapshot")
            run_line = f"// RUN: mlir-opt %s --snapshot-op-locations=filename={target}\n"
            buffer = self.open(run_line + TWICE)
            state = self.trace_of_lens(buffer, buffer.ask("codeLens")[0])
            self.assertIn("tried to write", str(state))
            self.assertFalse(target.exists())
