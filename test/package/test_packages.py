import json
import zipfile
from urllib.request import urlopen

from package.unpacked import DEB, VSIX, UnpackedTest
from support.programs import MLIR_OPT, ROOT


class Packages(UnpackedTest):
    def test_the_stripped_program_gives_reasons(self):
        self.assertNotIn(".symtab", self.output_of("readelf --sections usr/bin/mlir-lens"))
        report = self.output_of("mlir-lens trace examples/matmul.mlir --patterns")
        self.assertRegex(report, "applied +AffineMinLowering")
        self.assertIn("declined", report)

    def test_nothing_leads_back_to_the_checkout(self):
        for file in ["bin/mlir-lens", "bin/mlir-lens-opt", "lib/MLIRLensPlugin.so"]:
            self.assertNotIn(str(ROOT), self.output_of(f"readelf --dynamic usr/{file}"))
        for file in self.prefix.glob("lib/cmake/*/*"):
            self.assertNotIn(str(ROOT), file.read_text())
        (self.prefix / "share/mlir-lens/web/index.html").write_text("the installed page")
        self.view("mlir-lens view examples/matmul.mlir")
        with urlopen(self.address) as page:
            self.assertEqual(page.read(), b"the installed page")

    def test_no_library_is_looked_for_in_the_working_folder(self):
        for program in [self.prefix / "bin/mlir-lens", ROOT / "build/bin/mlir-lens"]:
            self.assertNotRegex(self.output_of(f"readelf --dynamic '{program}'"), r"\[:|::|:\]")

    def test_the_plugin_loads_into_mlir_opt(self):
        folded = self.output_of(
            f"{MLIR_OPT} --load-pass-plugin=usr/lib/MLIRLensPlugin.so examples/brighten.mlir"
            " '--pass-pipeline=builtin.module(lens-fold-memref-aliases)'"
        )
        self.assertIn("memref.load", folded)
        self.assertNotIn("memref.subview", folded)

    def test_it_depends_on_what_it_loads_and_runs(self):
        dependencies = self.output_of(f"dpkg-deb --field '{DEB}' Depends")
        for package in ["graphviz", "libmlir-22", "libllvm22", "libmicrohttpd", "libseccomp"]:
            self.assertIn(package, dependencies)

    def test_the_versions_agree(self):
        version = self.output_of(f"dpkg-deb --field '{DEB}' Version").strip()
        self.assertIn(f"mlir-lens {version}", self.output_of("mlir-lens --version"))
        with zipfile.ZipFile(VSIX) as vsix:
            self.assertEqual(json.loads(vsix.read("extension/package.json"))["version"], version)
