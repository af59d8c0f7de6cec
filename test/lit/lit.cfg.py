"""Tests of the command line. CMake passes the two folders as parameters."""

import os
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
config.substitutions.append(("%examples", os.path.join(config.test_source_root, "../../examples")))
config.substitutions.append(("%plugin", os.path.join(build, "lib", "MLIRLensPlugin.so")))
config.substitutions.append(("%outdated", os.path.join(build, "lib", "libOutdatedPlugin.so")))
config.substitutions.append(("%tally", os.path.join(build, "test", "tally")))
config.substitutions.append(("%python", sys.executable))
runtime: str = os.path.join(lit_config.params["llvm_tools"], "../lib/libmlir_c_runner_utils.so")
config.substitutions.append(
    ("%run", f"mlir-runner --entry-point-result=void --shared-libs={runtime}")
)
# Runs a command, and prints its exit status after all of its output.
config.substitutions.append(("%status", """sh -c '"$@" 2>&1; echo "status $?"' sh"""))
