#include "lib/Log/Similarity.h"
#include "llvm/Support/xxhash.h"

namespace lens {

static bool isInWord(char c) { return llvm::isAlnum(c) || c == '_'; }

static Features collect(StringRef ir, bool withWords) {
  Features features;
  for (StringRef line : llvm::split(ir, '\n')) {
    line = line.split(" loc(").first.trim();
    if (line.size() <= 1)
      continue;
    uint64_t shape = 0;
    while (!line.empty()) {
      StringRef gap = line.take_until(isInWord);
      StringRef word = line.drop_front(gap.size()).take_while(isInWord);
      line = line.drop_front(gap.size() + word.size());
      if (word.empty() || gap.ends_with('%') || gap.ends_with('#') ||
          gap.ends_with('^'))
        continue;
      uint64_t hash = llvm::xxh3_64bits(word);
      shape = llvm::hash_combine(shape, hash);
      if (withWords)
        features.push_back(hash);
    }
    features.push_back(shape);
  }
  llvm::sort(features);
  return features;
}

Features lineFeatures(StringRef ir) { return collect(ir, /*withWords=*/false); }

Features wordFeatures(StringRef ir) { return collect(ir, /*withWords=*/true); }

double similarityOf(const Features &left, const Features &right) {
  Features common;
  std::ranges::set_intersection(left, right, std::back_inserter(common));
  size_t total = left.size() + right.size();
  return total == 0 ? 1
                    : 2 * static_cast<double>(common.size()) /
                          static_cast<double>(total);
}

} // namespace lens
