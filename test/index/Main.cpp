// Compares the syntax index with what MLIR's parser finds in the same text.

#include "lib/Graph/Graph.h"
#include "lib/Syntax/Functions.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/Operation.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

using namespace lens;
using mlir::AsmParserState;
namespace cl = llvm::cl;

namespace {

struct Tally {
  size_t compared = 0;
  size_t wrong = 0;
};

/// By what is counted.
using Totals = std::map<StringRef, Tally>;

class FileCheck {
public:
  FileCheck(StringRef path, StringRef text, Totals &totals)
      : path(path), listing(text.str()), totals(totals) {}

  /// Passes over the chunks that do not parse.
  void compareWithParser(const mlir::DialectRegistry &registry) {
    for (const Chunk &chunk : listing.chunks)
      compareChunk(chunk, registry);
  }

  /// What can be asked of valid text without knowing its dialects.
  void checkAlone() {
    for (const Name &name : listing.names)
      if (name.isUse() &&
          (name.kind == NameKind::Value || name.kind == NameKind::Block))
        expect(name.definition != noId, "foreign uses", name.range.begin,
               "has no definition");

    DenseSet<Id> drawn;
    for (const FunctionSummary &function : listFunctions(listing))
      if (!buildGraph(listing, {function.op}).nodes.empty())
        drawn.insert(function.op);
    for (auto [op, syntax] : llvm::enumerate(listing.ops))
      if (syntax.nestedEnd > op + 1 && soundsLikeFunction(listing.opName(op)))
        expect(drawn.contains(op), "foreign functions", syntax.name.begin,
               "draws no graph");
  }

private:
  static bool soundsLikeFunction(StringRef name) {
    return name.ends_with(".func") ||
           (name.ends_with(".module") && classifyOp(name) != OpKind::Container);
  }

  void compareChunk(const Chunk &chunk, const mlir::DialectRegistry &registry) {
    mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
    context.allowUnregisteredDialects();
    mlir::ScopedDiagnosticHandler quiet(&context, [](mlir::Diagnostic &) {});
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBufferCopy(listing.text[chunk.range]), {});
    parsed = sources.getMemoryBuffer(sources.getMainFileID())->getBuffer();
    parsedOffset = chunk.range.begin;

    mlir::FallbackAsmResourceMap resources;
    mlir::ParserConfig config(&context, /*verifyAfterParse=*/false, &resources);
    mlir::Block top;
    AsmParserState state;
    if (mlir::failed(mlir::parseAsmSourceFile(sources, &top, config, &state)))
      return;
    ++totals["chunks"].compared;
    for (const AsmParserState::OperationDefinition &op : state.getOpDefs()) {
      compareOp(op);
      for (const auto &group : op.resultGroups)
        compareName(group.definition, "value uses");
    }
    for (const AsmParserState::BlockDefinition &block : state.getBlockDefs()) {
      compareName(block.definition, "label uses");
      for (const AsmParserState::SMDefinition &argument : block.arguments)
        compareName(argument, "value uses");
    }
  }

  void compareOp(const AsmParserState::OperationDefinition &truth) {
    std::optional<Offset> start = offsetOf(truth.loc);
    if (!start)
      return;
    // This is past any quote.
    Id op = listing.opAt(*start + 1);
    expect(op != noId && listing.ops[op].name.touches(*start + 1), "ops",
           *start, "is not taken for an op's name");
  }

  void compareName(const AsmParserState::SMDefinition &truth, StringRef kind) {
    std::optional<Offset> start = offsetOf(truth.loc);
    // A block without a label is placed at its region's brace.
    if (!start || !StringRef("%^").contains(listing.text.str()[*start]))
      return;
    expect(definitionAt(*start) == start, "definitions", *start,
           "is not taken for a definition");
    for (llvm::SMRange range : truth.uses)
      if (std::optional<Offset> use = offsetOf(range); use && use != start)
        expect(definitionAt(*use) == start, kind, *use,
               "does not lead to line " +
                   Twine(listing.text.lineOf(*start) + 1));
  }

  std::optional<Offset> offsetOf(llvm::SMRange range) const {
    if (!range.isValid())
      return std::nullopt;
    return parsedOffset + (range.Start.getPointer() - parsed.data());
  }

  std::optional<Offset> definitionAt(Offset offset) const {
    Id name = listing.nameAt(offset);
    if (name == noId || listing.names[name].definition == noId)
      return std::nullopt;
    return listing.names[listing.names[name].definition].range.begin;
  }

  void expect(bool holds, StringRef kind, Offset offset, const Twine &fault) {
    Tally &tally = totals[kind];
    ++tally.compared;
    if (holds)
      return;
    ++tally.wrong;
    const Text &text = listing.text;
    llvm::outs() << formatv(
        "{0}:{1}:{2}: '{3}' {4}\n", path, text.lineOf(offset) + 1,
        text.columnOf(offset) + 1,
        text.str().substr(offset, 40).take_until(llvm::isSpace), fault.str());
  }

  StringRef path;
  Listing listing;
  Totals &totals;
  /// The parser's copy of the current chunk, and where that is in the listing.
  StringRef parsed;
  Offset parsedOffset = 0;
};

} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                              cl::desc("<files>"));
  cl::opt<bool> isForeign(
      "foreign", cl::desc("The files are valid, in dialects that MLIR lacks: "
                          "each use needs a definition, and each function a "
                          "graph"));
  cl::ParseCommandLineOptions(argc, argv,
                              "Compares the syntax index with MLIR's parser\n");
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);

  Totals totals;
  for (const std::string &path : paths) {
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) {
      llvm::errs() << path << ": " << file.getError().message() << '\n';
      return 2;
    }
    FileCheck check(path, (*file)->getBuffer(), totals);
    if (isForeign)
      check.checkAlone();
    else
      check.compareWithParser(registry);
  }
  bool agrees = true;
  for (auto [kind, tally] : totals) {
    llvm::outs() << formatv("total {0}: {1} compared, {2} wrong\n", kind,
                            tally.compared, tally.wrong);
    agrees &= tally.wrong == 0;
  }
  return agrees ? 0 : 1;
}
