// Turns a pipeline into edits of the user's text.

#ifndef LENS_EDIT_TRANSFORMER_H
#define LENS_EDIT_TRANSFORMER_H

#include "lib/Document/Source.h"
#include "lib/Edit/PartialView.h"
#include "lib/Pipeline/Pipeline.h"
#include "mlir/IR/AsmState.h"

namespace lens {

/// Parses one chunk, and then tries any number of pipelines on copies of it.
///
/// Given a function, the pipeline also sees what that refers to, so a callee
/// can be inlined. The edits change only that function, add the symbols that it
/// has come to need, and update the attributes of the modules around it.
class Transformer {
public:
  /// `function` is the offset at which one starts. Messages count the chunk's
  /// lines from `firstLine`.
  Transformer(std::string chunk, std::optional<Offset> function,
              unsigned firstLine = 1);

  /// The edits are in order, and their result parses and verifies. There are
  /// none if nothing changes. `beforePass` hears the name of each pass.
  Expected<std::vector<Edit>> apply(const Pipeline &pipeline,
                                    function_ref<void(StringRef)> beforePass);

private:
  Error runPasses(const Pipeline &pipeline, mlir::ModuleOp copy,
                  function_ref<void(StringRef)> beforePass);
  Expected<std::vector<Edit>> editsFor(mlir::ModuleOp result);
  Error checkCallersStillFit(mlir::ModuleOp result) const;
  Error checkResult(std::vector<Edit> edits) const;
  mlir::Operation *findFunction(mlir::ModuleOp in) const;
  bool isCalledFromElsewhere() const;
  bool isOnlyMember() const;
  /// Sets `original`, or else gives the reason why not.
  Diagnostic parseView();
  std::string describe(const Diagnostic &error) const;
  std::string print(mlir::ModuleOp module, bool withAliases);

  Listing written;
  unsigned firstLine;
  bool keepsLocations;
  Id function = noId;
  PartialView view{written};
  std::string visibleText;

  std::unique_ptr<mlir::MLIRContext> context;
  std::optional<Source> source;
  std::optional<DiagnosticCollector> collector;
  mlir::FallbackAsmResourceMap resources;
  mlir::OwningOpRef<mlir::ModuleOp> original;
  std::string parseError;
  std::optional<Listing> before;
};

} // namespace lens

#endif
