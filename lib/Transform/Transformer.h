// Turns a pipeline into edits of the user's text.

#ifndef LENS_TRANSFORM_TRANSFORMER_H
#define LENS_TRANSFORM_TRANSFORMER_H

#include "lib/Edit/PartialView.h"
#include "lib/Edit/Transformed.h"
#include "lib/Pipeline/Pipeline.h"
#include "lib/Transform/Printing.h"

namespace lens {

/// Parses one chunk, and then tries any number of pipelines on copies of it.
///
/// Given a function, the pipeline also sees what that refers to, so a callee
/// can be inlined. The edits change only that function, add the symbols that it
/// has come to need, and update the attributes of the modules around it. If
/// that would not do, the pipeline is applied to the whole chunk.
class Transformer {
public:
  /// Hears the name of each pass as it starts.
  using BeforePass = function_ref<void(StringRef)>;

  /// `function` is the offset at which one starts. Messages count the chunk's
  /// lines from `firstLine`.
  Transformer(std::string chunk, std::optional<Offset> function,
              unsigned firstLine = 1);

  Expected<Transformed> apply(const Pipeline &pipeline, BeforePass beforePass);
  /// Finds only the reach, which is quicker.
  Expected<Transformed> tryOut(const Pipeline &pipeline, BeforePass beforePass);

private:
  struct Result {
    mlir::OwningOpRef<mlir::ModuleOp> module;
    Reach reach = Reach::Nothing;
  };

  Expected<Result> run(const Pipeline &pipeline, BeforePass beforePass);
  Error runPasses(const Pipeline &pipeline, mlir::ModuleOp copy,
                  BeforePass beforePass);
  Result keepShareOfFunction(mlir::ModuleOp transformed);
  mlir::Operation *findFunction(mlir::ModuleOp in) const;
  /// Sets `original`, or else gives the reason why not.
  Diagnostic parseView();
  std::string describe(const Diagnostic &error) const;

  Listing written;
  unsigned firstLine;
  DistinctNumbers numbers;
  PrintStyle style;
  Id function = noId;
  PartialView view{written};
  std::string visibleText;

  std::unique_ptr<mlir::MLIRContext> context;
  std::optional<Source> source;
  std::optional<DiagnosticCollector> collector;
  mlir::FallbackAsmResourceMap resources;
  mlir::OwningOpRef<mlir::ModuleOp> original;
  std::string originalPrint;
  Aliases aliases;
  std::string parseError;
};

} // namespace lens

#endif
