#include "lib/Edit/Transformer.h"
#include "lib/Diff/InferredLinks.h"
#include "lib/Edit/Locations.h"
#include "lib/Edit/SmallEdits.h"
#include "lib/Syntax/Units.h"

namespace lens {

/// The parser reports one error at a time, and each round reads all the text.
constexpr unsigned maxRounds = 6;

/// Merges the result into the user's text, and checks that by parsing it.
class Transformer::CheckedMerge {
public:
  explicit CheckedMerge(Transformer &ir) : ir(ir) {}

  /// Where a merge gets a function wrong, that is reprinted; then all that
  /// changed; and then, for a whole chunk, everything. Each is tried in generic
  /// form too, since a custom form does not always parse again.
  Expected<Transformed> run();

private:
  using Outcome = std::optional<Expected<Transformed>>;

  Error prepare();
  /// Gives nothing if the text is wrong, and sets `problem` and `wrongSymbols`.
  Outcome tryMerge(const Reprint &reprint, bool isGeneric);
  bool isExpected(const std::string &print);

  Transformer &ir;
  std::string expected;
  bool isExpectedReparsed = false;
  std::string newResources;
  /// For the custom form, and for the generic one.
  std::array<Prints, 2> prints;
  std::array<std::vector<OpLink>, 2> links;

