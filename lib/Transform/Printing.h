// What a merge needs to know from MLIR.

#ifndef LENS_TRANSFORM_PRINTING_H
#define LENS_TRANSFORM_PRINTING_H

#include "lib/Diff/KeyedListing.h"
#include "lib/Document/Source.h"
#include "lib/Edit/Aliases.h"
#include "lib/Transform/DistinctNumbers.h"
#include "mlir/IR/AsmState.h"
#include "llvm/ADT/StringSet.h"

namespace lens {

/// The name under which the user's text is parsed.
constexpr StringLiteral bufferName = "<buffer>";

struct PrintStyle {
  /// Those that the parser added are never printed.
  bool withLocations = false;
  bool isGeneric = false;
  /// Null for the printer's own.
  const DistinctNumbers *numbers = nullptr;
};

/// Without aliases and resources. Fills `places`, unless that is null.
std::string printOp(mlir::Operation *op, PrintStyle style = {},
                    mlir::AsmState::LocationMap *places = nullptr);

/// A print of a module, and the location of each op in it.
struct PrintedModule {
  PrintedModule(mlir::ModuleOp module, PrintStyle style);

  /// For each op, the one of `input` whose location it has, or `noId`. Passes
  /// hand locations on, and the parser gives each op one of its own.
  std::vector<Id> sourcesIn(const PrintedModule &input) const;

  std::shared_ptr<const KeyedListing> listing;
  std::vector<mlir::LocationAttr> locations;
};

Aliases collectAliases(const mlir::AsmParserState &state,
                       const DistinctNumbers &numbers,
                       function_ref<Offset(llvm::SMLoc)> offsetOf);

/// A `{-# #-}` section with the resources of `module` that have these names.
std::string printResourceSection(mlir::ModuleOp module,
                                 const llvm::StringSet<> &names);

} // namespace lens

#endif
