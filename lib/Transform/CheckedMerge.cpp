#include "lib/Transform/CheckedMerge.h"
#include "lib/Document/Context.h"
#include "lib/Edit/Merge.h"
#include "lib/Edit/SmallEdits.h"
#include <variant>

using namespace mlir;

namespace lens {

/// The parser tells of one fault at a time, and each round reads all the text.
constexpr unsigned maxRounds = 6;

namespace {

/// Why some text is not the result.
struct Fault {
  std::string message;
  /// The symbols of the members to blame, as far as they are known.
  std::vector<std::string> culprits;
};

/// The input and the result in one style.
struct Prints {
  Prints(ModuleOp input, ModuleOp result, PrintStyle style)
      : before(input, style), after(result, style),
        origins(after.originsIn(before)) {}

  PrintedModule before;
  PrintedModule after;
  std::vector<Id> origins;
};

} // namespace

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

/// Gives the print of what `text` parses to, or else why it does not.
static std::variant<std::string, Fault> parseAndPrint(const std::string &text) {
  std::shared_ptr<MLIRContext> context = contextFor(text);
  Source source(text, bufferName);
  DiagnosticCollector problems(*context, source);
  FallbackAsmResourceMap ignored;
  if (OwningOpRef<ModuleOp> module = source.parse(
          ParserConfig(context.get(), /*verifyAfterParse=*/true, &ignored)))
    return printOp(*module);
  for (const Diagnostic &error : problems.take()) {
    if (!error.isError())
      continue;
    Listing listing(text);
    Id op = error.range ? listing.opAt(error.range->begin) : noId;
    if (op == noId)
      return Fault{error.message, {}};
    return Fault{error.message,
                 {listing.symbolOf(listing.memberAround(op)).str()}};
  }
  return Fault{"it would not parse", {}};
}

namespace {

class Attempts {
public:
  Attempts(const ParsedText &text, ModuleOp result)
      : text(text), result(result), expected(printOp(result)),
        omitted(text.view.omitted()),
        resources(
            printNewResources(result, expected, text.written.text.str())) {}

  /// Sets either `outcome` or `fault`.
  bool succeedsWith(const Reprint &reprint, bool isGeneric) {
    std::optional<Prints> &prints = isGeneric ? generic : custom;
    if (!prints)
      prints.emplace(
          text.module, result,
          PrintStyle{text.style.withLocations, isGeneric, text.style.numbers});
    const Text &written = text.written.text;
    std::string merged = mergeText(
        {text.written, omitted, text.aliases, prints->before.listing(),
         prints->after.listing(), prints->origins, reprint});
    if (!resources.empty())
      merged +=
          llvm::join(llvm::split("\n" + resources, '\n'), written.lineEnding());

    std::vector<TextEdit> edits = smallEdits(written, Text(std::move(merged)));
    std::optional<Fault> found =
        findFault(text.view.hideAlikeIn(applyEdits(written.str(), edits)));
    if (found)
      fault = std::move(*found);
    else
      outcome = {Reach::Module, std::move(edits), reprint.describe()};
    return !found;
  }

  Transformed outcome;
  Fault fault;

private:
  std::optional<Fault> findFault(const std::string &edited) {
    auto actual = parseAndPrint(edited);
    const auto *print = std::get_if<std::string>(&actual);
    if (!print)
      return std::get<Fault>(actual);
    // The parser simplifies some affine maps, which no text can then stand for.
    if (*print != expected && !std::exchange(isExpectedReparsed, true))
      if (auto again = parseAndPrint(printOp(result, {.isGeneric = true}));
          std::holds_alternative<std::string>(again))
        expected = std::get<std::string>(again);
    if (*print == expected)
      return std::nullopt;
    return Fault{"it would mean something else",
                 membersThatDiffer(Listing(*print), Listing(expected))};
  }

  const ParsedText &text;
  ModuleOp result;
  std::string expected;
  bool isExpectedReparsed = false;
  std::vector<Id> omitted;
  std::string resources;
  std::optional<Prints> custom;
  std::optional<Prints> generic;
};

} // namespace

Expected<Transformed> mergeAndCheck(const ParsedText &text, ModuleOp result,
                                    bool mayReprintAll) {
  Attempts attempts(text, result);
  Reprint reprint;
  bool isStuck = false;
  for (unsigned round = 0; round < maxRounds && !isStuck; ++round) {
    if (attempts.succeedsWith(reprint, /*isGeneric=*/false))
      return std::move(attempts.outcome);
    size_t known = reprint.symbols.size();
    reprint.symbols.insert_range(attempts.fault.culprits);
    isStuck = reprint.symbols.size() == known;
  }
  if (isStuck && attempts.succeedsWith(reprint, /*isGeneric=*/true))
    return std::move(attempts.outcome);

  for (Reprint::Extent extent :
       {Reprint::Extent::Changed, Reprint::Extent::All})
    for (bool isGeneric : {false, true})
      if ((mayReprintAll || extent != Reprint::Extent::All) &&
          attempts.succeedsWith({extent, {}}, isGeneric))
        return std::move(attempts.outcome);
  return createStringError(
      "the result cannot be written as text: " + attempts.fault.message +
      (mayReprintAll ? "" : ". Try the pipeline on the whole file"));
}

} // namespace lens
