// Puts what the analysis found into the user's names and places.

#include "lib/Bounds/Describe.h"
#include "lib/Bounds/Witness.h"
#include "lib/Support/Strings.h"

using namespace mlir;
using namespace lens::bounds;

namespace lens {

constexpr size_t maxChoicesShown = 6;

static std::string print(Wide number) {
  return llvm::toString(APInt(128, {static_cast<uint64_t>(number),
                                    static_cast<uint64_t>(number >> 64)}),
                        10, /*Signed=*/true);
}

namespace {

class FactsBuilder {
public:
  explicit FactsBuilder(const ParsedSlice &slice)
      : slice(slice), values(slice.ownedValues()), analysis(slice.module()),
        solver(analysis.solver) {
    for (const NamedValue &named : values)
      names[named.value] = &named;
  }

  Facts run() const {
    Facts facts = describeTypes(values);
    for (auto [named, value] : llvm::zip_equal(values, facts.values))
      addBounds(named.value, value);
    for (const auto &[op, uses] : analysis.guardedUses)
      for (const auto &[var, known] : uses)
        if (std::optional<Offset> offset = slice.ownedOffsetOf(op);
            offset && nameOf(var))
          facts.uses.push_back({*offset, names.at(solver[var].value)->offset,
                                *nameOf(var),
                                describe(var, known, op->getParentRegion())});
    for (const auto &[op, record] : analysis.accesses)
      if (std::optional<Offset> offset = slice.ownedOffsetOf(op))
        facts.accesses.push_back(judge(op, *offset, record));
    facts.sort();
    return facts;
  }

private:
  void addBounds(Value value, ValueFacts &facts) const {
    auto boundOf = [&](std::optional<int64_t> dim) {
      std::optional<VarId> var = analysis.find(value, dim);
      return var ? describe(*var, solver[*var].known, value.getParentRegion())
                 : Bound();
    };
    if (value.getType().isIntOrIndex()) {
      facts.bound = boundOf(std::nullopt);
      std::optional<VarId> var = analysis.find(value);
      facts.isLoopVariable = var && solver[*var].isCounter;
    } else if (isa<MemRefType, RankedTensorType>(value.getType())) {
      for (auto [dim, size] :
           llvm::enumerate(cast<ShapedType>(value.getType()).getShape())) {
        bool isDynamic = ShapedType::isDynamic(size);
        facts.sizes.push_back(
            {isDynamic ? boundOf(dim) : Bound{size, size}, isDynamic});
        facts.sizes.back().bound.min = facts.sizes.back().bound.min.value_or(0);
      }
    }
  }

  Bound describe(VarId var, const Knowledge &known, Region *region) const {
    const bounds::Variable &variable = solver[var];
    Bound bound;
    if (variable.isWide()) {
      if (variable.bits) {
        bound.min = variable.bits->smin().trySExtValue();
        bound.max = variable.bits->smax().trySExtValue();
      }
    } else if (variable.width == 1) {
      if (known.range.isConstant())
        bound.min = bound.max = -static_cast<int64_t>(known.range.min);
    } else {
      setLimits(bound, variable.openEnds(known.range), known);
      if (!variable.sum.isConstant())
        bound.equals = spell(variable.sum, var, region);
      for (const Relation &relation : known.relations)
        if (std::optional<std::string> other =
                spell(relation.other, var, region);
            other && !relation.other.isConstant() && !bound.isConstant())
          bound.relations.push_back(relation.comparison.str() + " " + *other);
      if (!bound.equals && !variable.exact.isConstant())
        if (std::optional<std::string> exact =
                spell(variable.exact, var, region))
          bound.relations.push_back("== " + *exact);
      if (variable.congruence.modulus() > 1 && !bound.isConstant()) {
        bound.stride = static_cast<int64_t>(variable.congruence.modulus());
        bound.remainder = static_cast<int64_t>(variable.congruence.remainder());
      }
    }
    if (variable.width > 1 && (!bound.min || !bound.max))
      bound.gap = explain(variable.whyUnbounded);
    return bound;
  }

  void setLimits(Bound &bound, std::pair<bool, bool> openEnds,
                 const Knowledge &known) const {
    if (!openEnds.first) {
      bound.min = static_cast<int64_t>(known.range.min);
      bound.minCauses = causesOf(known.minCauses);
    }
    if (!openEnds.second) {
      bound.max = static_cast<int64_t>(known.range.max);
      bound.maxCauses = causesOf(known.maxCauses);
    }
  }

  std::vector<Cause> causesOf(const Causes &ops) const {
    std::vector<Cause> causes;
    for (Operation *op : ops)
      if (std::optional<Offset> offset = slice.ownedOffsetOf(op))
        causes.push_back({op->getName().getStringRef().str(), *offset});
    return causes;
  }

