#include "lib/Trace/PassEffect.h"
#include "lib/Syntax/Dialects.h"

namespace lens {

static void count(const Listing &ir, int64_t sign, PassEffect &effect) {
  for (const auto &[dialect, ops] : countDialects(ir, 0, ir.ops.size()))
    effect.opsByDialect[dialect] += sign * static_cast<int64_t>(ops);
  for (const auto &[name, ops] : countOpsByName(ir))
    effect.opsByName[name] += sign * static_cast<int64_t>(ops);
  for (auto [index, op] : llvm::enumerate(ir.ops))
    if (op.kind == OpKind::Function && op.nestedEnd > index + 1)
      effect.functions += sign;
}

void addEffect(const Listing &before, std::string after,
               std::optional<PassEffect> &effect) {
  if (before.text.str() == after)
    return;
  PassEffect &sum = effect ? *effect : effect.emplace();
  count(before, -1, sum);
  count(Listing(std::move(after)), 1, sum);
  auto isZero = [](const auto &entry) { return entry.second == 0; };
  std::erase_if(sum.opsByDialect, isZero);
  std::erase_if(sum.opsByName, isZero);
}

} // namespace lens
