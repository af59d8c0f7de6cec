#include "test/differential/Trial.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "test/differential/Execution.h"
#include "test/differential/Interpreter/Interpreter.h"
#include "test/differential/Isolation.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
namespace json = llvm::json;

namespace lens::differential {

static Outcome judge(const Subject &subject, StringRef program) {
  std::string error;
  ScopedDiagnosticHandler handler(
      &subject.context, [&](Diagnostic &diagnostic) {
        if (error.empty() &&
            diagnostic.getSeverity() == DiagnosticSeverity::Error)
          error = formatv("line {0}: {1}", lineOf(diagnostic.getLocation()),
                          diagnostic.str());
      });
  auto module = parseSourceString<ModuleOp>(program, &subject.context);
  if (!module)
    return {Verdict::BadProgram, error};
  Execution expected = execute(*module);
  if (!expected.fault.empty())
    return {Verdict::BadProgram, expected.fault};
  Census before(*module, subject.goal);

  PassManager passes(&subject.context);
  if (failed(parsePassPipeline(subject.pipeline, passes)) ||
      failed(passes.run(*module)) || failed(verify(*module)))
    return {Verdict::InvalidIR, error.empty() ? "the pass failed" : error};

  Census after(*module, subject.goal);
  Shares shares = before.compareWith(after);
  Execution actual = execute(*module);
  if (!actual.fault.empty())
    return {Verdict::Undefined, actual.fault, shares};
  if (std::string detail = findDifference(expected, actual); !detail.empty())
    return {Verdict::WrongValue, detail, shares};
  if (std::string detail = before.findLostAttribute(after); !detail.empty())
    return {Verdict::LostAttribute, detail, shares};
  return {Verdict::Same, "", shares};
}

static std::string encode(const Outcome &outcome) {
  json::Object shares;
  for (const auto &[op, share] : outcome.shares)
    shares[op] = json::Array{share.candidates, share.rewritten, share.finished};
  return formatv("{0}",
                 json::Value(json::Array{llvm::to_underlying(outcome.verdict),
                                         outcome.detail, std::move(shares)}));
}

static Outcome decode(StringRef text) {
  json::Value value = llvm::cantFail(json::parse(text));
  const json::Array &fields = *value.getAsArray();
  Outcome outcome{Verdict(*fields[0].getAsInteger()),
                  fields[1].getAsString()->str()};
  for (const auto &[op, share] : *fields[2].getAsObject()) {
    const json::Array &counts = *share.getAsArray();
    outcome.shares[op.str()] = {*counts[0].getAsInteger(),
                                *counts[1].getAsInteger(),
                                *counts[2].getAsInteger()};
  }
  return outcome;
}

void runTrials(const Subject &subject, size_t count,
               function_ref<std::string(size_t)> programAt,
               function_ref<void(size_t, const Outcome &)> onOutcome) {
  runIsolated(
      count,
      [&](size_t number) { return encode(judge(subject, programAt(number))); },
      [&](size_t number, std::optional<StringRef> answer) {
        onOutcome(number,
                  answer ? decode(*answer)
                         : Outcome{Verdict::Crash, "the process died or hung"});
      });
}

Outcome runTrial(const Subject &subject, StringRef program) {
  Outcome only;
  runTrials(
      subject, 1, [&](size_t) { return program.str(); },
      [&](size_t, const Outcome &outcome) { only = outcome; });
  return only;
}

} // namespace lens::differential
