// Loads and stores, most of them in bounds, and some off by one.

#include "test/soundness/Generator/Parts.h"

using namespace mlir;

namespace lens::soundness {

int64_t someOffByOne(Writer &w) { return w.chance(12); }

Name openLoop(Writer &w, const Name &from, const Name &to, int64_t step) {
  Name variable = w.fresh(w.index, "%i");
  variable.isSmall = true;
  w.open(formatv("scf.for {0} = {1} to {2} step {3}", variable, from, to,
                 w.constant(w.index, step)),
         variable);
  return variable;
}

static Name openSweep(Writer &w, const Name &size) {
  int64_t shift = w.pick({0, 0, 0, 1, -1, 2});
  Name from =
      w.constant(w.index, -shift - (w.chance(30) ? someOffByOne(w) : 0));
  Name to = addConstant(w, size, someOffByOne(w) - shift);
  Name index =
      addConstant(w, openLoop(w, from, to, w.pick({1, 1, 1, 2, 3})), shift);
  if (w.chance(85))
    return index;
  Name mirrored = binary(w, "subi", size, index);
  return addConstant(w, mirrored, someOffByOne(w) - 1);
}

static Name openTiledSweep(Writer &w, const Name &size) {
  int64_t tile = w.pick({2, 4});
  Name zero = w.constant(w.index, 0);
  Name outer = openLoop(w, zero, size, tile);
  Name length = w.constant(w.index, tile);
  bool isCut = w.chance(40);
  if (isCut)
    length = binary(w, "minsi", length, binary(w, "subi", size, outer));
  Name index = binary(w, "addi", outer, openLoop(w, zero, length, 1));
  if (!isCut && w.chance(70))
    w.open("scf.if " +
           compare(w, someOffByOne(w) ? "sle" : "slt", index, size).text);
  return index;
}

static Name openGuard(Writer &w, const Name &size) {
  Name index = someValue(w, w.index);
  Name limit = addConstant(w, size, someOffByOne(w));
  if (w.chance(35)) {
    w.open("scf.if " + compare(w, "ult", index, limit).text);
    return index;
  }
  Name floor = w.constant(w.index, -someOffByOne(w));
  bool isNegated = w.chance(35);
  Name low = compare(w, isNegated ? "slt" : "sge", index, floor);
  Name high = compare(w, isNegated ? "sge" : "slt", index, limit);
  w.open("scf.if " + binary(w, isNegated ? "ori" : "andi", low, high).text);
  if (isNegated)
    w.reopen("else");
  return index;
}

static Name clampInto(Writer &w, const Name &size) {
  Name index = someValue(w, w.index);
  if (w.chance(40))
    return binary(w, someOffByOne(w) ? "remsi" : "remui", index, size);
  if (w.chance(40)) {
    Name fits = compare(w, someOffByOne(w) ? "ule" : "ult", index, size);
    return select(w, fits, index, w.constant(w.index, 0));
  }
  index = binary(w, "maxsi", index, w.constant(w.index, 0));
  return binary(w, "minsi", index, addConstant(w, size, someOffByOne(w) - 1));
}

static Name takeEnd(Writer &w, const Name &size) {
  if (w.chance(30))
    return w.constant(w.index, 0);
  return addConstant(w, size, someOffByOne(w) - 1);
}

static Name takeChance(Writer &w, const Name &) {
  if (w.chance(50))
    w.open("scf.if " + someCondition(w).text);
  return w.chance(50) ? smallValue(w, w.index) : someValue(w, w.index);
}

static void writeLoadOrStore(Writer &w, StringRef dialect, const Name &memref,
                             ArrayRef<Name> indices) {
  Type element = cast<MemRefType>(memref.type).getElementType();
  std::string place =
      formatv("{0}[{1}] : {2}", memref, listNames(indices), memref.type);
  if (w.chance(50))
    w.define(element, dialect + ".load " + place);
  else
    w.line(
        formatv("{0}.store {1}, {2}", dialect, someValue(w, element), place));
}

Name openIndex(Writer &w, const Name &size) {
  auto indexInto = w.depth() < 4 && w.chance(55)
                       ? w.pick({openSweep, openSweep, openTiledSweep})
                       : w.pick({openGuard, openGuard, clampInto, clampInto,
                                 takeEnd, takeChance});
  return indexInto(w, size);
}

void writeAccess(Writer &w) {
  unsigned depth = w.depth();
  Name memref = someMemRef(w);
  Names indices;
  for (int64_t dim : llvm::seq(cast<MemRefType>(memref.type).getRank()))
    indices.push_back(openIndex(w, sizeOf(w, memref, dim)));
  writeLoadOrStore(w, "memref", memref, indices);
  w.closeTo(depth);
}

Names openAffineIndices(Writer &w, const Name &memref,
                        ArrayRef<int64_t> lengths) {
  Names sizes, indices;
  for (int64_t dim : llvm::seq(cast<MemRefType>(memref.type).getRank()))
    sizes.push_back(sizeOf(w, memref, dim));
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    Name variable = w.fresh(w.index, "%i");
    int64_t shift = w.pick({0, 0, 1, 2});
    bool isGuarded = w.chance(35);
    int64_t excess =
        someOffByOne(w) - shift - (lengthAlong(lengths, sizes.size(), dim) - 1);
    w.open(formatv("affine.for {0} = 0 to affine_map<()[s0] -> (s0 + {1})>"
                   "()[{2}] step {3}",
                   variable, isGuarded ? 2 : excess, size, w.pick({1, 1, 2})),
           variable);
    if (isGuarded)
      w.open(formatv("affine.if affine_set<(d0)[s0] : (d0 + 1 <= s0 + {0})>"
                     "({1})[{2}]",
                     excess, variable, size));
    indices.push_back({formatv("{0} + {1}", variable, shift)});
  }
  return indices;
}

void writeAffineAccess(Writer &w) {
  // Only at the top level is each size sure to be an affine symbol.
  if (w.depth() > 1)
    return writeAccess(w);
  Name memref = someMemRef(w);
  writeLoadOrStore(w, "affine", memref, openAffineIndices(w, memref, {}));
  w.closeTo(1);
}

} // namespace lens::soundness
