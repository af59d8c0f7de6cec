// Loops, and the values that they carry.

#include "test/soundness/Generator/Parts.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace lens::soundness {
namespace {

struct Span {
  Name from;
  Name to;
};

/// What ends a loop that has no variable of its own.
struct Counter {
  Name start;
  Name limit;
  StringRef predicate;
  StringRef op;
  Name step;

  Name test(Writer &w, const Name &count) const {
    Name goesOn = compare(w, predicate, count, limit);
    return w.chance(15) ? binary(w, "andi", goesOn, someCondition(w)) : goesOn;
  }
  Name advance(Writer &w, const Name &count) const {
    return binary(w, op, count, step);
  }
};

} // namespace

static Names writeForCarrying(Writer &w, ArrayRef<Name> inits);

static Span someSpan(Writer &w, Type type) {
  if (w.chance(20)) {
    // A short way from anywhere, even from the end of the type.
    Name from = someValues(w, type).front();
    return {from, binary(w, "addi", from, smallValue(w, type))};
  }
  Name from = w.chance(25)   ? smallValue(w, type)
              : w.chance(70) ? w.constant(type, 0)
                             : w.constant(type, w.between(-6, 6));
  bool isNarrow = type.isInteger(4) || type.isInteger(8);
  return {from, w.chance(isNarrow ? 40 : 5) ? someValues(w, type).front()
                                            : smallValue(w, type)};
}

static Counter someCounter(Writer &w) {
  Type type = someCountingType(w);
  if (w.chance(10))
    return {someValue(w, type), w.constant(type, 0), w.pick({"ne", "sgt"}),
            "shrui", w.constant(type, w.between(1, 3))};
  auto [low, high] = someSpan(w, type);
  if (w.chance(8))
    return {w.constant(type, 1), high, "ult", "muli", w.constant(type, 3)};
  if (w.chance(10))
    return {low, high, "ne", "addi", w.constant(type, w.pick({1, 1, 1, 2}))};
  if (w.chance(30))
    return {high, low, w.pick({"sgt", "sge", "ugt"}), "subi",
            positiveValue(w, type)};
  return {low, high, w.pick({"slt", "slt", "sle", "ult", "ule"}), "addi",
          positiveValue(w, type)};
}

static Name grow(Writer &w, const Name &value) {
  return addConstant(w, value, w.pick({1, 1, 1, 2, 3, 4, 8, 50, -1, -2, -7}));
}

static Name growInBranch(Writer &w, const Name &value) {
  Name condition = someCondition(w);
  Names result = w.results(value.type);
  w.open(assign(result) + "scf.if " + condition.text + arrow(result));
  w.line("scf.yield " + listOperands(grow(w, value)));
  w.reopen("else");
  w.line("scf.yield " + listOperands(w.chance(70) ? value : grow(w, value)));
  w.close(result);
  return result.front();
}

static Name someSuccessorOf(Writer &w, const Name &value) {
  switch (w.between(0, 10)) {
  case 0:
    return value;
  case 1:
    return someValue(w, value.type);
  case 2: {
    Name grown = grow(w, value);
    return select(w, someCondition(w), grown, value);
  }
  case 3:
    return growInBranch(w, value);
  case 4:
    return w.loopDepth < 2 ? writeForCarrying(w, value).front()
                           : grow(w, value);
  case 5:
  case 6: {
    Name other = someValues(w, value.type).front();
    return binary(w, w.pick({"addi", "addi", "subi", "muli", "maxsi", "minsi"}),
                  value, other);
  }
  case 7: {
    Name grown = grow(w, value);
    Name limit = w.constant(value.type, w.pick({3, 5, 7}));
    return binary(w, w.pick({"remui", "remsi", "andi", "minsi"}), grown, limit);
  }
  default:
    return grow(w, value);
  }
}

/// Writes a body, and returns what it hands to the next iteration.
static Names writeBody(Writer &w, ArrayRef<Name> carried) {
  llvm::SaveAndRestore depth(w.loopDepth, w.loopDepth + 1);
  writeStatements(w, 3);
  Names next;
  for (const Name &value : carried)
    next.push_back(someSuccessorOf(w, value));
  if (next.size() > 1 && next[0].type == next[1].type && w.chance(25))
    std::swap(next[0], next[1]);
  return next;
}

static Names someInits(Writer &w, int most) {
  Names inits;
  for (Type type : someTypes(w, most))
    inits.push_back(w.chance(60) ? someConstant(w, type) : someValue(w, type));
  return inits;
}

/// As in `%a = %x, %b = %y`.
static std::string listBindings(ArrayRef<Name> names, ArrayRef<Name> values) {
  SmallVector<std::string> bindings;
  for (auto [name, value] : llvm::zip_equal(names, values))
    bindings.push_back(name.text + " = " + value.text);
  return llvm::join(bindings, ", ");
}

static Name freshVariable(Writer &w, Type type) {
  Name variable = w.fresh(type, "%i");
  variable.isSmall = true;
  return variable;
}

