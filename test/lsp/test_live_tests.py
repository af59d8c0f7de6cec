"""A lit test runs as it is typed: verdicts, marks, FileCheck's variables, and writing checks."""

import random
import re
import subprocess
import tempfile
from pathlib import Path

from lsp.server_test import ATTEMPTS, SQUARE, TWICE, ServerTest
from support.editor import FULL_CAPABILITIES
from support.programs import FILE_CHECK, MLIR_LENS_OPT_FAULTY, MLIR_OPT, mlir_opt

RUN = "// RUN: mlir-opt %s --split-input-file --verify-diagnostics --cse | FileCheck %s\n"
CHECKS = """\
// CHECK-LABEL: func @twice
// CHECK: %[[SUM:.*]] = arith.addi
// CHECK-NEXT: arith.muli %[[SUM]], %[[SUM]]
"""
TEST = RUN + CHECKS + TWICE + "// -----\n// CHECK-LABEL: func @square\n" + SQUARE
SWAP = """\
func.func @swap(%n: index, %a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.yield %y, %x : tensor<4xf32>, tensor<4xf32>
  }
  return %r#0 : tensor<4xf32>
}
"""
AFFINE = """\
func.func @shift(%index: index) -> index {
  %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%index)
  %table = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xindex>
  %entry = tensor.extract %table[%next, %index] : tensor<2x2xindex>
  return %entry : index
}
"""


class LiveTest(ServerTest):
    flags = ()

    def open(self, text):
        return self.start_editor(*self.flags).open(text)

    def verdicts(self, buffer):
        for _ in range(ATTEMPTS):
            titles = [lens["command"]["title"] for lens in buffer.ask("codeLens")]
            if "Test is running…" not in titles:
                return [title for title in titles if title != "Show lowering"]
        self.fail("the test does not end")

    def marks(self, buffer):
        """By line, once the test has failed."""
        known = buffer.diagnostics()
        found = self.client.take(
            "textDocument/publishDiagnostics",
            lambda sent: sent["version"] == buffer.version and sent["diagnostics"] != known,
        )["diagnostics"]
        return {mark["range"]["start"]["line"]: mark for mark in found if mark not in known}


class Verdicts(LiveTest):
    def test_a_check_that_fails_is_marked_until_it_is_mended(self):
        buffer = self.open(TEST)
        self.assertEqual(self.verdicts(buffer), ["Test passes"])
        buffer.replace("NEXT: arith.muli", "NEXT: arith.mulf")
        self.assert_clean(buffer)
        [mark] = self.marks(buffer).values()
        self.assertEqual(mark["source"], "FileCheck")
        self.assertEqual(buffer.text_in(mark["range"]), "CHECK-NEXT: arith.mulf %[[SUM]], %[[SUM]]")
        self.assertIn("%1 = arith.muli %0, %0 : i64", mark["message"])
        self.assertIn("SUM = 0", mark["message"])
        self.assertEqual(self.verdicts(buffer), ["Test fails: the check on line 4"])
        buffer.replace("mulf", "muli")
        self.assertEqual(self.verdicts(buffer), ["Test passes"])
        self.assert_clean(buffer)

    def test_a_variable_without_a_definition_is_marked_behind_another_failure(self):
        buffer = self.open(
            TEST.replace("arith.addi\n", "memref.copy\n").replace("%[[SUM]],", "[[X]]")
        )
        marks = self.marks(buffer)
        self.assertEqual(list(marks), [2, 3])
        self.assertEqual(marks[3]["message"], "undefined variable: X")

    def test_expectations_are_held_to_what_the_passes_say(self):
        run = "// RUN: mlir-opt %s --split-input-file --verify-diagnostics --one-shot-bufferize\n"
        never = SQUARE.replace("  return", "  // expected-error @+1 {{never}}\n  return")
        buffer = self.open(run + never + "// -----\n" + SWAP)
        marks = self.marks(buffer)
        self.assertEqual(list(marks), [buffer.line("{{never}}"), buffer.line("scf.yield")])
        self.assertIn("was not produced", marks[buffer.line("{{never}}")]["message"])

        # Only the first chunk runs again, and the mark in the second moves with its line.
        buffer.replace("  // expected-error @+1 {{never}}\n", "")
        self.assertEqual(list(self.marks(buffer)), [buffer.line("scf.yield")])
        buffer.replace("    scf.yield", "    // expected-error @+1 {{Yield}}\n    scf.yield")
        self.assertEqual(self.verdicts(buffer), ["Test passes"])

    def test_hover_shows_what_a_check_matches(self):
        hover = self.assert_hover(self.open(TEST), "CHECK: %[[", "%0 = arith.addi %arg0, %arg0")
        self.assertIn("SUM = 0", hover)

    def test_a_line_may_start_no_program_and_write_no_file(self):
        with tempfile.TemporaryDirectory() as folder:
            commands = [
                f"touch {folder}/a",
                f"mlir-opt %s --snapshot-op-locations=filename={folder}/b",
                f"mlir-opt %s --load-pass-plugin={folder}/c.so",
                f"mlir-opt %s -o {folder}/d > {folder}/e",
            ]
            buffer = self.open("".join(f"// RUN: {command}\n" for command in commands) + SQUARE)
            touches, snapshots, loads, redirects = self.verdicts(buffer)
            self.assertIn("Cannot be run here: it starts touch", touches)
            self.assertIn("tried to write", snapshots)
            self.assertIn("may not load a plugin", loads)
            self.assertEqual(redirects, "Test passes")
            self.assertEqual(list(Path(folder).iterdir()), [])

    def test_a_flag_that_is_no_pass_is_refused_beside_a_broken_pipeline_too(self):
        for rest in ["", " --pass-pipeline='a('"]:
            buffer = self.open(f"// RUN: mlir-opt %s --no-such-flag{rest}\n" + SQUARE)
            self.assertRegex(self.verdicts(buffer)[0], "^Cannot be run here: .*no-such-flag")

    def test_a_change_in_a_file_that_the_line_names_is_seen(self):
        dialect = "irdl.dialect @d { irdl.operation @op { %0 = irdl.is i8 irdl.results(r: %0) } }"
        with tempfile.TemporaryDirectory(prefix="with space") as folder:
            Path(folder, "d.irdl").write_text(dialect)
            text = '// RUN: mlir-opt %s --split-input-file --irdl-file=%S/d.irdl\n"d.op"() : () -> i8\n'
            buffer = self.start_editor(*self.flags).open(
                text + "// -----\n" + SQUARE, Path(folder, "a.mlir").as_uri()
            )
            self.assertEqual(self.verdicts(buffer), ["Test passes"])
            Path(folder, "d.irdl").write_text(dialect.replace("i8", "i16"))
            buffer.replace("@square", "@other")
            self.assertIn("expected 'i16'", self.verdicts(buffer)[0])

    def test_a_flag_turns_it_off(self):
        buffer = self.start_editor("--no-live-tests", *self.flags).open(TEST)
        self.assertEqual(self.verdicts(buffer), [])


