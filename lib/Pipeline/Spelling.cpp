#include "lib/Pipeline/Spelling.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Syntax/Dialects.h"

namespace lens {

/// Neighbours share their anchors. Two of `any` must stay apart, since each
/// takes only the ops that suit all of its passes.
std::string spellCalls(ArrayRef<PassCall> calls) {
  auto canShare = [](const Anchor &left, const Anchor &right) {
    return left.op == "any" ? left == right : left.op == right.op;
  };
  std::string text;
  ArrayRef<Anchor> open;
  for (const PassCall &call : calls) {
    size_t shared =
        std::ranges::mismatch(open, call.anchors, canShare).in1 - open.begin();
    text.append(open.size() - shared, ')');
    if (!text.empty())
      text += ',';
    open = call.anchors;
    for (const Anchor &anchor : open.drop_front(shared))
      text += anchor.op + "(";
    text += call.name;
    if (!call.options.empty())
      text += "{" + call.options + "}";
  }
  return text.append(open.size(), ')');
}

static std::string spellSettings(const Pipeline &pipeline) {
  std::string text;
  for (const auto &[name, value] : pipeline.settings)
    text +=
        "--" + name + (value.empty() ? "" : "=" + quoteForShell(value)) + " ";
  return text;
}

std::string spellPipeline(const Pipeline &pipeline) {
  std::string calls = spellCalls(pipeline.passes);
  // Such an outermost anchor would be taken for the top module.
  if (StringRef(calls).starts_with("builtin.module(") ||
      StringRef(calls).starts_with("any("))
    calls = "any(" + calls + ")";
  std::string settings = spellSettings(pipeline);
  return settings.empty()
             ? calls
             : settings + "--pass-pipeline=" + quoteForShell(calls);
}

std::string spellOptFlags(const Pipeline &pipeline) {
  std::string top =
      pipeline.has("no-implicit-module") ? "any(" : "builtin.module(";
  return spellSettings(pipeline) + "--pass-pipeline=" +
         quoteForShell(top + spellCalls(pipeline.passes) + ")");
}

StringRef flagForDialectsOf(const Listing &ir) {
  auto isKnown = [](StringRef dialect) {
    return findTopic(catalog().dialects, dialect) != nullptr;
  };
  auto ops = countDialects(ir, 0, ir.ops.size());
  bool areKnown = llvm::all_of(llvm::make_first_range(ops), isKnown) &&
                  llvm::all_of(dialectsOfTypesAndAttributes(ir.text), isKnown);
  return areKnown ? "" : "--allow-unregistered-dialect ";
}

} // namespace lens
