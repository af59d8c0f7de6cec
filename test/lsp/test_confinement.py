"""In an editor, passes run that nobody has asked for: those of a RUN line, and those tried for
code actions. They must change nothing."""

import contextlib
import tempfile
from pathlib import Path

from lsp.server_test import TWICE, ServerTest
from support.programs import MLIR_LENS_FAULTY, MLIR_LENS_OPT_FAULTY, TALLY
from support.viewer import PanelPage


class Confinement(ServerTest):
    program = MLIR_LENS_FAULTY

    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(contextlib.chdir(folder))
        self.written = Path(folder, "written.txt")

    def assert_trials_write_nothing(self, *flags):
        buffer = self.start_editor(*flags).open(TWICE)
        # Both passes change the function, and the one that writes is tried first.
        self.assert_offered(buffer, "%both", "mark-harmlessly")
        self.assertNotIn("Apply pass: mark-and-write", buffer.code_actions("%both"))
        self.assertFalse(self.written.exists())
        self.assertEqual(buffer.apply_pipeline("mark-and-write"), {"applied": True})
        self.assertTrue(self.written.exists())

    def test_passes_that_are_tried_in_a_worker(self):
        # With a plugin, all passes that are not stock are tried.
        self.assert_trials_write_nothing(f"--load-pass-plugin={TALLY / 'libTallyPlugin.so'}")

    def test_passes_that_are_tried_in_a_tool(self):
        self.assert_trials_write_nothing(f"--opt={MLIR_LENS_OPT_FAULTY}")

    def test_a_worker_has_the_rights_of_its_job_alone(self):
        for name in ["test-write", "test-write-in-pool"]:
            with self.subTest(name):
                buffer = self.open(f"// RUN: mlir-opt --cse\n{TWICE}")
                page = PanelPage(self.client, buffer.uri)
                page.finished_trace()
                trace = page.trace_pipeline(name)
                self.assertEqual(trace["steps"][1]["output"], "writing has worked\n")
                self.written.unlink()

                other = self.editor.open(f"// RUN: mlir-opt --{name}\n{TWICE}")
                [_, step] = PanelPage(self.client, other.uri).finished_trace()["steps"]
                self.assertEqual(step["status"], "failed")
                self.assertIn("tried to write", step["problems"][0]["message"])
                self.assertFalse(self.written.exists())

    def test_passes_are_offered_after_the_users_own_pass_that_writes(self):
        buffer = self.open(TWICE)
        page = PanelPage(self.client, buffer.uri)
        trace = page.trace_pipeline("snapshot-op-locations{filename=written.txt}")
        while not (found := page.request("offers", trace=trace["id"], step=1))["isComplete"]:
            pass
        self.assertIn("cse", [offer["passes"] for offer in found["offers"]])
