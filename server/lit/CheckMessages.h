// Tells what FileCheck has found.

#ifndef LENS_SERVER_LIT_CHECKMESSAGES_H
#define LENS_SERVER_LIT_CHECKMESSAGES_H

#include "server/lit/TestResult.h"

namespace lens {

/// A line of FileCheck's input, trimmed and shortened.
std::string quoteLine(const Text &input, unsigned line);

std::string describeFailure(const CheckResult &result, const Text &input);

/// One error for each directive that has failed, and for each use of a variable
/// that nothing defines. FileCheck itself stops short of some of those.
std::vector<Diagnostic> findFailedChecks(const Text &file, const CheckRun &run);

} // namespace lens

#endif