class VerdictsThroughATool(Verdicts):
    flags = (f"--opt={MLIR_OPT}",)


class Work(LiveTest):
    def test_only_the_chunks_that_have_changed_are_run(self):
        with tempfile.TemporaryDirectory() as folder:
            # A confined script can leave no trace but in its output.
            tool = Path(folder, "counting-opt")
            tool.write_text(
                '#!/bin/sh\ncase "$*" in *--split-input-file*) ;; *) exec '
                + MLIR_OPT
                + ' "$@";; esac\n'
                'text=$(cat); count=$(echo "$text" | grep -c "^func.func")\n'
                f'echo "$text" | {MLIR_OPT} "$@" | sed "s/return.*/& batch of $count/"\n'
            )
            tool.chmod(0o755)
            text = TEST.replace("@square\n", "@square\n// CHECK: batch of 2\n")
            text = text.replace(CHECKS, CHECKS + "// CHECK: batch of 1\n")
            buffer = self.start_editor(f"--opt={tool}").open(text)
            self.assertEqual(self.verdicts(buffer), ["Test fails: the check on line 5"])
            buffer.replace_each([("%both =", "%all ="), ("%both :", "%all :")])
            self.assertEqual(self.verdicts(buffer), ["Test passes"])

    def test_after_any_edits_the_same_checks_fail_as_in_the_real_tools(self):
        chunk = """\
// CHECK: #[[$MAP:.*]] = affine_map<(d0) -> (d0 + N)>
// CHECK-LABEL: func @fN(
// CHECK-SAME: %[[X:.*]]: index
// CHECK-NOT: arith.constant
// CHECK-NEXT: %[[Y:.*]] = affine.apply #[[$MAP]](%[[X]])
// CHECK-DAG: return %[[Y]]
func.func @fN(%x: index) -> index {
  %y = affine.apply affine_map<(d0) -> (d0 + N)>(%x)
  return %y : index
}
"""
        text = RUN + "// -----\n".join(re.sub(r"N(?=[()])", str(n), chunk) for n in range(1, 5))
        swaps = [("+ 2", "+ 3"), ("@f2", "@f3"), ("return %y", "return %x"), ("[[Y]]", "[[X]]")]
        swaps += [("$MAP:.*", "$MAP:m"), ("-SAME", "-NEXT"), ("-NOT: arith.constant", "-NOT: {")]
        swaps += [("// CHECK-LABEL", "// NONE"), ("func.func", "\nfunc.func")]
        dice = random.Random(1)
        buffer = self.open(text)
        for _ in range(60):
            edited = text
            for old, new in dice.sample(swaps, 2):
                place = dice.choice(
                    [found.start() for found in re.finditer(re.escape(old), edited)]
                )
                edited = edited[:place] + new + edited[place + len(old) :]
            buffer.set_text(edited)
            with tempfile.NamedTemporaryFile("w") as file:
                Path(file.name).write_text(edited)
                output = mlir_opt(edited, "--split-input-file", "--cse")
                real = subprocess.run(
                    [FILE_CHECK, file.name], input=output, capture_output=True, text=True
                )
            failed = {
                int(line) - 1 for line in re.findall(rf"{file.name}:(\d+):\d+: error", real.stderr)
            }
            with self.subTest(edited):
                self.assertEqual(self.verdicts(buffer) == ["Test passes"], not failed)
                self.assertEqual(set(self.marks(buffer)) if failed else set(), failed)

    def test_a_test_that_hangs_delays_no_diagnostic_and_its_lens_is_refreshed(self):
        workspace = FULL_CAPABILITIES["workspace"] | {"codeLens": {"refreshSupport": True}}
        editor = self.start_editor(
            f"--opt={MLIR_LENS_OPT_FAULTY}",
            capabilities=FULL_CAPABILITIES | {"workspace": workspace},
        )
        refreshes = []
        self.client.handlers["workspace/codeLens/refresh"] = refreshes.append
        buffer = editor.open("// RUN: mlir-opt %s --test-hang\n" + SQUARE)
        self.assertEqual(buffer.ask("codeLens")[-1]["command"]["title"], "Test is running…")
        buffer.replace("return %product", "return %missing")
        self.assertEqual(len(buffer.errors()), 1)
        self.assertIn("Test fails: line 4", self.verdicts(buffer)[0])
        buffer.hover("arith.muli")
        self.assertTrue(refreshes)


