#include "lib/Bounds/Describe.h"
#include "lib/Bounds/Ranges.h"
#include "lib/Bounds/Sums.h"
#include "lib/Support/Strings.h"

using namespace mlir;

namespace lens {

constexpr size_t maxTypeBytes = 2000;

std::vector<ValueFacts> describeTypes(ArrayRef<NamedValue> values) {
  DenseMap<Type, std::string> spellings;
  std::vector<ValueFacts> facts;
  for (const NamedValue &named : values) {
    auto [spelling, isNew] = spellings.try_emplace(named.value.getType());
    if (isNew)
      spelling->second =
          abbreviate(formatv("{0}", named.value.getType()).str(), maxTypeBytes);
    facts.push_back({named.offset, named.name, spelling->second, {}, {}});
  }
  return facts;
}

void addBounds(ArrayRef<NamedValue> values,
               llvm::MutableArrayRef<ValueFacts> facts) {
  Ranges ranges;
  Sums sums(values);
  for (auto [named, fact] : llvm::zip_equal(values, facts)) {
    Value value = named.value;
    if (value.getType().isIntOrIndex()) {
      fact.bound = ranges.ofScalar(value);
      fact.bound->equals = sums.ofScalar(value);
    } else if (isa<MemRefType, RankedTensorType>(value.getType())) {
      for (int64_t dim :
           llvm::seq(cast<ShapedType>(value.getType()).getRank())) {
        fact.sizes.push_back(ranges.ofSize(value, dim));
        fact.sizes.back().equals = sums.ofSize(value, dim);
      }
    }
  }
}

} // namespace lens
