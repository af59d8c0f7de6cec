#ifndef LENS_DOCUMENT_PARSEDSLICE_H
#define LENS_DOCUMENT_PARSEDSLICE_H

#include "lib/Document/Source.h"
#include "lib/Syntax/Units.h"
#include "mlir/AsmParser/AsmParserState.h"

namespace lens {

/// A value, and the name that defines it in the text.
struct NamedValue {
  mlir::Value value;
  Offset offset;
  /// With the number of the result, if the name stands for several.
  std::string name;
};

/// The results that one name defines, as in `%pair:2`.
struct ResultGroup {
  llvm::SMRange name;
  unsigned first = 0;
  unsigned count = 0;

  /// The `#1` of `%pair#1`.
  std::string suffixOf(unsigned place) const {
    return count > 1 ? "#" + std::to_string(place) : "";
  }
};

/// Empty if the results have no names.
SmallVector<ResultGroup> resultGroupsOf(const mlir::AsmParserState &state,
                                        mlir::Operation *op);

/// The IR of a `Slice`. All offsets are into the slice's text, which must
/// outlive this.
class ParsedSlice {
public:
  /// Recording where each op and value is written takes a quarter of the time.
  /// Without it, the IR can only be verified.
  enum class Places : uint8_t { Unrecorded, Recorded };

  ParsedSlice(const std::string &text, ArrayRef<Range> owned,
              Places places = Places::Recorded);

  /// Null if the text did not parse.
  mlir::ModuleOp module() const { return root.get(); }
  /// Verifies the ops that the slice owns. Those that it merely refers to may
  /// be broken, or lack their bodies.
  bool verify(Units::Symbols symbols);
  std::vector<Diagnostic> takeDiagnostics();
  /// In textual order.
  std::vector<NamedValue> ownedValues() const;
  /// Where the name of `op` is, if it is written in what the slice owns.
  std::optional<Offset> ownedOffsetOf(mlir::Operation *op) const;

private:
  bool verifyMembers(mlir::Operation *op, Units::Symbols symbols);
  bool verifyOwnedOp(mlir::Operation *op, Units::Symbols symbols);
  void erasePlaceholders(mlir::Operation *op);
  void pointLocationsAtText();
  bool owns(Offset offset) const;
  bool owns(mlir::Operation *op) const;

  const std::string &text;
  ArrayRef<Range> owned;
  Places places;
  std::shared_ptr<mlir::MLIRContext> context;
  Source source;
  DiagnosticCollector collector;
  mlir::AsmParserState state;
  mlir::OwningOpRef<mlir::ModuleOp> root;
  /// Kept alive, since `state` points at them.
  mlir::Block placeholders;
  /// The functions that had those for a body.
  DenseSet<mlir::Operation *> stubs;
  mlir::SymbolTableCollection symbolTables;
  std::vector<Diagnostic> diagnostics;
};

} // namespace lens

#endif