  std::optional<Cause> explain(UnboundedReason whyUnbounded) const {
    const NamedValue *named = names.lookup(whyUnbounded.value);
    if (!named)
      return std::nullopt;
    Operation *op = whyUnbounded.value.getDefiningOp();
    OperationName opName =
        (op ? op : whyUnbounded.value.getParentBlock()->getParentOp())
            ->getName();
    constexpr std::array sentences = {
        "{0} is an argument of the {1}, and so can be anything",
        "no rule limits {0}, which comes from {1}",
        "the {1} that gives {0} may wrap around",
        "{0} changes from one trip of a loop ({1}) to the next"};
    return Cause{formatv(sentences[llvm::to_underlying(whyUnbounded.kind)],
                         named->name, opName),
                 named->offset};
  }

  std::optional<std::string> nameOf(VarId var) const {
    const NamedValue *named = names.lookup(solver[var].value);
    if (!named)
      return std::nullopt;
    return solver[var].dim
               ? formatv("dim({0}, {1})", named->name, *solver[var].dim).str()
               : named->name;
  }

  /// Nothing if a term is `subject` itself, or has no name in `region`.
  std::optional<std::string> spell(const Linear &form,
                                   std::optional<VarId> subject = {},
                                   Region *region = nullptr) const {
    if (!form.isValid() ||
        !Interval::ofWidth(64).contains({form.constant(), form.constant()}))
      return std::nullopt;
    std::string text;
    auto append = [&](Wide factor, const std::string &name) {
      if (text.empty())
        text += factor < 0 ? "-" : "";
      else
        text += factor < 0 ? " - " : " + ";
      Wide magnitude = factor < 0 ? -factor : factor;
      if (name.empty() || magnitude != 1)
        text += print(magnitude) + (name.empty() ? "" : " * ");
      text += name;
    };
    for (auto [var, factor] : form.terms()) {
      std::optional<std::string> name = nameOf(var);
      if (!name || var == subject || (region && !isInScope(var, region)))
        return std::nullopt;
      append(factor, *name);
    }
    if (form.constant() != 0 || text.empty())
      append(form.constant(), "");
    return text;
  }

  bool isInScope(VarId var, Region *region) const {
    return Value(solver[var].value).getParentRegion()->isAncestor(region);
  }

  AccessFacts judge(Operation *op, Offset offset,
                    const AccessRecord &record) const {
    AccessFacts facts{offset, op->getName().getStringRef().str(),
                      AccessVerdict::InBounds};
    const NamedValue *shaped = names.lookup(record.shaped);
    facts.definition = shaped ? shaped->offset : offset;
    facts.name = shaped ? shaped->name : "";
    if (record.dims.empty())
      return facts;
    std::optional<Witness> witness = findWitness(analysis, op);
    const Coverage &coverage =
        witness ? *witness->coverage : record.dims.front();
    facts.dim = coverage.dim;
    std::string where = formatv("dimension {0}{1}", coverage.dim,
                                shaped ? " of " + shaped->name : "");
    const NamedValue *index = names.lookup(coverage.index);
    std::string subject = index ? "index " + index->name : "the index";
    if (coverage.last != coverage.first)
      subject = index ? "the access from " + index->name : "the access";

    facts.verdict =
        witness ? AccessVerdict::OutOfBounds : AccessVerdict::NotKnown;
    if (witness) {
      facts.explanation =
          formatv("{0} reaches {1}, but {2} has size {3}{4}", subject,
                  print(witness->index), where, print(witness->size),
                  describeChoices(*witness));
      facts.causes = causesOf(witness->index < 0 ? coverage.reach.minCauses
                                                 : coverage.reach.maxCauses);
      return facts;
    }
    facts.explanation = describeUnproved(coverage, subject, where);
    return facts;
  }

  std::string describeUnproved(const Coverage &coverage, StringRef subject,
                               StringRef where) const {
    if (coverage.first.isValid() && !coverage.last.isValid())
      return formatv("how far it reaches along {0} is not known", where);
    Bound reach;
    setLimits(reach, bounds::Variable().openEnds(coverage.reach.range),
              coverage.reach);
    Linear size = solver.expand(coverage.size);
    bool isOwnSize = size == coverage.size && !size.isConstant();
    std::string text = formatv(
        "{0} {1}, and {2} has {3}", subject,
        reach.hasRange() ? "is within " + reach.interval()
                         : "has no known range",
        where,
        isOwnSize || !spell(size) ? "a dynamic size" : "size " + *spell(size));
    if (coverage.isGuarded)
      return text + ". This op need not touch all that it spans";
    if (coverage.isProvedOutside)
      return text + ". That is outside whenever the op runs, but no execution "
                    "was found in which it does";
    return text;
  }

  std::string describeChoices(const Witness &witness) const {
    std::vector<std::string> choices;
    for (auto [var, value] : witness.choices)
      if (std::optional<std::string> name = nameOf(var);
          name && !solver[var].known.range.isConstant() &&
          choices.size() < maxChoicesShown)
        choices.push_back(*name + " = " +
                          print(solver[var].width == 1 ? -value : value));
    return choices.empty() ? ""
                           : ". It happens when " + llvm::join(choices, ", ");
  }

  const ParsedSlice &slice;
  std::vector<NamedValue> values;
  DenseMap<Value, const NamedValue *> names;
  Analysis analysis;
  const Solver &solver;
};

} // namespace

Facts analyzeBounds(const ParsedSlice &slice) {
  return FactsBuilder(slice).run();
}

} // namespace lens
