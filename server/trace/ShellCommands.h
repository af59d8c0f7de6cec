// Commands with which a user can repeat our work in a shell.

#ifndef LENS_SERVER_TRACE_SHELLCOMMANDS_H
#define LENS_SERVER_TRACE_SHELLCOMMANDS_H

#include "lib/Pipeline/Pipeline.h"
#include "lib/Trace/Trace.h"
#include "server/pool/Toolchain.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// A file's absolute path, quoted for a shell.
std::string spellPath(StringRef path);

/// Runs a pipeline on all chunks of `file`, from any folder. It holds the text,
/// unless that is what is on disk. `input` is the file as it was parsed, and
/// each call of the pipeline must have all its anchors, unless a tool runs it.
Expected<std::string> spellPipelineCommand(const Toolchain &toolchain,
                                           Pipeline pipeline,
                                           const Snapshot &file,
                                           const Listing &input);

/// What runs the reproducer of `step`, but for the file's name.
std::string spellReproducerCommand(const Toolchain &toolchain,
                                   const Trace &trace, size_t step);

/// Gives `text` to a command as its last argument, `-`.
Expected<std::string> withInput(const std::string &command, StringRef text);

} // namespace lens

#endif
