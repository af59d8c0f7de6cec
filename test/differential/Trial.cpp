#include "test/differential/Trial.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "test/differential/Interpreter/Interpreter.h"
#include "test/differential/Isolation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

using namespace mlir;
namespace json = llvm::json;

namespace lens::differential {

/// A program may name options for the last pass.
static std::string pipelineFor(const PassUnderTest &subject, ModuleOp module) {
  auto options = module->getAttrOfType<StringAttr>("lens.options");
  return options ? formatv("{0}{{{1}}", subject.pipeline, options.getValue())
                 : subject.pipeline;
}

/// Null if the passes fail.
static OwningOpRef<ModuleOp> transformHere(const PassUnderTest &subject,
                                           ModuleOp module) {
  OwningOpRef<ModuleOp> copy = module.clone();
  PassManager passes(&subject.context);
  passes.enableVerifier(subject.pipeline.find(',') != std::string::npos);
  if (failed(parsePassPipeline(pipelineFor(subject, module), passes)) ||
      failed(passes.run(*copy)))
    return nullptr;
  return copy;
}

/// The same. If the tool crashes, this process ends too.
static OwningOpRef<ModuleOp> transformWithTool(const PassUnderTest &subject,
                                               ModuleOp module,
                                               StringRef program) {
  SmallString<128> path;
  llvm::sys::fs::createUniquePath("lens-%%%%%%%%.mlir", path,
                                  /*MakeAbsolute=*/true);
  llvm::cantFail(llvm::writeToOutput(path, [&](raw_ostream &file) {
    file << program;
    return Error::success();
  }));
  std::string pipeline =
      "--pass-pipeline=builtin.module(" + pipelineFor(subject, module) + ")";
  // The tool maps a large input, and would die if it truncated that file.
  std::string output = (path + ".out").str();
  int status = llvm::sys::ExecuteAndWait(
      subject.tool,
      {subject.tool, path, pipeline, "--mlir-print-debuginfo", "-o", output},
      {{"LLVM_DISABLE_SYMBOLIZATION=1"}}, {"", "", ""});
  OwningOpRef<ModuleOp> result;
  if (status == 0)
    result = parseSourceFile<ModuleOp>(output, &subject.context);
  std::ignore = llvm::sys::fs::remove(path);
  std::ignore = llvm::sys::fs::remove(output);
  if (status < 0)
    std::_Exit(1);
  return result;
}

static Outcome judge(const PassUnderTest &subject, StringRef program) {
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
    return {TrialStatus::BadProgram, error};
  OwningOpRef<ModuleOp> result =
      subject.tool.empty() ? transformHere(subject, *module)
                           : transformWithTool(subject, *module, program);
  if (!result && subject.family.judgeRefusal)
    return subject.family.judgeRefusal(*module, error);
  if (!result || failed(verify(*result)))
    return {TrialStatus::InvalidIR, error.empty() ? "the pass failed" : error};
  return subject.family.compare(*module, *result);
}

static std::string encode(const Outcome &outcome) {
  json::Object rewrites;
  for (const auto &[op, ops] : outcome.rewrites)
    rewrites[op] = json::Array{ops.candidates, ops.rewritten, ops.finished};
  return formatv("{0}",
                 json::Value(json::Array{llvm::to_underlying(outcome.status),
                                         outcome.detail, std::move(rewrites)}));
}

static Outcome decode(StringRef text) {
  json::Value value = llvm::cantFail(json::parse(text));
  const json::Array &fields = *value.getAsArray();
  Outcome outcome{TrialStatus(*fields[0].getAsInteger()),
                  fields[1].getAsString()->str()};
  for (const auto &[op, ops] : *fields[2].getAsObject()) {
    const json::Array &counts = *ops.getAsArray();
    outcome.rewrites[op.str()] = {*counts[0].getAsInteger(),
                                  *counts[1].getAsInteger(),
                                  *counts[2].getAsInteger()};
  }
  return outcome;
}

void runTrials(const PassUnderTest &subject, size_t count,
               function_ref<std::string(size_t)> programAt,
               function_ref<void(size_t, const Outcome &)> onOutcome) {
  runIsolated(
      count,
      [&](size_t number) { return encode(judge(subject, programAt(number))); },
      [&](size_t number, std::optional<StringRef> answer) {
        onOutcome(number, answer ? decode(*answer)
                                 : Outcome{TrialStatus::Crash,
                                           "the process died or hung"});
      });
}

Outcome runTrial(const PassUnderTest &subject, StringRef program) {
  Outcome only;
  runTrials(
      subject, 1, [&](size_t) { return program.str(); },
      [&](size_t, const Outcome &outcome) { only = outcome; });
  return only;
}

} // namespace lens::differential
