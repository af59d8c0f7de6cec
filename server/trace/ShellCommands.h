// Commands with which a user can repeat our work in a shell.

#ifndef LENS_SERVER_TRACE_SHELLCOMMANDS_H
#define LENS_SERVER_TRACE_SHELLCOMMANDS_H

#include "lib/Trace/Trace.h"
#include "server/pool/Toolchain.h"

namespace lens {

inline bool isOurPass(StringRef pass) { return pass.starts_with("lens-"); }

/// An `*-opt` with the flags that load its plugins, and a space.
std::string spellProgram(const Toolchain &toolchain, bool needsOurPasses);

/// What runs the reproducer of `step`, but for the file's name.
std::string spellReproducerCommand(const Toolchain &toolchain,
                                   const Trace &trace, size_t step);

} // namespace lens

#endif