static Names writeForCarrying(Writer &w, ArrayRef<Name> inits) {
  bool isAffine = w.chance(30);
  Type type = isAffine || w.chance(40) ? w.index : someCountingType(w);
  Name variable = freshVariable(w, type);
  Names carried = w.arguments(typesOf(inits));
  Names results = w.results(typesOf(inits));
  std::string carries;
  if (!inits.empty())
    carries =
        " iter_args(" + listBindings(carried, inits) + ")" + arrow(results);

  if (isAffine) {
    variable.role = AffineRole::Dimension;
    std::string from = someAffineBound(w, /*isUpper=*/false);
    std::string to = someAffineBound(w, /*isUpper=*/true);
    w.open(formatv("{0}affine.for {1} = {2} to {3} step {4}{5}",
                   assign(results), variable, from, to, w.pick({1, 1, 2, 3, 4}),
                   carries));
  } else {
    auto [from, to] = someSpan(w, type);
    Name step = positiveValue(w, type);
    w.open(formatv("{0}scf.for {1}{2} = {3} to {4} step {5}{6} : {7}",
                   assign(results), w.chance(20) ? "unsigned " : "", variable,
                   from, to, step, carries, type));
  }
  w.offer(carried);
  w.offer(variable);
  Names next = writeBody(w, carried);
  if (!next.empty())
    w.line((isAffine ? "affine.yield " : "scf.yield ") + listOperands(next));
  w.close(results);
  return results;
}

void writeFor(Writer &w) { writeForCarrying(w, someInits(w, 3)); }

static void writeReduction(Writer &w, const Name &share) {
  Names partial = w.arguments({share.type, share.type});
  w.open("scf.reduce(" + listOperands(share) + ")");
  w.startBlock(w.freshLabel(), w.scopeSize(), partial);
  Name combined =
      binary(w, w.pick({"addi", "maxsi", "minui"}), partial[0], partial[1]);
  w.line("scf.reduce.return " + listOperands(combined));
  w.close();
}

void writeParallel(Writer &w) {
  Names variables, froms, tos, steps;
  for (int64_t left = w.between(1, 2); left > 0; --left) {
    auto [from, to] = someSpan(w, w.index);
    variables.push_back(freshVariable(w, w.index));
    froms.push_back(from);
    tos.push_back(to);
    steps.push_back(positiveValue(w, w.index));
  }
  std::string space =
      formatv("({0}) = ({1}) to ({2}) step ({3})", listNames(variables),
              listNames(froms), listNames(tos), listNames(steps));
  bool isForall = w.chance(50);
  Names inits = someInits(w, isForall ? 0 : 1);
  Names results = w.results(typesOf(inits));
  if (!inits.empty())
    space += " init (" + listNames(inits) + ")" + arrow(results);
  if (isForall && w.chance(40))
    space = formatv("({0}) in ({1})", listNames(variables), listNames(tos));

  w.open(assign(results) + (isForall ? "scf.forall " : "scf.parallel ") + space,
         variables);
  writeBody(w, {});
  if (!results.empty())
    writeReduction(w, someValue(w, results.front().type));
  w.close(results);
}

/// The counter goes first.
static Names someInitsWith(Writer &w, const Counter &counter) {
  Names inits = someInits(w, 2);
  inits.insert(inits.begin(), counter.start);
  return inits;
}

static Names writeCountedBody(Writer &w, const Counter &counter,
                              ArrayRef<Name> carried) {
  w.offer(carried.front());
  Names next = writeBody(w, carried.drop_front());
  next.insert(next.begin(), counter.advance(w, carried.front()));
  return next;
}

void writeWhile(Writer &w) {
  Counter counter = someCounter(w);
  Names inits = someInitsWith(w, counter);
  Names before = w.arguments(typesOf(inits));
  Names after = w.arguments(typesOf(inits));
  Names results = w.results(typesOf(inits));
  bool testsFirst = w.chance(70);

  w.open(formatv("{0}scf.while ({1}) : ({2}) -> ({2})", assign(results),
                 listBindings(before, inits), listTypes(inits)),
         before);
  Names tested = testsFirst ? before : writeCountedBody(w, counter, before);
  w.line(formatv("scf.condition({0}) {1}", counter.test(w, tested.front()),
                 listOperands(tested)));
  w.reopen("do");
  w.startBlock(w.freshLabel(), w.scopeSize(), after);
  Names next = testsFirst ? writeCountedBody(w, counter, after) : after;
  w.line("scf.yield " + listOperands(next));
  w.close(results);
}

void writeBlockLoop(Writer &w) {
  if (!w.allowsBlocks())
    return writeWhile(w);
  Counter counter = someCounter(w);
  Names inits = someInitsWith(w, counter);
  Names carried = w.arguments(typesOf(inits));
  std::string header = w.freshLabel();
  std::string exit = w.freshLabel();
  w.line("cf.br " + successor(header, inits));
  w.startBlock(header, w.scopeSize(), carried);
  size_t visible = w.scopeSize();

  bool testsFirst = w.chance(65);
  if (testsFirst) {
    std::string body = w.freshLabel();
    w.line(formatv("cf.cond_br {0}, {1}, {2}", counter.test(w, carried.front()),
                   body, successor(exit, carried)));
    w.startBlock(body, visible);
  }
  Names next = writeCountedBody(w, counter, carried);
  if (testsFirst && w.chance(75)) {
    w.line("cf.br " + successor(header, next));
  } else {
    Name goesOn = testsFirst ? someCondition(w) : counter.test(w, next.front());
    w.line(formatv("cf.cond_br {0}, {1}, {2}", goesOn, successor(header, next),
                   successor(exit, next)));
  }
  w.startBlock(exit, visible, w.arguments(typesOf(inits)));
}

} // namespace lens::soundness
