"""The .deb, unpacked under a prefix that it has never heard of."""

import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.programs import ROOT
from support.viewer import BrowserPage

[DEB] = ROOT.glob("build/*.deb")
[VSIX] = ROOT.glob("build/*.vsix")


class UnpackedTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(" é")))
        subprocess.run(["dpkg-deb", "--extract", DEB, cls.folder], check=True)
        cls.prefix = cls.folder / "usr"
        shutil.copytree(cls.prefix / "share/doc/mlir-lens/examples", cls.folder / "examples")
        # It stands in for a browser.
        (cls.prefix / "bin/xdg-open").symlink_to(shutil.which("true"))
        cls.environment = os.environ | {"PATH": f"{cls.prefix / 'bin'}:{os.environ['PATH']}"}

    def output_of(self, command):
        run = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        self.assertEqual(run.returncode, 0, f"{command}\n{run.stderr}")
        return run.stdout

    def view(self, command, folder=None):
        server = self.enterContext(
            subprocess.Popen(
                command,
                shell=True,
                cwd=folder or self.folder,
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        )
        self.addCleanup(os.killpg, server.pid, signal.SIGKILL)
        self.address = server.stdout.readline().decode().strip()
        return BrowserPage(self.address)
