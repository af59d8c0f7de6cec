#include "server/edit/ToolTransformer.h"
#include "lib/Diff/InferredLinks.h"
#include "lib/Edit/Locations.h"
#include "lib/Edit/Merge.h"
#include "lib/Edit/Resources.h"
#include "lib/Edit/SmallEdits.h"
#include "lib/Syntax/Functions.h"

namespace lens {

ToolTransformer::ToolTransformer(ToolSession session, std::string chunk,
                                 std::optional<Offset> functionStart)
    : session(std::move(session)), written(std::move(chunk)),
      keepsLocations(hasLocations(written.text)) {
  if (!functionStart)
    return;
  function = written.opAt(*functionStart);
  // Passes take a private function's callers to be those that they see.
  if (!written.isUsedOutside(function))
    for (Id op : Units(written).functionsUnneededBy(function))
      view->omit(op);
}

/// Only such a print can be merged. A script around the tool may write
/// anything.
static bool isOneModule(const Listing &print) {
  std::vector<Id> top = print.siblings(0, print.ops.size());
  return print.chunks.size() == 1 && !top.empty() &&
         print.ops[0].firstRegion != noId &&
         llvm::all_of(llvm::drop_begin(top), [&](Id op) {
           return print.ops[op].kind == OpKind::Declaration;
         });
}

Expected<std::string> ToolTransformer::print(StringRef text, bool withLocations,
                                             Pipeline pipeline) const {
  pipeline.printsGenericForm = false;
  pipeline.printsLocations = withLocations;
  pipeline.printsLocalScope = true;
  Text whole(text.str());
  Expected<std::string> printed =
      session.print(ChunkText(whole, {0, whole.size()}).text, pipeline);
  if (!printed)
    return printed;
  printed->resize(StringRef(*printed).rtrim().size());
  if (!isOneModule(Listing(*printed)))
    return createStringError("what " + session.tool().name() +
                             " wrote to -o is not one module of MLIR text");
  if (!withLocations)
    return printed;
  return withoutUnknownLocations(
      Text(forgetMadeUpPlaces(Text(std::move(*printed)), written.text)));
}

Error ToolTransformer::printOriginal() {
  Expected<std::string> printed =
      print(applyEdits(written.text.str(), view->edits()), keepsLocations);
  if (printed) {
    original.emplace(std::move(*printed));
    return Error::success();
  }
  if (!printed.errorIsA<ToolError>())
    return printed.takeError();
  std::string cause = toString(printed.takeError());
  if (view->omitted().empty())
    return createStringError("the IR is not valid: " + cause);
  // An op may need others that it does not name as symbols.
  view.emplace(written);
  return printOriginal();
}

Expected<ToolTransformer::Outcome>
ToolTransformer::run(const Pipeline &pipeline) {
  if (Error error = original ? Error::success() : printOriginal())
    return error;
  Expected<std::string> result = print(
      applyEdits(written.text.str(), view->edits()), keepsLocations, pipeline);
  if (!result)
    return result.takeError();
  if (*result == original->text.str())
    return Outcome();
  if (function == noId)
    return Outcome{Reach::Module, std::move(*result)};
  return keepShareOfFunction(Listing(std::move(*result)));
}

static std::optional<Range> findSymbol(const Listing &listing, StringRef path) {
  for (Id op : membersOfModules(listing))
    if (symbolsAround(listing, op) == path)
      return listing.ops[op].range;
  return std::nullopt;
}

ToolTransformer::Outcome
ToolTransformer::keepShareOfFunction(const Listing &result) const {
  std::string path = symbolsAround(written, function);
  std::optional<Range> old = findSymbol(*original, path);
  std::optional<Range> current = findSymbol(result, path);
  if (!old || !current)
    return {Reach::Module, ""};
  if (original->text[*old] == result.text[*current])
    return {};
  // The tool refuses this if the function needs new symbols, or new callers.
  std::optional<std::string> spliced = llvm::expectedToOptional(print(
      applyEdits(original->text.str(), {{*old, result.text[*current].str()}}),
      keepsLocations));
  return {spliced ? Reach::Function : Reach::Module, spliced.value_or("")};
}

/// They count only where the user spells their values as the printer does.
static Aliases aliasesOf(const Listing &written) {
  Aliases aliases;
  for (const Name &name : written.names)
    if (name.kind == NameKind::Alias && !name.isUse() && name.op != noId) {
      Offset end = written.ops[name.op].range.end;
      aliases.add(written.text[name.range].str(),
                  written.text[{name.range.end, end}].ltrim(" \t="), end);
    }
  return aliases;
}

/// What an op without operands and regions says between its name and its type.
static std::optional<StringRef> valueOfConstant(const Listing &listing, Id op) {
  const OpSyntax &syntax = listing.ops[op];
  StringRef rest = listing.text[{syntax.name.end, syntax.range.end}];
  if (syntax.firstRegion != noId || rest.contains('%'))
    return std::nullopt;
  return rest.split(" loc(").first.split(" : ").first;
}

/// A folded value looks much like the constants that it was computed from.
static bool isOtherConstant(const Listing &before, Id old, const Listing &after,
                            Id op) {
  std::optional<StringRef> value = valueOfConstant(after, op);
  std::optional<StringRef> oldValue = valueOfConstant(before, old);
  return before.opName(old) == after.opName(op) && value && oldValue &&
         value != oldValue;
}

static std::vector<Id> originsOf(const KeyedListing &before,
                                 const KeyedListing &after) {
  std::vector<OpLink> sources = listPrintedOps(before);
  std::vector<Id> origins(after.ops.size(), noId);
  for (const OpLink &link : inferLinks(Diff(before, after))) {
    if (link.source == noId)
      continue;
    Id op = after.owner[link.line];
    Id old = before.owner[sources[link.source].line];
    if (op != noId && old != noId && !isOtherConstant(before, old, after, op))
      origins[op] = old;
  }
  return origins;
}

Expected<Transformed> ToolTransformer::merge(const Outcome &outcome) const {
  // Such a print has the names of resources, and not their contents.
  if (!findNewResources(written.text.str(), outcome.printed).empty())
    return createStringError("a result with new resources cannot be written "
                             "as an edit through --opt");
  KeyedListing after(outcome.printed);
  std::vector<Id> omitted = view->omitted();
  std::vector<Id> origins = originsOf(*original, after);
  Aliases aliases = aliasesOf(written);
  // The parser may simplify what the printer wrote.
  Expected<std::string> expected =
      print(outcome.printed, /*withLocations=*/false);
  if (!expected)
    return createStringError("the result cannot be written as text: " +
                             toString(expected.takeError()));
  using enum Reprint::Extent;
  for (Reprint::Extent extent : {Listed, Changed, All}) {
    if (extent == All && function != noId)
      break;
    Reprint reprint{extent, {}};
    std::vector<TextEdit> edits = smallEdits(
        written.text, Text(mergeText({written, omitted, aliases, *original,
                                      after, origins, reprint})));
    if (llvm::expectedToOptional(
            print(view->hideAlikeIn(applyEdits(written.text.str(), edits)),
                  /*withLocations=*/false)) == *expected)
      return Transformed{outcome.reach, std::move(edits), reprint.describe()};
  }
  return createStringError("the result cannot be written as text: it would "
                           "mean something else");
}

Expected<Transformed> ToolTransformer::apply(const Pipeline &pipeline) {
  Expected<Outcome> outcome = run(pipeline);
  if (!outcome)
    return outcome.takeError();
  if (outcome->reach == Reach::Nothing)
    return Transformed();
  if (outcome->reach == Reach::Module && function != noId)
    return ToolTransformer(session, written.text.str().str(), std::nullopt)
        .apply(pipeline);
  return merge(*outcome);
}

Expected<Transformed> ToolTransformer::tryOut(const Pipeline &pipeline) {
  Expected<Outcome> outcome = run(pipeline);
  if (!outcome)
    return outcome.takeError();
  return Transformed{outcome->reach, {}, {}};
}

} // namespace lens
