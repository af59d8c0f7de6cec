// Turns a pipeline into edits of the user's text.

#ifndef LENS_EDIT_TRANSFORMER_H
#define LENS_EDIT_TRANSFORMER_H

#include "lib/Edit/Merge.h"
#include "lib/Edit/PartialView.h"
#include "lib/Edit/Transformed.h"
#include "lib/Pipeline/Pipeline.h"

namespace lens {

struct TransformInput {
  std::string chunk;
  /// The offset at which the function to change starts, if there is one.
  std::optional<Offset> function;
  /// Messages count the chunk's lines from here.
  unsigned firstLine = 1;
};

/// Parses one chunk, and then tries any number of pipelines on copies of it. A
/// subclass parses, runs and prints, with our MLIR or with the user's tool.
///
/// Given a function, the pipeline also sees what that refers to, so a callee
/// can be inlined. The edits change only that function and what it has come to
/// need. If that is not enough, the pipeline is applied to the whole chunk.
class Transformer {
public:
  virtual ~Transformer() = default;

  /// The edited text is parsed again, and must give the pipeline's result.
  Expected<Transformed> apply(const Pipeline &pipeline);
  /// Finds only the scope, which is quicker.
  Expected<Transformed> tryOut(const Pipeline &pipeline);

protected:
  /// A tool `isExternal`: we can neither touch its IR, nor know its ops.
  Transformer(TransformInput input, bool isExternal);

  /// The input and the result, without aliases and with the user's locations.
  struct Prints {
    std::shared_ptr<const KeyedListing> before;
    std::shared_ptr<const KeyedListing> after;
    /// As for `inferLinksForEdit`.
    std::vector<Id> knownSources;
  };

  /// Makes `text` the input, and fills `aliases`. May fail with `InvalidIR`.
  virtual Error parse(std::string text) = 0;
  /// Runs on a copy of the input, and keeps the result. With a `function`, that
  /// has only its changes, and is of no use if the scope is `Module`.
  virtual Expected<EditScope> run(const Pipeline &pipeline) = 0;
  virtual Expected<Prints> printForMerge(bool isGeneric) = 0;
  /// Without locations.
  virtual Expected<std::string> printResult(bool isGeneric) = 0;
  /// A `{-# #-}` section with these resources of the result.
  virtual Expected<std::string>
  printResources(const llvm::StringSet<> &names) = 0;
  /// Parses `text`, and prints it like the result. May fail with `InvalidIR`.
  virtual Expected<std::string> reprint(const std::string &text) = 0;
  /// Another transformer of the same kind.
  virtual std::unique_ptr<Transformer> create(TransformInput input) const = 0;

  /// `error` is about the text of the view.
  std::string describe(const Diagnostic &error) const;

  const Listing written;
  const Id function;
  const bool keepsLocations;
  PartialView view{written};
  Aliases aliases;

private:
  class CheckedMerge;

  Error parseOnce();

  const unsigned firstLine;
  const bool isExternal;
  /// Absent before the first parse, and empty if that has succeeded.
  std::optional<std::string> parseError;
};

} // namespace lens

#endif
