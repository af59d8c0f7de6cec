// The link between MLIR's locations and diagnostics, and offsets in our text.

#ifndef LENS_DOCUMENT_SOURCE_H
#define LENS_DOCUMENT_SOURCE_H

#include "lib/Syntax/Diagnostic.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir {
class AsmParserState;
class ParserConfig;
} // namespace mlir

namespace lens {

/// Text that MLIR parses under some name. `text` must outlive this, and be
/// followed by a null byte.
class Source {
public:
  /// `part` is what gets parsed. Locations count from the start of `text`.
  Source(StringRef text, StringRef name, std::optional<Range> part = {});

  /// Parses as `mlir-opt` does, with a module around several top-level ops.
  /// Gives null on failure.
  mlir::OwningOpRef<mlir::ModuleOp>
  parse(const mlir::ParserConfig &config,
        mlir::AsmParserState *state = nullptr) const;

  /// The same for `--no-implicit-module`, which takes exactly one op.
  mlir::OwningOpRef<mlir::Operation *>
  parseOneOp(const mlir::ParserConfig &config,
             mlir::AsmParserState *state) const;

  /// Emits an error and fails where MLIR's parser would run out of stack.
  /// `parse` starts with this.
  bool checkNesting(mlir::MLIRContext *context) const;

  /// The token that `location` points at, if that is in this text.
  std::optional<Range> locate(mlir::Location location) const;
  mlir::Location locationOf(llvm::SMLoc place,
                            mlir::MLIRContext *context) const;
  Offset offsetOf(llvm::SMLoc place) const {
    return place.getPointer() - text.data();
  }

private:
  bool parseInto(mlir::Block &block, const mlir::ParserConfig &config,
                 mlir::AsmParserState *state) const;
  mlir::Location locationOfStart(mlir::MLIRContext *context) const;
  llvm::SMLoc find(unsigned line, unsigned column) const;

  StringRef text;
  std::string name;
  /// Looking up a line fills a cache in it.
  mutable llvm::SourceMgr manager;
};

/// Gathers the diagnostics of a context for as long as it lives.
class DiagnosticCollector {
public:
  DiagnosticCollector(mlir::MLIRContext &context, const Source &source);

  std::vector<Diagnostic> take() { return std::exchange(diagnostics, {}); }

private:
  void add(mlir::Diagnostic &diagnostic);
  Note convert(const mlir::Diagnostic &diagnostic) const;

  const Source &source;
  std::vector<Diagnostic> diagnostics;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace lens

#endif
