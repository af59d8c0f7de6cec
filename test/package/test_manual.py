import re
import unittest

from package.unpacked import VSIX, UnpackedTest
from support.programs import ROOT


class Readme(UnpackedTest):
    def test_every_command_works(self):
        blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
        commands = [line.split("#")[0].strip() for line in "".join(blocks).splitlines() if line]
        self.assertEqual(commands[:3], ["scripts/run", "scripts/test", "scripts/package"])
        # The other two have led here.
        for command in commands[:1] + commands[3:]:
            with self.subTest(command):
                self.check(command)

    def check(self, command):
        if command.startswith(("scripts/run", "mlir-lens view")):
            page = self.view(command, ROOT if command == "scripts/run" else None)
            statuses = {step["status"] for step in page.finished_trace()["steps"][1:]}
            self.assertEqual(statuses - {"unchanged", "unknown"}, {"changed"})
        elif command.startswith("sudo apt "):
            plan = self.output_of(
                f"cd '{ROOT}' && {command.removeprefix('sudo ')} --simulate --reinstall"
            )
            self.assertIn("Inst mlir-lens", plan)
        elif command.startswith("code "):
            self.assertEqual(list(ROOT.glob(command.split()[-1])), [VSIX])
        elif " -o " in command:
            self.output_of(command)
            self.assertIn("linalg.matmul", (self.folder / command.split()[-1]).read_text())
        else:
            self.assertRegex(self.output_of(command), r"changed|func\.func")


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
            for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=f"{path}#{heading}"):
                    self.assertTrue(target.exists())
                    if heading:
                        self.assertIn(heading, anchors_in(target.read_text()))


def anchors_in(markdown):
    headings = re.findall(r"^#+ (.*)", markdown, re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
