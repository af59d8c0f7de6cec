// Affine maps and sets, and the ops that compute with them.

#include "test/soundness/Generator/Parts.h"

using namespace mlir;

namespace lens::soundness {
namespace {

/// Gathers the operands of expressions as they are made up.
class Expressions {
public:
  /// Loops and conditions take only values that have an affine role.
  Expressions(Writer &w, bool needsRoles) : w(w), needsRoles(needsRoles) {}

  std::string expression(int depth) {
    if (depth == 0)
      return operand();
    std::string lhs = expression(w.between(0, depth - 1));
    switch (w.between(0, 5)) {
    case 0:
      return formatv("({0} + {1})", lhs, w.between(-8, 8));
    case 1:
      return formatv("({0} * {1})", lhs, w.pick({-3, -1, 2, 2, 3, 4, 8}));
    case 2:
    case 3: {
      std::string rhs = expression(depth - 1);
      return formatv("({0} {1} {2})", lhs, w.pick({"+", "-"}), rhs);
    }
    default:
      StringRef op = w.pick({"mod", "floordiv", "ceildiv"});
      if (needsRoles || w.chance(85))
        return formatv("({0} {1} {2})", lhs, op, w.between(2, 8));
      Name factor = positiveValue(w, w.index);
      return formatv("({0} {1} {2})", lhs, w.chance(30) ? "*" : op,
                     bind(symbols, "s", factor));
    }
  }

  /// As in `affine_map<(d0)[s0] -> (body)>(%i)[%n]`.
  std::string finish(StringRef kind, StringRef separator,
                     ArrayRef<std::string> body) const {
    return formatv("{0}<({1})[{2}] {3} ({4})>({5})[{6}]", kind,
                   listPlaceholders("d", dimensions.size()),
                   listPlaceholders("s", symbols.size()), separator,
                   llvm::join(body, ", "), listNames(dimensions),
                   listNames(symbols));
  }

private:
  static std::string listPlaceholders(StringRef prefix, size_t count) {
    SmallVector<std::string> names;
    for (size_t position : llvm::seq(count))
      names.push_back((prefix + Twine(position)).str());
    return llvm::join(names, ", ");
  }

  static std::string bind(Names &operands, StringRef prefix, const Name &name) {
    operands.push_back(name);
    return (prefix + Twine(operands.size() - 1)).str();
  }

  Name valueWithRole() {
    if (w.depth() == 1)
      return smallValue(w, w.index);
    auto known = w.recall([&](const Name &name) {
      return name.type == w.index && name.role != AffineRole::None;
    });
    return known ? *known : w.constant(w.index, w.between(0, 8));
  }

  std::string operand() {
    Name name = needsRoles ? valueWithRole() : someValue(w, w.index);
    if (name.role == AffineRole::Symbol && w.chance(60))
      return bind(symbols, "s", name);
    return bind(dimensions, "d", name);
  }

  Writer &w;
  bool needsRoles;
  Names dimensions;
  Names symbols;
};

} // namespace

std::string someAffineBound(Writer &w, bool isUpper) {
  auto constant = [&] {
    return std::to_string(isUpper ? w.between(0, 16) : w.between(-4, 4));
  };
  if (w.chance(isUpper ? 30 : 60))
    return constant();
  Expressions expressions(w, /*needsRoles=*/true);
  SmallVector<std::string> limits{expressions.expression(w.between(0, 1))};
  while (w.chance(45))
    limits.push_back(w.chance(60) ? constant() : expressions.expression(1));
  return (isUpper ? "min " : "max ") +
         expressions.finish("affine_map", "->", limits);
}

std::string someAffineCondition(Writer &w) {
  Expressions expressions(w, /*needsRoles=*/true);
  SmallVector<std::string> constraints;
  do {
    std::string lhs = expressions.expression(w.between(0, 2));
    StringRef comparison = w.pick({">=", ">=", "<=", "<=", "=="});
    constraints.push_back(
        formatv("{0} {1} {2}", lhs, comparison, w.between(0, 5)));
  } while (w.chance(30));
  return expressions.finish("affine_set", ":", constraints);
}

void writeAffineMap(Writer &w) {
  Expressions expressions(w, /*needsRoles=*/false);
  StringRef op = w.pick({"apply", "apply", "min", "max"});
  SmallVector<std::string> results{expressions.expression(w.between(1, 3))};
  if (op != "apply") {
    do
      results.push_back(w.chance(50) ? std::to_string(w.between(-4, 16))
                                     : expressions.expression(1));
    while (w.chance(25));
  }
  w.define(w.index, "affine." + op + " " +
                        expressions.finish("affine_map", "->", results));
}

static Names someBasis(Writer &w) {
  Names basis;
  for (int64_t left = w.between(2, 3); left > 0; --left)
    basis.push_back(w.chance(25) ? positiveValue(w, w.index)
                                 : Name{std::to_string(w.between(1, 8))});
  return basis;
}

static Name reduceModulo(Writer &w, const Name &value, const Name &size) {
  return binary(w, "remui", value,
                size.type ? size : w.constant(w.index, std::stoi(size.text)));
}

void writeLinearize(Writer &w) {
  Names basis = someBasis(w);
  bool isDisjoint = w.chance(40);
  bool hasOuterBound = w.chance(50);
  Names indices;
  for (const Name &size : basis) {
    Name index = someValue(w, w.index);
    bool isLimited = indices.empty() ? hasOuterBound : isDisjoint;
    indices.push_back(isLimited ? reduceModulo(w, index, size) : index);
  }
  w.define(w.index,
           formatv("affine.linearize_index {0}[{1}] by ({2}) : index",
                   isDisjoint ? "disjoint " : "", listNames(indices),
                   listNames(ArrayRef(basis).drop_front(!hasOuterBound))));
}

void writeDelinearize(Writer &w) {
  Names basis = someBasis(w);
  bool hasOuterBound = w.chance(40);
  Name linear = hasOuterBound ? smallValue(w, w.index) : someValue(w, w.index);
  Names results = w.results(SmallVector<Type>(basis.size(), w.index));
  w.line(formatv("{0}affine.delinearize_index {1} into ({2}) : {3}",
                 assign(results), linear,
                 listNames(ArrayRef(basis).drop_front(!hasOuterBound)),
                 listTypes(results)));
  w.offer(results);
}

} // namespace lens::soundness
