import json
import subprocess
import tempfile
from pathlib import Path

from lsp.server_test import ServerTest
from support.logs import constants_log
from support.lsp_client import TIMEOUT_SECONDS, Json
from support.programs import MLIR_LENS
from support.viewer import BrowserPage, PanelPage, Refused, capabilities_of, line_text

GRAPH = {"side": "after", "controlFlow": False, "centres": [], "opened": [], "functionToDraw": "f0"}


class InTheEditor(ServerTest):
    def test_a_buffer_of_dumps_is_a_log(self):
        buffer = self.open("".join(constants_log(3, 2)))
        page = PanelPage(self.client, buffer.uri)
        trace = page.finished_trace()
        self.assertEqual(capabilities_of(trace), {"holdsAllIR", "isParsed"})
        self.assertIn("constant 3", page.text_after(trace, 3))
        with self.assertRaisesRegex(Refused, "a log has no pipeline"):
            page.request("editPipeline", trace=trace["id"], edit={"action": "remove", "index": 0})

    def test_one_dump_is_a_file_like_any_other(self):
        buffer = self.open("".join(constants_log(1, 2)))
        trace = PanelPage(self.client, buffer.uri).finished_trace()
        self.assertEqual(set(trace["capabilities"].values()), {True})


class OnDisk(ServerTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def open_log(self, path: Path) -> PanelPage:
        self.start_editor()
        self.client.request("mlir-lens/openLog", {"document": "log", "uri": path.as_uri()})
        return PanelPage(self.client, "log")

    def wait_for_steps(self, page: PanelPage, steps: int) -> Json:
        return page.state_where(
            lambda state: state["trace"] and len(state["trace"]["steps"]) == steps + 1
        )["trace"]

    def test_a_log_is_followed_as_it_grows_and_starts_anew(self):
        log = self.folder / "build.log"
        log.write_text("".join(constants_log(2, 2)))
        page = self.open_log(log)
        self.wait_for_steps(page, 2)
        with log.open("a") as file:
            file.writelines(list(constants_log(5, 2))[4:])
        self.assertIn("constant 5", page.text_after(self.wait_for_steps(page, 5), 5))

        log.write_text("")
        [problem] = page.state_where(lambda state: state["problems"])["problems"]
        self.assertIn("is not a dump log", problem["message"])
        log.write_text("".join(constants_log(3, 2)))
        self.wait_for_steps(page, 3)

    def test_a_folder_is_followed(self):
        def add(number: int) -> None:
            text = f"module attributes {{test.number = {number}}} {{\n}}\n"
            (self.folder / f"{number}-pass.mlir").write_text(text)

        add(0)
        add(1)
        page = self.open_log(self.folder)
        self.wait_for_steps(page, 1)
        add(2)
        self.wait_for_steps(page, 2)

    def test_a_log_from_a_pipe_is_shown_while_it_comes(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        view = self.enterContext(subprocess.Popen([MLIR_LENS, "view", "-", "--no-open"], **pipes))
        self.addCleanup(view.kill)
        dumps = list(constants_log(5, 2))
        view.stdin.writelines(dumps[:4])
        view.stdin.flush()
        page = BrowserPage(view.stdout.readline().strip())
        self.addCleanup(page.close)
        self.wait_for_steps(page, 2)
        view.stdin.writelines(dumps[4:])
        view.stdin.close()
        self.assertIn("constant 5", page.text_after(self.wait_for_steps(page, 5), 5))

    def test_view_refuses_a_compilation_that_the_log_lacks(self):
        log = self.folder / "build.log"
        log.write_text("".join(constants_log(2, 2)))
        command = [MLIR_LENS, "view", log, "--no-open", "--compilation", "2"]
        run = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        self.assertEqual(run.returncode, 2)
        self.assertIn("there is no compilation 2", run.stderr)


class LargeLog(ServerTest):
    STEPS = 1200

    @classmethod
    def setUpClass(cls):
        cls.log = Path(cls.enterClassContext(tempfile.TemporaryDirectory()), "large.log")
        with cls.log.open("w") as file:
            file.writelines(constants_log(cls.STEPS, 1000))

    def test_its_steps_are_listed_without_counts(self):
        command = [MLIR_LENS, "trace", self.log, "--json", "-o", "-"]
        run = subprocess.run(command, capture_output=True, text=True, check=True)
        steps = json.loads(run.stderr[run.stderr.index("{") :])["steps"]
        statuses = [step["status"] for step in steps]
        self.assertEqual(statuses, ["unknown", *(["changed", "unchanged"] * (self.STEPS // 2))[1:]])
        self.assertIsNone(steps[2]["ops"])
        self.assertIn(f"constant {self.STEPS - 1} ", run.stdout)

    def test_any_step_has_its_diff_graph_and_history(self):
        server = self.enterContext(
            subprocess.Popen([MLIR_LENS, "view", self.log, "--no-open"], stdout=subprocess.PIPE)
        )
        self.addCleanup(server.kill)
        page = BrowserPage(server.stdout.readline().decode().strip())
        self.addCleanup(page.close)
        trace = page.finished_trace()
        self.assertEqual(
            (capabilities_of(trace), len(trace["steps"])), ({"isParsed"}, self.STEPS + 1)
        )

        for base, step, old in [(700, 701, 699), (10, 901, 9)]:
            pair = {"trace": trace["id"], "base": base, "step": step}
            [[row, _]] = page.request("diff", **pair)["hunks"]
            [changed] = page.request("rows", rows=[row], **pair)
            self.assertIn(f"constant {old} ", line_text(changed["before"]))
            self.assertIn(f"constant {step} ", line_text(changed["after"]))
            graph = page.request("graph", format="dot", **GRAPH, **pair)
            self.assertIn(str(step), graph["drawing"])

        history = page.request("follow", trace=trace["id"], op={"step": 701, "line": 3}, mark="")
        self.assertEqual([entry["step"] for entry in history["past"][-2:]], [699, 701])
        self.assertEqual(history["future"][0]["step"], 703)
