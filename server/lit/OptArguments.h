// Decides whether a test's `*-opt` command can be run here, and with what.

#ifndef LENS_SERVER_LIT_OPTARGUMENTS_H
#define LENS_SERVER_LIT_OPTARGUMENTS_H

#include "lib/Pipeline/Shell.h"
#include "server/lit/OptRunner.h"

namespace lens {

struct OptArguments {
  OptInvocation invocation;
  /// Empty for the standard streams.
  std::string inputFile;
  std::string outputFile;
};

/// `test` is what `%s` stands for. The error says why it cannot be run.
Expected<OptArguments> readOptArguments(const Command &command, StringRef test,
                                        const Toolchain &toolchain);

} // namespace lens

#endif
