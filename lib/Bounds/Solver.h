// What is known about integer variables, and what follows from it.
//
// Each variable is described only in terms of older ones. So a sum is bounded
// by replacing its newest variable, again and again, with one of its limits,
// and terms that are related cancel on the way.

#ifndef LENS_BOUNDS_SOLVER_H
#define LENS_BOUNDS_SOLVER_H

#include "lib/Bounds/Domain.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include <deque>
#include <map>

namespace lens::bounds {

/// The ops that set a limit, the nearest first.
using Causes = SmallVector<mlir::Operation *, 3>;

struct Estimate {
  Wide value;
  Causes causes;

  bool operator<(const Estimate &other) const { return value < other.value; }
};

/// `divisor * variable` is at most, or at least, `form`.
struct Limit {
  bool isUpper;
  Linear form;
  Wide divisor;
  mlir::Operation *cause;
};

/// A comparison as the user would write it. It is for display alone.
struct Relation {
  StringRef comparison;
  Linear other;
};

/// The facts about a variable that a condition can narrow within a scope.
struct Knowledge {
  Interval range;
  Causes minCauses;
  Causes maxCauses;
  SmallVector<Relation, 0> relations;
};

/// Why a variable has no range.
struct UnboundedReason {
  enum class Kind : uint8_t { Input, NoModel, Wraps, Carried };
  Kind kind = Kind::NoModel;
  mlir::Value value;
};

/// The variable may be `form + added`, modulo its width.
struct Origin {
  Linear form;
  Interval added = {0, 0};
};

/// The signed value of an integer, a dynamic size, or a part of an expression.
/// One without an `exact` form is an *atom*.
struct Variable {
  /// Null for a part of an expression.
  mlir::Value value;
  std::optional<int64_t> dim;
  unsigned width = 64;

  Knowledge known;
  /// As they were without the conditions that came after its definition.
  Interval definedRange;
  size_t definedRelations = 0;
  Congruence congruence;
  /// From `InferIntRangeInterface`, which also knows the unsigned range. For an
  /// integer of more than 64 bits, this is all there is.
  std::optional<mlir::ConstantIntRanges> bits;
  UnboundedReason whyUnbounded;

  /// Over atoms.
  Linear exact = Linear::invalid();
  /// Over named scalars, and modulo the width.
  Linear sum = Linear::invalid();
  /// A quotient is `dividend / divisor`, rounded down.
  Linear dividend = Linear::invalid();
  Wide divisor = 1;
  SmallVector<Limit, 0> limits;
  /// Over atoms. If there are any, it is exactly one of them.
  SmallVector<Linear, 0> alternatives;
  /// If there are any, one of them holds.
  SmallVector<Origin, 0> origins;

  bool isCounter = false;

  /// Whether each end of `range` is so far out that it counts as unbounded.
  std::pair<bool, bool> openEnds(Interval range) const;
  std::pair<bool, bool> openEnds() const { return openEnds(known.range); }
  /// A sum that holds only modulo a narrow width does not hold modulo a wider
  /// one.
  bool hasSumFor(unsigned otherWidth) const {
    return sum.isValid() && (width >= otherWidth || sum == exact);
  }
  bool isWide() const { return width > 64; }
  Interval typeRange() const {
    Interval all = Interval::ofWidth(std::min(width, 64U));
    return dim ? Interval{0, all.max} : all;
  }
};

class Solver {
public:
  /// Conditions that are assumed while this lives end with it.
  class Scope {
  public:
    explicit Scope(Solver &solver);
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope();

  private:
    Solver &solver;
    size_t undoSize;
    size_t quotientCount;
    bool wasDead;
  };

  VarId add(mlir::Value value, std::optional<int64_t> dim, unsigned width);
  VarId size() const { return variables.size(); }
  /// Forgets the variables from `end` on, whose scopes must have ended.
  void truncate(VarId end) { variables.resize(end); }
  /// References stay valid as variables are added.
  Variable &operator[](VarId var) { return variables[var]; }
  const Variable &operator[](VarId var) const { return variables[var]; }

  /// The same value, over atoms.
  Linear expand(const Linear &form) const;
  /// The same value modulo 2 to the `width`, over the earliest variables.
  Linear expandModular(const Linear &form, unsigned width) const;
  Estimate maximum(const Linear &form) const;
  Estimate minimum(const Linear &form) const;
  Interval range(const Linear &form) const {
    return {minimum(form).value, maximum(form).value};
  }
  Congruence congruence(const Linear &form) const;
  /// What is known of `var` under the present conditions.
  Knowledge knowledgeOf(VarId var) const;
  /// `dividend` over a positive `divisor`, rounded down.
  Linear quotient(const Linear &dividend, Wide divisor, mlir::Operation *cause);

  // These describe a variable that is being defined.
  void narrow(VarId var, bool isUpper, const Estimate &limit,
              mlir::Operation *cause);
  void narrow(VarId var, Interval range, mlir::Operation *cause);
  void addLimit(VarId var, bool isUpper, const Linear &form,
                mlir::Operation *cause);

  /// Takes the reason for a missing limit from an unbounded term of `form`.
  void inheritWhyUnbounded(VarId var, const Linear &form);

  // These hold until the present scope ends.
  void assumeNonNegative(const Linear &form, mlir::Operation *cause);
  void assumeRelation(VarId var, Relation relation);
  void assumeFalse() { dead = true; }
  /// Forgets that the conditions contradict one another, which is always safe.
  void assumeReachable() { dead = false; }

  bool hasAssumptions() const { return !undo.empty(); }
  /// Whether the present conditions cannot all hold.
  bool isDead() const { return dead; }

private:
  struct Saved {
    VarId var;
    Knowledge known;
    size_t limitCount;
  };
  using QuotientKey = std::tuple<std::vector<Linear::Term>, Wide, Wide>;

  Estimate maximize(const Linear &form, int &budget) const;
  Estimate plainMaximum(const Linear &form) const;
  Congruence plainCongruence(const Linear &form) const;
  void narrowEachTerm(const Linear &nonNegative, mlir::Operation *cause);
  void save(VarId var);

  std::deque<Variable> variables;
  std::vector<Saved> undo;
  /// Equal quotients are one variable, so that they cancel.
  std::map<QuotientKey, VarId> quotients;
  std::vector<QuotientKey> quotientOrder;
  bool dead = false;
};

} // namespace lens::bounds

#endif
