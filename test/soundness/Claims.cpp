#include "test/soundness/Claims.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace lens::soundness {

using Test = bool (*)(const DynamicAPInt &);

static Test testFor(StringRef comparison) {
  return llvm::StringSwitch<Test>(comparison)
      .Case("<", [](const DynamicAPInt &excess) { return excess < 0; })
      .Case("<=", [](const DynamicAPInt &excess) { return excess <= 0; })
      .Case(">", [](const DynamicAPInt &excess) { return excess > 0; })
      .Case(">=", [](const DynamicAPInt &excess) { return excess >= 0; })
      .Case("==", [](const DynamicAPInt &excess) { return excess == 0; })
      .Case("!=", [](const DynamicAPInt &excess) { return excess != 0; })
      .Default(nullptr);
}

static auto isMultipleOf(const DynamicAPInt &modulus) {
  return [modulus](const DynamicAPInt &excess) {
    return excess == 0 || (modulus != 0 && excess % modulus == 0);
  };
}

static Operation *opAfter(Value value) {
  if (Operation *definition = value.getDefiningOp())
    return definition->getNextNode();
  return &value.getParentBlock()->front();
}

namespace {

class Reader {
public:
  Reader(const ParsedSlice &slice, const Text &text) {
    for (const NamedValue &named : slice.ownedValues())
      values[named.name] = named.value;
    // An implicit terminator has the location of its parent, which comes first.
    slice.module().getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto place = dyn_cast<FileLineColLoc>(op->getLoc()))
        ops.try_emplace(
            text.line(place.getLine() - 1).begin + place.getColumn() - 1, op);
    });
  }

  Expected<Claims> read(const Facts &facts) && {
    for (const ValueFacts &value : facts.values)
      readValue(value);
    for (const UseFacts &use : facts.uses)
      readUse(use);
    for (const AccessFacts &access : facts.accesses)
      readAccess(access);
    if (!problem.empty())
      return createStringError(problem);
    return std::move(claims);
  }

private:
  void readValue(const ValueFacts &facts) {
    Value value = values.lookup(facts.name);
    if (!value) {
      problem = "there is no value " + facts.name;
      return;
    }
    if (facts.bound)
      add({"value", facts.name, {value}, *facts.bound}, opAfter(value));
    for (auto [dim, size] : llvm::enumerate(facts.sizes))
      add({"size",
           formatv("dim({0}, {1})", facts.name, dim),
           {value, dim},
           size.bound},
          opAfter(value));
  }

  void readUse(const UseFacts &facts) {
    Operation *user = ops.lookup(facts.offset);
    Value value = values.lookup(facts.name);
    if (!user || !llvm::is_contained(user->getOperands(), value)) {
      problem =
          formatv("nothing uses {0} at offset {1}", facts.name, facts.offset);
      return;
    }
    std::string name = formatv("{0} on line {1}", facts.name,
                               differential::lineOf(user->getLoc()));
    add({"use", name, {value}, facts.bound}, user);
  }

  void readAccess(const AccessFacts &facts) {
    if (Operation *op = ops.lookup(facts.offset))
      claims.accesses[op] = facts;
    else
      problem =
          formatv("there is no {0} at offset {1}", facts.op, facts.offset);
  }

  Sum readSum(StringRef text, const Subject &subject, Operation *place) {
    Expected<Sum> sum = Sum::parse(text, [&](StringRef name) {
      Value value = values.lookup(name);
      return value && dominance.properlyDominates(value, place) ? value
                                                                : Value();
    });
    if (sum)
      return std::move(*sum);
    problem = formatv("in '{0}', said of {1}: {2}", text, subject.name,
                      toString(sum.takeError()));
    return {};
  }

  void add(Subject subject, Operation *place) {
    const Bound &bound = subject.bound;
    std::vector<Claim> &list = subject.claims;
    if (bound.min)
      list.push_back({"min", formatv(">= {0}", *bound.min), testFor(">="),
                      Sum{DynamicAPInt(*bound.min)}});
    if (bound.max)
      list.push_back({"max", formatv("<= {0}", *bound.max), testFor("<="),
                      Sum{DynamicAPInt(*bound.max)}});
    if (bound.stride != 1)
      list.push_back({"stride",
                      formatv("= {0} mod {1}", bound.remainder, bound.stride),
                      isMultipleOf(DynamicAPInt(bound.stride)),
                      Sum{DynamicAPInt(bound.remainder)}});
    if (bound.equals) {
      unsigned width = subject.quantity.width();
      DynamicAPInt modulus(APInt::getOneBitSet(width + 2, width));
      list.push_back({"equals", "= " + *bound.equals, isMultipleOf(modulus),
                      readSum(*bound.equals, subject, place)});
    }
    for (const std::string &relation : bound.relations) {
      auto [comparison, sum] = StringRef(relation).split(' ');
      if (Test test = testFor(comparison))
        list.push_back(
            {"relation", relation, test, readSum(sum, subject, place)});
      else
        problem = "'" + relation + "' is not a relation";
    }
    claims.subjectsAt[place].push_back(claims.subjects.size());
    claims.subjects.push_back(std::move(subject));
  }

  llvm::StringMap<Value> values;
  DenseMap<Offset, Operation *> ops;
  DominanceInfo dominance;
  Claims claims;
  std::string problem;
};

} // namespace

Expected<Claims> Claims::from(const Facts &facts, const ParsedSlice &slice,
                              const Text &text) {
  return Reader(slice, text).read(facts);
}

} // namespace lens::soundness
