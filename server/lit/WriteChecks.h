// Writes a function's CHECK lines from the output of a RUN line.

#ifndef LENS_SERVER_LIT_WRITECHECKS_H
#define LENS_SERVER_LIT_WRITECHECKS_H

#include "server/lit/LiveTest.h"

namespace lens {

/// The function at `cursor`, or the one that a directive there is about. `noId`
/// if there is none, or no FileCheck reads the file.
Id functionForChecks(const Snapshot &file, Offset cursor);

/// The prefixes under which checks can be written for a function, one for each
/// FileCheck command, and whether it has any under them.
struct CheckOffer {
  std::string prefix;
  bool hasChecks = false;
};
std::vector<CheckOffer> offerChecks(const Snapshot &file, Id function);

/// The test is run on the result, and the edits are given only if the new lines
/// match and nothing else has broken.
Expected<std::vector<TextEdit>> writeChecks(WorkerPool &workers, LiveTest &test,
                                            const Snapshot &file, Id function,
                                            StringRef prefix,
                                            const std::stop_token &stop);

} // namespace lens

#endif
