#ifndef LENS_TEST_SOUNDNESS_REDUCE_H
#define LENS_TEST_SOUNDNESS_REDUCE_H

#include "lib/Support/LLVM.h"

namespace lens::soundness {

/// Drops lines and regions for as long as `stillFails`, which must reject
/// invalid IR. Working on the text keeps the names that claims are made of.
std::string reduce(std::string function,
                   function_ref<bool(const std::string &)> stillFails);

} // namespace lens::soundness

#endif