class Variables(LiveTest):
    def test_a_use_leads_to_the_last_definition_before_it(self):
        buffer = self.open(TEST + "// CHECK: %[[SUM:.*]] = x [[SUM]]\n")
        definition = buffer.range("«SUM»:.*]] = arith")
        self.assertEqual(buffer.definition("muli %[[S‸UM"), [definition])
        self.assertEqual(len(buffer.references("[[S‸UM:")), 3)
        self.assertEqual(buffer.definition("x [[S‸UM"), [buffer.range("«SUM»:.*]] = x")])

    def test_rename_keeps_what_each_use_means(self):
        buffer = self.open(TEST.replace("// CHECK-NEXT", "// CHECK-SAME: [[T:.*]]\n// CHECK-NEXT"))
        position = buffer.position("[[S‸UM:")
        refusal = self.refusal(buffer.ask, "rename", position=position, newName="T")
        self.assertIn("another definition", str(refusal))
        expected = buffer.text.replace("SUM", "TOTAL")
        self.editor.apply(buffer.ask("rename", position=position, newName="TOTAL"))
        self.assertEqual(buffer.text, expected)


class Writing(LiveTest):
    def write(self, buffer, quote, title):
        self.editor.run_action(buffer.code_actions(quote)[title])

    def real_file_check_passes(self, text, output, *flags):
        with tempfile.NamedTemporaryFile("w", newline="") as file:
            file.write(text)
            file.flush()
            command = [FILE_CHECK, file.name, "--enable-var-scope", *flags]
            run = subprocess.run(command, input=output, capture_output=True, encoding="utf-8")
            return run.returncode == 0

    def test_captures_are_named_after_the_values_in_the_file(self):
        buffer = self.open(RUN + TWICE)
        self.write(buffer, "%both", "Write the CHECK lines of @twice")
        self.assertEqual(
            buffer.text,
            RUN + "// CHECK-LABEL: func.func @twice(\n"
            "// CHECK-SAME:      %[[N:[^:]*]]: i64) -> i64 {\n"
            "// CHECK-NEXT:    %[[FIRST:.*]] = arith.addi %[[N]], %[[N]] : i64\n"
            "// CHECK-NEXT:    %[[BOTH:.*]] = arith.muli %[[FIRST]], %[[FIRST]] : i64\n"
            "// CHECK-NEXT:    return %[[BOTH]] : i64\n"
            "// CHECK-NEXT:  }\n" + TWICE,
        )

    def test_an_update_replaces_only_the_checks_of_the_function_and_its_prefix(self):
        run = "// RUN: mlir-opt %s --convert-to-llvm | FileCheck %s --check-prefix=LLVM\n"
        own = "// Twice.\n// LLVM-LABEL: @twice\n// LLVM: stale\n// CHECK: other\n"
        later = "// LLVM-LABEL: @square\n// LLVM: llvm.mul\n" + SQUARE
        text = run + own + TWICE.replace(": i64\n}", ": i64 // LLVM: stale\n}") + later
        buffer = self.open(text.replace("\n", "\r\n"))
        self.write(buffer, "LLVM: stale", "Update the LLVM lines of @twice")
        self.assertNotIn("\n", buffer.text.replace("\r\n", ""))
        written = buffer.text.replace("\r\n", "\n")
        self.assertIn("// Twice.\n// LLVM-LABEL: llvm.func @twice(", written)
        self.assertIn("%[[SECOND:.*]] = llvm.add", written)
        self.assertTrue(written.endswith("// CHECK: other\n" + TWICE + later))

    def test_aliases_and_brackets_are_checked_too(self):
        buffer = self.open(RUN + SQUARE + AFFINE)
        self.write(buffer, "%product", "Write the CHECK lines of @square")
        self.write(buffer, "%entry", "Write the CHECK lines of @shift")
        output = mlir_opt(buffer.text, "--cse")
        self.assertTrue(self.real_file_check_passes(buffer.text, output))
        for old, new in [("d0 + 1", "d0 + 2"), ("[3, 4]", "[3, 5]"), ("%0, %arg0]", "%0, %0]")]:
            self.assertFalse(self.real_file_check_passes(buffer.text, output.replace(old, new)))
        before = buffer.text
        self.write(buffer, "%entry", "Update the CHECK lines of @shift")
        self.assertEqual(buffer.text, before)

    def test_the_checks_of_other_ops_and_all_comments_stay(self):
        own = "// CHECK-LABEL: @twice\n// CHECK: STALE\n"
        for before, after in [
            ("", "\n// CHECK: @square\n// CHECK: muli\n" + SQUARE),
            ("", "\n// CHECK-NOT: @dead\nfunc.func private @dead()\n"),
            ("// CHECK: module @outer\nmodule @outer {\n", "}\n"),
            (
                "// Why. CHECK: module\n",
                "// CHECK: memref.global\n\nmemref.global @g : memref<i8>\n",
            ),
        ]:
            for check in ["arith.addi", "arith.subi"]:
                with self.subTest(before=before, after=after, check=check):
                    run = RUN.replace("--cse", "--cse --symbol-dce")
                    buffer = self.open(run + before + own.replace("STALE", check) + TWICE + after)
                    self.write(buffer, "%both", "Update the CHECK lines of @twice")
                    self.assertTrue(buffer.text.startswith(run + before + "// CHECK-LABEL: func"))
                    self.assertTrue(buffer.text.endswith("// CHECK-NEXT:  }\n" + TWICE + after))

    def test_a_label_with_the_old_name_of_the_function_is_replaced(self):
        buffer = self.open(TEST.replace("func.func @twice", "func.func @double"))
        self.write(buffer, "%both", "Update the CHECK lines of @double")
        self.assertEqual(self.verdicts(buffer), ["Test passes"])

    def test_a_label_that_two_prefixes_share_stays(self):
        runs = "// RUN: mlir-opt %s --cse | FileCheck %s --check-prefixes=CHECK,A\n"
        runs += "// RUN: mlir-opt %s --convert-to-llvm | FileCheck %s --check-prefixes=CHECK,B\n"
        buffer = self.open(runs + "// CHECK-LABEL: @twice\n// A: stale\n" + TWICE)
        self.write(buffer, "%both", "Update the A lines of @twice")
        self.write(buffer, "%both", "Write the B lines of @twice")
        self.assertEqual(buffer.text.count("LABEL"), 1)
        self.assertEqual(self.verdicts(buffer), ["Test passes"] * 2)

    def test_nothing_is_written_that_would_break_the_test(self):
        other_line = "// RUN: mlir-opt %s --convert-to-llvm | FileCheck %s\n"
        checks = "// CHECK-LABEL: @twice\n// CHECK: add{{.*}} : [[T:i]]\n"
        later_use = "// CHECK-LABEL: @square\n// CHECK: [[T]]32\n" + SQUARE
        for text in [RUN + other_line + checks + TWICE, RUN + checks + TWICE + later_use]:
            buffer = self.open(text)
            refusal = self.refusal(self.write, buffer, "%both", "Update the CHECK lines of @twice")
            self.assertIn("nothing was written", str(refusal))

    def test_a_function_that_is_gone_gets_none(self):
        private = SQUARE.replace("@", "private @")
        buffer = self.open("// RUN: mlir-opt %s --symbol-dce | FileCheck %s\n" + private)
        refusal = self.refusal(self.write, buffer, "%product", "Write the CHECK lines of @square")
        self.assertIn("output has no @square", str(refusal))


class WritingThroughATool(Writing):
    flags = (f"--opt={MLIR_OPT}",)