  std::string problem;
  std::vector<std::string> wrongSymbols;
};

Transformer::Transformer(TransformInput input, bool isExternal)
    : written(std::move(input.chunk)),
      function(input.function ? written.opAt(*input.function) : noId),
      keepsLocations(hasLocations(written.text)), firstLine(input.firstLine),
      isExternal(isExternal) {
  // Passes take a private function's callers to be those that they see. Only in
  // our own MLIR can it be made public while they run.
  if (function != noId && !(isExternal && written.isUsedOutside(function)))
    for (Id op : Units(written).functionsUnneededBy(function))
      view.omit(op);
}

Expected<Transformed> Transformer::apply(const Pipeline &pipeline) {
  Expected<Transformed> trial = tryOut(pipeline);
  if (!trial || trial->scope == EditScope::Nothing)
    return trial;
  if (trial->scope == EditScope::Module && function != noId)
    return create({written.text.str().str(), std::nullopt, firstLine})
        ->apply(pipeline);
  Expected<Transformed> merged = CheckedMerge(*this).run();
  if (merged)
    merged->scope = trial->scope;
  return merged;
}

Expected<Transformed> Transformer::tryOut(const Pipeline &pipeline) {
  if (Error error = parseOnce())
    return error;
  if (!parseError->empty())
    return createStringError("the IR is not valid: " + *parseError);
  Transformed trial;
  if (!written.ops.empty())
    if (Error error = run(pipeline).moveInto(trial.scope))
      return error;
  return trial;
}

Error Transformer::parseOnce() {
  if (parseError)
    return Error::success();
  auto parseView = [&] {
    return view.hideErrors(
        function, [&](std::string text) { return parse(std::move(text)); });
  };
  bool omitsFunctions = !view.omitted().empty();
  Error error = parseView();
  // An op that we do not know may need others that it does not name as symbols.
  if (isExternal && omitsFunctions && error.isA<InvalidIR>()) {
    llvm::consumeError(std::move(error));
    view.showAll();
    error = parseView();
  }
  if (!error)
    parseError.emplace();
  return llvm::handleErrors(std::move(error), [&](const InvalidIR &invalid) {
    parseError = describe(invalid.error);
  });
}

std::string Transformer::describe(const Diagnostic &error) const {
  if (!error.range)
    return error.message;
  return formatv(
      "{0} (line {1})", error.message,
      firstLine +
          StringRef(view.text()).take_front(error.range->begin).count('\n'));
}

static Error cannotBeWritten(const Twine &reason) {
  return createStringError("the result cannot be written as text: " + reason);
}

Expected<Transformed> Transformer::CheckedMerge::run() {
  if (Error error = prepare())
    return error;
  Reprint reprint;
  bool isStuck = false;
  for (unsigned round = 0; round < maxRounds && !isStuck; ++round) {
    if (Outcome outcome = tryMerge(reprint, /*isGeneric=*/false))
      return std::move(*outcome);
    size_t known = reprint.symbols.size();
    reprint.symbols.insert_range(wrongSymbols);
    isStuck = reprint.symbols.size() == known;
  }
  if (isStuck)
    if (Outcome outcome = tryMerge(reprint, /*isGeneric=*/true))
      return std::move(*outcome);

  using enum Reprint::Extent;
  bool isWholeChunk = ir.function == noId;
  for (Reprint::Extent extent : {Changed, All})
    for (bool isGeneric : {false, true})
      if (isWholeChunk || extent != All)
        if (Outcome outcome = tryMerge({extent, {}}, isGeneric))
          return std::move(*outcome);
  return cannotBeWritten(
      problem + (isWholeChunk ? "" : ". Try the pipeline on the whole file"));
}

static llvm::StringSet<> resourcesNamedIn(StringRef text) {
  llvm::StringSet<> names;
  for (StringRef rest : llvm::drop_begin(llvm::split(text, "dense_resource<")))
    names.insert(rest.split('>').first);
  return names;
}

Error Transformer::CheckedMerge::prepare() {
  if (Error error = ir.printResult(/*isGeneric=*/false).moveInto(expected))
    return llvm::handleErrors(std::move(error), [](const InvalidIR &invalid) {
      return cannotBeWritten(invalid.error.message);
    });
  llvm::StringSet<> added = resourcesNamedIn(expected);
  for (llvm::StringSet<> old = resourcesNamedIn(ir.written.text.str());
       StringRef name : old.keys())
    added.erase(name);
  return added.empty() ? Error::success()
                       : ir.printResources(added).moveInto(newResources);
}

Transformer::CheckedMerge::Outcome
Transformer::CheckedMerge::tryMerge(const Reprint &reprint, bool isGeneric) {
  Prints &print = prints[isGeneric];
  if (!print.after) {
    if (Error error = ir.printForMerge(isGeneric).moveInto(print))
      return error;
    links[isGeneric] =
        inferLinksForEdit(*print.before, *print.after, print.knownSources);
  }
  const Text &text = ir.written.text;
  std::string merged =
      mergeText({ir.written, ir.view.omitted(), ir.aliases, *print.before,
                 *print.after, links[isGeneric], reprint});
  if (!newResources.empty())
    merged +=
        llvm::join(llvm::split("\n" + newResources, '\n'), text.lineEnding());
  std::vector<TextEdit> edits = smallEdits(text, Text(std::move(merged)));

  wrongSymbols.clear();
  std::string edited = ir.view.hideAlikeIn(applyEdits(text.str(), edits));
  Expected<std::string> actual = ir.reprint(edited);
  if (actual && isExpected(*actual))
    return Transformed{.edits = std::move(edits),
                       .reprinted = reprint.describe()};
  if (Error error =
          llvm::handleErrors(actual.takeError(), [&](const InvalidIR &invalid) {
            problem = invalid.error.message;
            Listing listing(edited);
            std::optional<Range> place = invalid.error.range;
            if (Id op = place ? listing.opAt(place->begin) : noId; op != noId)
              wrongSymbols = {listing.symbolOf(listing.memberAround(op)).str()};
          }))
    return error;
  return std::nullopt;
}

static std::vector<std::string> membersThatDiffer(const Listing &actual,
                                                  const Listing &expected) {
  DenseSet<StringRef> found;
  for (Id op : membersOfModules(actual))
    found.insert(actual.text[actual.ops[op].range]);
  std::vector<std::string> symbols;
  for (Id op : membersOfModules(expected))
    if (!found.contains(expected.text[expected.ops[op].range]))
      symbols.push_back(expected.symbolOf(op).str());
  return symbols;
}

bool Transformer::CheckedMerge::isExpected(const std::string &print) {
  // The parser simplifies some affine maps, which no text can then stand for.
  if (print != expected && !std::exchange(isExpectedReparsed, true))
    if (auto generic =
            llvm::expectedToOptional(ir.printResult(/*isGeneric=*/true)))
      expected =
          llvm::expectedToOptional(ir.reprint(*generic)).value_or(expected);
  if (print == expected)
    return true;
  problem = "it would mean something else";
  wrongSymbols = membersThatDiffer(Listing(print), Listing(expected));
  return false;
}

} // namespace lens
