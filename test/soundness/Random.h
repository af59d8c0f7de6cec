#ifndef LENS_TEST_SOUNDNESS_RANDOM_H
#define LENS_TEST_SOUNDNESS_RANDOM_H

#include "lib/Support/LLVM.h"
#include "llvm/Support/MathExtras.h"
#include <random>

namespace lens::soundness {

/// Make one choice per statement: compilers differ in the order of arguments,
/// and a seed must give the same choices with each.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  /// Both ends are included.
  int64_t between(int64_t first, int64_t last) {
    return first + int64_t(engine() % uint64_t(last - first + 1));
  }
  bool chance(int percent) { return between(1, 100) <= percent; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, choices.size() - 1)];
  }
  template <typename List>
  auto pickFrom(const List &choices) {
    return choices[between(0, std::size(choices) - 1)];
  }

  /// From 0 to below `count`, and often at either end.
  int64_t position(int64_t count) {
    if (chance(50))
      return between(0, count - 1);
    return chance(50) ? 0 : count - 1;
  }

  /// A number of `width` bits: any at all, or one beside a power of two, which
  /// is where signed, unsigned and narrower types end.
  int64_t extreme(unsigned width) {
    if (chance(25))
      return llvm::SignExtend64(engine(), width);
    uint64_t power = uint64_t(1)
                     << (chance(50) ? width - 1 : between(0, width - 1));
    if (chance(25))
      power = -power;
    return llvm::SignExtend64(power + pick({-3, -2, -1, -1, 0, 0, 1}), width);
  }

private:
  std::mt19937_64 engine;
};

} // namespace lens::soundness

#endif
