#include "test/soundness/Generator/Generator.h"
#include "lib/Document/Context.h"
#include "test/soundness/Generator/Parts.h"

using namespace mlir;

namespace lens::soundness {
namespace {

enum class Need : uint8_t {
  Nothing,
  Nesting,
  Looping,
  Memory,
  Gpu,
  GpuLooping
};

struct Statement {
  void (*write)(Writer &);
  int weight;
  Need need = Need::Nothing;
};

} // namespace

constexpr Statement statements[] = {
    {writeArithmetic, 30},
    {writeExtendedArithmetic, 2},
    {writeCast, 8},
    {writeSelect, 6},
    {writeAffineMap, 8},
    {writeLinearize, 2},
    {writeDelinearize, 2},
    {writeIf, 12, Need::Nesting},
    {writeIndexSwitch, 1, Need::Nesting},
    {writeBlocks, 5, Need::Nesting},
    {writeFor, 13, Need::Looping},
    {writeParallel, 3, Need::Looping},
    {writeWhile, 4, Need::Looping},
    {writeBlockLoop, 4, Need::Looping},
    {writeAllocation, 6, Need::Memory},
    {writeSubview, 16, Need::Memory},
    {writeReshape, 14, Need::Memory},
    {writeShapeQuery, 8, Need::Memory},
    {writeAccess, 30, Need::Memory},
    {writeAffineAccess, 8, Need::Memory},
    {writeVectorAccess, 20, Need::Memory},
    {writeLinalgGeneric, 5, Need::Memory},
    {writeGpuId, 30, Need::Gpu},
    {writeLaunch, 12, Need::GpuLooping},
};

static bool canMeet(const Writer &w, Need need) {
  bool canNest = w.depth() < 5;
  switch (need) {
  case Need::Nothing:
    return true;
  case Need::Nesting:
    return canNest;
  case Need::Looping:
    return canNest && w.loopDepth < 2;
  case Need::Memory:
    return w.usesMemory;
  case Need::Gpu:
    return w.usesGpu;
  case Need::GpuLooping:
    return w.usesGpu && canMeet(w, Need::Looping);
  }
  llvm_unreachable("unknown need");
}

void writeStatements(Writer &w, int most) {
  for (int64_t left = w.between(1, most); left > 0 && w.room > 0; --left) {
    --w.room;
    SmallVector<const Statement *> lots;
    for (const Statement &statement : statements)
      if (canMeet(w, statement.need))
        lots.append(statement.weight, &statement);
    w.pickFrom(lots)->write(w);
  }
}

static Names someParameters(Writer &w) {
  SmallVector<Type> types;
  if (w.chance(45)) {
    // Few enough bits for every input to be tried.
    if (w.indexWidth == 8)
      return w.arguments(w.index);
    using Widths = SmallVector<unsigned>;
    for (unsigned width : w.pick<Widths>({{4}, {8}, {4, 1}, {4, 4}, {1, 4, 1}}))
      types.push_back(w.builder.getIntegerType(width));
    return w.arguments(types);
  }
  for (int64_t left = w.between(1, 3); left > 0; --left)
    types.push_back(someType(w));
  if (w.usesMemory && w.chance(70))
    types.push_back(someMemRefType(w));
  Names parameters = w.arguments(types);
  for (Name &parameter : parameters)
    parameter.isSmall = w.chance(50);
  return parameters;
}

/// Either module may be the one that declares the width of an index.
static std::string wrapInModules(Writer &w) {
  if (w.indexWidth == 64)
    return w.text();
  std::string layout = formatv(
      " attributes {{dlti.dl_spec = #dlti.dl_spec<index = {0}>}", w.indexWidth);
  if (w.chance(50))
    return formatv("module{0} {{\n{1}}\n", layout, w.text());
  bool isOuter = w.chance(50);
  return formatv("module{0} {{\n{1} @inner{2} {{\n{3}}\n}\n",
                 isOuter ? layout : "", w.pick({"module", "gpu.module"}),
                 isOuter ? "" : layout, w.text());
}

std::string generateFunction(uint64_t seed) {
  std::shared_ptr<MLIRContext> context = contextFor("");
  Writer w(*context, seed);
  w.usesMemory = w.chance(35);
  w.usesGpu = w.chance(15);
  if (w.chance(25))
    w.indexWidth = w.pick({32, 32, 16, w.usesMemory ? 16 : 8});
  w.room = w.between(3, w.usesMemory ? 8 : 14);
  Names parameters = someParameters(w);
  w.open("func.func @f(" + listParameters(parameters) + ")" + someKnownSizes(w),
         parameters);
  w.allowBlocks();
  while (w.room > 0)
    writeStatements(w, 1);
  w.line("return");
  w.close();
  return wrapInModules(w);
}

} // namespace lens::soundness
