#include "lib/Trace/UnmatchedAnchor.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Dialects.h"

namespace lens {

constexpr StringLiteral anyOp = "any";
constexpr StringLiteral topModule = "the top module";

/// Sees the usual match without indexing the IR, which a rerun may never need.
static bool isMemberOfTop(StringRef printed, StringRef anchor) {
  return findFast(printed,
                  anchor == anyOp ? "\n    " : "\n  " + anchor.str() + " ") !=
         StringRef::npos;
}

static bool matches(const Listing &ir, Id op, StringRef anchor) {
  return anchor == anyOp || fullNameOf(ir, op) == anchor;
}

/// The anchors that lead from the top op to `op`.
static SmallVector<std::string> anchorsOf(const Listing &ir, Id op) {
  SmallVector<std::string> anchors;
  for (; ir.ops[op].parent != noId; op = ir.ops[op].parent)
    anchors.insert(anchors.begin(), fullNameOf(ir, op));
  return anchors;
}

static std::string describePlace(ArrayRef<std::string> anchors) {
  return anchors.empty() ? topModule.str() : llvm::join(anchors, "/");
}

/// Tells where there are ops that the pass could run on.
static std::string adviseOnNesting(const Listing &ir, const StepName &step,
                                   StringRef wanted) {
  for (Id op : llvm::seq<Id>(ir.ops.size())) {
    if (ir.ops[op].kind == OpKind::Declaration || ir.ops[op].parent == noId ||
        fullNameOf(ir, op) != wanted)
      continue;
    SmallVector<std::string> anchors = anchorsOf(ir, op);
    std::string place = describePlace(ArrayRef(anchors).drop_back());
    // A pipeline that starts with the top module's name is read as that one's.
    if (anchors.front() == "builtin.module")
      anchors.insert(anchors.begin(), "builtin.module");
    return formatv(". The {0} ops are directly under {1}, where {2}({3}{4} "
                   "would reach them",
                   wanted, place, llvm::join(anchors, "("), step.pass,
                   std::string(anchors.size(), ')'));
  }
  for (auto [op, syntax] : llvm::enumerate(ir.ops))
    if (syntax.kind == OpKind::Function && classifyOp(wanted) == syntax.kind)
      return ". The functions here are " + fullNameOf(ir, op) + " ops";
  return "";
}

static std::optional<std::string> explainAnchor(const TracedStep &step) {
  // A log knows only the anchors of the ops that it has dumped.
  if (step.outcome.status != StepStatus::Unchanged || !step.ir ||
      step.name.anchor.empty() || !step.name.call ||
      isMemberOfTop(step.ir->text().str(), step.name.anchor))
    return std::nullopt;

  const Listing &ir = *step.listing();
  auto anchors = llvm::to_vector_of<std::string>(
      llvm::split(StringRef(step.name.anchor), '/'));
  std::vector<Id> reached = ir.siblings(0, ir.ops.size());
  for (auto [depth, anchor] : llvm::enumerate(anchors)) {
    // The step has its own warning for a name that is no op.
    if (anchor != anyOp && !findTopic(catalog().ops, anchor) &&
        !step.outcome.diagnostics.empty())
      return std::nullopt;
    std::vector<Id> inside;
    for (Id parent : reached)
      for (Id op : ir.childrenOf(parent))
        if (matches(ir, op, anchor))
          inside.push_back(op);
    if (inside.empty())
      return formatv("'{0}' ran on no op. The pipeline asks for {1} inside "
                     "{2}, and there is none{3}",
                     step.name.pass, anchor == anyOp ? "an op" : "a " + anchor,
                     describePlace(ArrayRef(anchors).take_front(depth)),
                     adviseOnNesting(ir, step.name, anchors.back()));
    reached = std::move(inside);
  }
  return std::nullopt;
}

std::vector<Diagnostic> diagnosticsToShow(const TracedStep &step) {
  std::vector<Diagnostic> diagnostics = step.outcome.diagnostics;
  if (std::optional<std::string> reason = explainAnchor(step))
    diagnostics.push_back({Severity::Warning, std::move(*reason)});
  return diagnostics;
}

} // namespace lens
