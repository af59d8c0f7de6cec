// Control flow that goes only forwards.

#include "test/soundness/Generator/Parts.h"

using namespace mlir;

namespace lens::soundness {

std::string successor(StringRef label, ArrayRef<Name> operands) {
  if (operands.empty())
    return label.str();
  return formatv("{0}({1})", label, listOperands(operands));
}

std::string arrow(ArrayRef<Name> results) {
  return results.empty() ? "" : " -> (" + listTypes(results) + ")";
}

static void writeArm(Writer &w, StringRef yield, ArrayRef<Name> results) {
  writeStatements(w, 2);
  if (!results.empty())
    w.line(yield + " " + listOperands(someValues(w, typesOf(results))));
}

void writeIf(Writer &w) {
  bool isAffine = w.chance(25);
  std::string header = isAffine ? "affine.if " + someAffineCondition(w)
                                : "scf.if " + someCondition(w).text;
  StringRef yield = isAffine ? "affine.yield" : "scf.yield";
  Names results = w.results(someTypes(w, 2));
  w.open(assign(results) + header + arrow(results));
  writeArm(w, yield, results);
  if (!results.empty() || w.chance(60)) {
    w.reopen("else");
    writeArm(w, yield, results);
  }
  w.close(results);
}

void writeIndexSwitch(Writer &w) {
  Name flag = someValue(w, w.index);
  Names results = w.results(someType(w));
  w.open(formatv("{0}scf.index_switch {1} -> {2} case {3}", assign(results),
                 flag, listTypes(results), w.between(0, 3)));
  writeArm(w, "scf.yield", results);
  w.reopen("default");
  writeArm(w, "scf.yield", results);
  w.close(results);
}

static void writeExecuteRegion(Writer &w) {
  Names results = w.results(someTypes(w, 2));
  w.open(assign(results) + "scf.execute_region" + arrow(results));
  w.allowBlocks();
  w.pick({writeBlocks, writeBlockLoop})(w);
  w.line("scf.yield " + listOperands(someValues(w, typesOf(results))));
  w.close(results);
}

/// Ends a block with a choice between two successors.
static void writeFork(Writer &w, StringRef first, StringRef second) {
  // The parser of a switch takes no `%r#1` as an operand of a successor.
  if (w.chance(85) || first.contains('#') || second.contains('#'))
    return w.line(
        formatv("cf.cond_br {0}, {1}, {2}", someCondition(w), first, second));
  Name flag = someValue(w, w.builder.getIntegerType(w.pick({8, 32})));
  w.line(formatv("cf.switch {0}, [default: {1}, {2}: {3}, 5: {3}]",
                 listOperands(flag), first, w.between(0, 4), second));
}

void writeBlocks(Writer &w) {
  if (!w.allowsBlocks())
    return writeExecuteRegion(w);
  Names merged = w.arguments(someTypes(w, 2));
  std::string join = w.freshLabel();
  auto toJoin = [&] { return successor(join, someValues(w, typesOf(merged))); };

  SmallVector<std::string> arms;
  auto someTarget = [&] {
    return w.chance(25) ? toJoin() : arms.emplace_back(w.freshLabel());
  };
  std::string first = someTarget();
  writeFork(w, first, someTarget());
  size_t visible = w.scopeSize();
  for (const std::string &arm : arms) {
    w.startBlock(arm, visible);
    writeStatements(w, 2);
    // Then the second arm is reached whether the condition holds or not.
    if (arm != arms.back() && w.chance(20))
      writeFork(w, arms.back(), toJoin());
    else
      w.line("cf.br " + toJoin());
  }
  w.startBlock(join, visible, merged);
}

} // namespace lens::soundness
