// GPU launches and ids, and `linalg.generic` with its indices.

#include "test/soundness/Generator/Parts.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace lens::soundness {

std::string someKnownSizes(Writer &w) {
  SmallVector<std::string> attributes;
  for (StringRef level : {"grid", "block", "cluster"})
    if (w.usesGpu && w.chance(40))
      attributes.push_back(formatv("gpu.known_{0}_size = array<i32: {1}, 2, 1>",
                                   level, w.pick({1, 4, 8, 16, 200})));
  return attributes.empty()
             ? ""
             : " attributes {" + llvm::join(attributes, ", ") + "}";
}

static void writeRegister(Writer &w) {
  StringRef ends = w.pick({"0, 1024", "1, 9", "-1, -1", "-3, 5", "7, -2",
                           "0, -2147483648", "8, 0", ""});
  w.define(w.builder.getI32Type(),
           formatv("nvvm.read.ptx.sreg.ctaid.x {0} : i32",
                   ends.empty() ? "" : ("range <i32, " + ends + ">").str()));
}

void writeGpuId(Writer &w) {
  if (w.chance(15))
    return writeRegister(w);
  std::string limit;
  if (w.chance(15))
    limit = formatv("upper_bound {0}", w.pick({64, 1024}));
  if (w.chance(10)) {
    bool isId = w.chance(50);
    w.define(w.index, isId ? "gpu.lane_id " + limit
                           : "gpu.subgroup_size " + limit + " : index");
    return;
  }
  StringRef op =
      w.pick({"thread_id", "thread_id", "block_id", "block_dim", "grid_dim",
              "global_id", "cluster_block_id", "cluster_dim_blocks"});
  w.define(w.index,
           formatv("gpu.{0} {1} {2}", op, w.pick({"x", "x", "x", "y"}), limit));
}

/// As in `threads(%x, %y, %z) in (%a = %n, ...)`. Adds those six to `names`.
static std::string someLevel(Writer &w, StringRef keyword, Names &names) {
  Names ids = w.arguments({w.index, w.index, w.index});
  Names sizes = w.arguments(typesOf(ids));
  Name x = positiveValue(w, w.index);
  if (w.chance(40))
    x = addConstant(w, smallValue(w, w.index), w.pick({1, 1, 30}));
  Name y = w.constant(w.index, w.pick({1, 1, 3}));
  Name z = w.constant(w.index, 1);
  ids[0].isSmall = true;
  llvm::append_values(names, sizes[0], ids[1], ids[0]);
  return formatv("{0}({1}) in ({2} = {3}, {4} = {5}, {6} = {7}) ", keyword,
                 listNames(ids), sizes[0], x, sizes[1], y, sizes[2], z);
}

void writeLaunch(Writer &w) {
  Names names;
  std::string header = "gpu.launch ";
  if (w.chance(20))
    header += someLevel(w, "clusters", names);
  header += someLevel(w, "blocks", names);
  header += someLevel(w, "threads", names);
  w.open(StringRef(header).rtrim(), names);
  llvm::SaveAndRestore depth(w.loopDepth, w.loopDepth + 1);
  writeGpuId(w);
  writeStatements(w, 3);
  w.line("gpu.terminator");
  w.close();
}

void writeLinalgGeneric(Writer &w) {
  Name output = someMemRef(w);
  int64_t rank = cast<MemRefType>(output.type).getRank();
  MLIRContext *context = w.builder.getContext();
  Names inputs;
  SmallVector<AffineMap> maps;
  for (int64_t left = w.between(0, 2); left > 0; --left) {
    maps.push_back(AffineMap::get(rank, 0, context));
    if (w.chance(30)) {
      inputs.push_back(someValue(w, w.builder.getI32Type()));
    } else if (w.chance(60)) {
      Type vector = VectorType::get(w.between(1, 4), w.builder.getI8Type());
      inputs.push_back(zeroOf(w, vector));
    } else {
      // Being the first to name a loop, it says how many trips that has.
      Type row = MemRefType::get(ShapedType::kDynamic, w.builder.getI8Type());
      Name size = smallValue(w, w.index);
      inputs.push_back(
          w.define(row, formatv("memref.alloc({0}) : {1}", size, row)));
      maps.back() =
          AffineMap::get(rank, 0, w.builder.getAffineDimExpr(w.position(rank)));
    }
  }
  auto order = llvm::to_vector(llvm::seq<unsigned>(rank));
  std::swap(order.front(), order[w.position(rank)]);
  maps.push_back(AffineMap::getPermutationMap(order, context));

  SmallVector<Type> types = typesOf(inputs);
  types.push_back(output.type);
  for (Type &type : types)
    if (auto memref = dyn_cast<MemRefType>(type))
      type = memref.getElementType();
  Names elements = w.arguments(types);
  w.open(formatv(
      "linalg.generic {{indexing_maps = {0}, iterator_types = {1}} "
      "{2}outs({3})",
      w.builder.getAffineMapArrayAttr(maps),
      w.builder.getStrArrayAttr(SmallVector<StringRef>(rank, "parallel")),
      inputs.empty() ? "" : "ins(" + listOperands(inputs) + ") ",
      listOperands(output)));
  w.startBlock(w.freshLabel(), w.scopeSize(), elements);
  for (int64_t dim : llvm::seq(rank))
    w.define(w.index, formatv("linalg.index {0} : index", dim));
  writeStatements(w, 2);
  w.line("linalg.yield " + listOperands(elements.back()));
  w.close();
}

} // namespace lens::soundness
