// Measures how alike two pieces of printed IR are.

#ifndef LENS_LOG_SIMILARITY_H
#define LENS_LOG_SIMILARITY_H

#include "lib/Support/LLVM.h"

namespace lens {

/// The hashes of some parts of a text, sorted, and with their repeats.
using Features = std::vector<uint64_t>;

/// Each line, without its indentation, its location, and the names of values
/// and aliases.
Features lineFeatures(StringRef ir);
/// The lines, and each word and number in them. Words outlast a lowering.
Features wordFeatures(StringRef ir);

/// From 0, if they have nothing in common, to 1, if they are equal.
double similarityOf(const Features &left, const Features &right);

} // namespace lens

#endif
