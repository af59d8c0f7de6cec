// Alignment of two sequences of hashes.

#ifndef LENS_DIFF_ALIGN_H
#define LENS_DIFF_ALIGN_H

#include "lib/Support/LLVM.h"

namespace lens {

using Key = uint64_t;

struct Match {
  uint32_t before;
  uint32_t after;
};

/// One way to tell whether two elements are alike.
struct KeyPair {
  ArrayRef<Key> before;
  ArrayRef<Key> after;
};

/// Matches elements in order. Each level of keys is looser than the last, and
/// is tried on what that one left unmatched. Takes about n log n steps, so it
/// finds the longest match only between short sequences.
std::vector<Match> align(ArrayRef<KeyPair> levels);

} // namespace lens

#endif
