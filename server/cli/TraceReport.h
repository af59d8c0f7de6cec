// Reads a trace, and prints what the flags of `trace` ask for.

#ifndef LENS_SERVER_CLI_TRACEREPORT_H
#define LENS_SERVER_CLI_TRACEREPORT_H

#include "server/cli/FollowReport.h"
#include "server/cli/StepTable.h"
#include "server/cli/TraceFlags.h"
#include "server/cli/TraceJson.h"
#include "server/trace/Sources.h"

namespace lens {

class TraceReport {
public:
  /// `compilations` is empty unless the source is one of them.
  TraceReport(const TraceFlags &flags, WorkerPool &workers,
              const Snapshot &file, PipelineChoice pipeline,
              TraceSource &source, ArrayRef<Compilation> compilations)
      : flags(flags), workers(workers), file(file),
        pipeline(std::move(pipeline)), source(source), trace(source.trace()),
        compilations(compilations),
        report(flags.output == "-" || flags.reproducer == "-" ? llvm::errs()
                                                              : llvm::outs()),
        filter{flags.onlyChanged, flags.functionName(), flags.withDiffs},
        json{source, filter, flags.withPatterns} {}

  int run(const std::optional<FollowedLine> &followed);
  int print(const StepNumber &number);

private:
  int failToRead(Error error);
  bool showsTable() const;
  void onProgress();
  void listCompilations();
  /// The first that `mlir-opt` would exit with an error for.
  std::optional<size_t> findFailure() const;
  Error writeResult();
  void explainFailure(size_t number, const SourceMap &sources);
  void explainIllegalOp(const SourceMap &sources);
  Error writeReproducer(size_t step);
  Error expand(const SourceMap &sources);
  Error answer(const SourceMap &sources,
               const std::optional<FollowedLine> &followed);

  const TraceFlags &flags;
  WorkerPool &workers;
  const Toolchain &toolchain = workers.toolchain;
  const Snapshot &file;
  PipelineChoice pipeline;
  TraceSource &source;
  const Trace &trace;
  ArrayRef<Compilation> compilations;
  raw_ostream &report;
  StepFilter filter;
  bool hasMetFunction = false;
  /// The table until then, which is not shown for a mistyped name.
  std::string heldRows;
  TraceJson json;
  std::optional<StepTable> table;
  bool hasSaidUnobserved = false;
};

} // namespace lens

#endif
