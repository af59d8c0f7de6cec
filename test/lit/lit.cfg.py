"""Tests of the command line. CMake passes the two folders as parameters."""

import os
import shlex
import sys

import lit.formats

build: str = lit_config.params["build"]

config.name = "MLIR Lens"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build, "test", "lit")
config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(build, "bin"),
        os.path.join(build, "test"),
        lit_config.params["llvm_tools"],
        config.environment["PATH"],
    ]
)
for name, path in {
    "%examples": os.path.join(config.test_source_root, "../../examples"),
    "%plugin": os.path.join(build, "lib", "MLIRLensPlugin.so"),
    "%outdated": os.path.join(build, "lib", "libOutdatedPlugin.so"),
    "%tally": os.path.join(build, "test", "tally"),
    "%python": sys.executable,
}.items():
    config.substitutions.append((name, shlex.quote(path)))
# The checkout's path may have spaces, and lit does not quote it.
config.substitutions += [(rf"{name}\b", f'"{name}"') for name in ["%s", "%S", "%t"]]
runtime: str = os.path.join(lit_config.params["llvm_tools"], "../lib/libmlir_c_runner_utils.so")
config.substitutions.append(
    ("%run", f"mlir-runner --entry-point-result=void --shared-libs={runtime}")
)
# Runs a command, and prints its exit status after all of its output.
config.substitutions.append(("%status", """sh -c '"$@" 2>&1; echo "status $?"' sh"""))
