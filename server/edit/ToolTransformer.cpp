#include "server/edit/ToolTransformer.h"
#include "lib/Edit/Locations.h"
#include "lib/Syntax/Functions.h"

namespace lens {
namespace {

class ToolTransformer final : public Transformer {
public:
  ToolTransformer(TransformInput input, ToolSession session)
      : Transformer(std::move(input), /*isExternal=*/true),
        session(std::move(session)) {}

private:
  using Print = std::shared_ptr<const KeyedListing>;

  Error parse(std::string text) override;
  Expected<EditScope> run(const Pipeline &pipeline) override;
  Expected<Prints> printForMerge(bool isGeneric) override;
  Expected<std::string> printResult(bool isGeneric) override {
    return textOf(
        print(result->text.str(), /*withLocations=*/false, isGeneric));
  }
  /// A print without aliases has the names of resources, and not their data.
  Expected<std::string> printResources(const llvm::StringSet<> &) override {
    return createStringError("a result with new resources cannot be written "
                             "as an edit through --opt");
  }
  Expected<std::string> reprint(const std::string &text) override {
    return textOf(print(text, /*withLocations=*/false));
  }
  std::unique_ptr<Transformer> create(TransformInput input) const override {
    return createToolTransformer(std::move(input), session);
  }

  Expected<Print> print(StringRef text, bool withLocations,
                        bool isGeneric = false, Pipeline pipeline = {}) const;
  static Expected<std::string> textOf(Expected<Print> print) {
    if (!print)
      return print.takeError();
    return (*print)->text.str().str();
  }
  EditScope keepOnlyFunction();

  ToolSession session;
  Print original;
  Print result;
};

} // namespace

std::unique_ptr<Transformer> createToolTransformer(TransformInput input,
                                                   ToolSession session) {
  return std::make_unique<ToolTransformer>(std::move(input),
                                           std::move(session));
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

Expected<ToolTransformer::Print>
ToolTransformer::print(StringRef text, bool withLocations, bool isGeneric,
                       Pipeline pipeline) const {
  pipeline.settings = {{"mlir-print-local-scope", ""}};
  if (isGeneric)
    pipeline.settings.try_emplace("mlir-print-op-generic");
  if (withLocations)
    pipeline.settings.try_emplace("mlir-print-debuginfo");
  Text whole(text.str());
  ChunkText chunk(whole, {0, whole.size()});
  Expected<ToolSession::Result> run = session.run(chunk.text, pipeline);
  if (!run)
    return run.takeError();
  if (!run->outcome.succeeded()) {
    shiftDiagnostics(run->outcome.diagnostics, chunk.begin);
    StringRef name = session.tool().name();
    for (Diagnostic &diagnostic : run->outcome.diagnostics)
      if (!StringRef(diagnostic.message).starts_with(name))
        diagnostic.message = formatv("{0}: {1}", name, diagnostic.message);
    return llvm::make_error<InvalidIR>(run->outcome.diagnostics);
  }
  std::string printed = std::move(run->ir);
  printed.resize(StringRef(printed).rtrim().size());
  if (withLocations)
    printed = withoutUnknownLocations(
        Text(dropParserLocations(Text(std::move(printed)), written.text)));
  auto listing = std::make_shared<KeyedListing>(std::move(printed));
  if (!isOneModule(*listing))
    return createStringError("what " + session.tool().name() +
                             " wrote to -o is not one module of MLIR text");
  return listing;
}

Error ToolTransformer::parse(std::string text) {
  if (Error error = print(text, keepsLocations).moveInto(original))
    return error;
  // An alias is used only if its value is written as the printer writes it.
  for (const Name &name : written.names)
    if (name.kind == NameKind::Alias && !name.isUse() && name.op != noId) {
      Offset end = written.ops[name.op].range.end;
      aliases.add(written.text[name.range].str(),
                  written.text[{name.range.end, end}].ltrim(" \t="), end);
    }
  return Error::success();
}

Expected<EditScope> ToolTransformer::run(const Pipeline &pipeline) {
  if (Error error =
          print(view.text(), keepsLocations, /*isGeneric=*/false, pipeline)
              .moveInto(result))
    return error;
  if (result->text.str() == original->text.str())
    return EditScope::Nothing;
  return function == noId ? EditScope::Module : keepOnlyFunction();
}

static std::optional<Range> findSymbol(const Listing &listing, StringRef path) {
  for (Id op : membersOfModules(listing))
    if (symbolsAround(listing, op) == path)
      return listing.ops[op].range;
  return std::nullopt;
}

EditScope ToolTransformer::keepOnlyFunction() {
  std::string path = symbolsAround(written, function);
  std::optional<Range> old = findSymbol(*original, path);
  std::optional<Range> current = findSymbol(*result, path);
  if (!old || !current)
    return EditScope::Module;
  if (original->text[*old] == result->text[*current])
    return EditScope::Nothing;
  // The tool rejects this if the function needs new symbols, or new callers.
  std::string spliced =
      applyEdits(original->text.str(), {{*old, result->text[*current].str()}});
  return llvm::errorToBool(print(spliced, keepsLocations).moveInto(result))
             ? EditScope::Module
             : EditScope::Function;
}

Expected<Transformer::Prints> ToolTransformer::printForMerge(bool isGeneric) {
  Prints prints{original, result};
  if (isGeneric)
    for (Print *side : {&prints.before, &prints.after})
      if (Error error = print((*side)->text.str(), keepsLocations, isGeneric)
                            .moveInto(*side))
        return error;
  return prints;
}

} // namespace lens
