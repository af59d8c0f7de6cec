// The ops that a lowering has not lowered.

#ifndef LENS_TRACE_LEFTOPS_H
#define LENS_TRACE_LEFTOPS_H

#include "lib/Trace/SourceMap.h"

namespace lens {

constexpr StringLiteral castOpName = "builtin.unrealized_conversion_cast";
constexpr StringLiteral reconcilePass = "reconcile-unrealized-casts";

/// How many ops there are of each full name.
using OpCensus = std::map<std::string, size_t>;

/// What a lowering ends in. NVVM, ROCDL and OpenMP count as LLVM.
enum class LoweringTarget : uint8_t { LLVM, SPIRV, EmitC };

StringRef nameOf(LoweringTarget target);
/// Going by the pass's name, or by that of its class.
std::optional<LoweringTarget> targetOfPass(StringRef pass);
/// Whether an op of this full name has yet to be lowered.
bool isStray(StringRef op, LoweringTarget target);

/// All stray ops of one name. Casts are listed only if no other op keeps them.
struct LeftOp {
  std::string name;
  size_t count = 0;
  /// Where the first of them starts in the last step's result, from 0.
  unsigned printedLine = 0;
  /// The lines of the file that they stem from, from 1.
  std::set<unsigned> sourceLines;
  /// The casts of their operands and results, counted by their types.
  std::map<std::string, size_t> casts;
};

struct LeftOps {
  LoweringTarget target = LoweringTarget::LLVM;
  /// The pipeline converts a few dialects, and does not look meant to do more.
  bool isPartial = false;
  /// In the order of the IR.
  std::vector<LeftOp> ops;
  size_t casts = 0;
};

/// Nothing unless all steps have succeeded, and one is a conversion. This reads
/// no IR.
std::optional<LoweringTarget> targetOfTrace(const Trace &trace);

/// `result` is the IR of the last step. Modules without an op of the target are
/// passed over, since a kernel may be lowered without its host.
LeftOps findLeftOps(const SourceMap &sources, const StepIR &result,
                    LoweringTarget target);

} // namespace lens

#endif
