// The result of applying a pipeline to text.

#ifndef LENS_EDIT_TRANSFORMED_H
#define LENS_EDIT_TRANSFORMED_H

#include "lib/Syntax/Text.h"

namespace lens {

/// How much of a chunk has to change when a pipeline is applied to a function.
enum class EditScope : uint8_t {
  Nothing,
  Function,
  /// It also adds symbols, or sets attributes of the modules around it.
  FunctionAndSymbols,
  /// Other ops would no longer fit the function, or none was given.
  Module,
};

struct Transformed {
  EditScope scope = EditScope::Nothing;
  /// In order. The edited text parses to the pipeline's result.
  std::vector<TextEdit> edits;
  /// What could not be edited op by op, in words: "@f", or "the module".
  std::vector<std::string> reprinted;
};

} // namespace lens

#endif
