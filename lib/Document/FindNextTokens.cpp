#include "lib/Document/FindNextTokens.h"
#include "lib/Document/Context.h"
#include "lib/Document/Source.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/CodeComplete.h"

using namespace mlir;

namespace lens {
namespace {

/// Notes only what kind of thing is wanted, where the front process knows the
/// candidates better: a slice lacks the aliases that it does not use.
class Listener : public AsmParserCodeCompleteContext {
public:
  explicit Listener(const char *place)
      : AsmParserCodeCompleteContext(SMLoc::getFromPointer(place)) {}

  void completeDialectName(StringRef) override { found().op = true; }
  void completeOperationName(StringRef dialect) override {
    found().dialectOfOps = dialect;
  }
  void appendSSAValueCompletion(StringRef name, std::string detail) override {
    found().values.emplace_back(name, std::move(detail));
  }
  void appendBlockCompletion(StringRef) override { found().block = true; }
  void completeExpectedTokens(ArrayRef<StringRef> tokens,
                              bool optional) override {
    auto &keywords = optional ? found().optionalKeywords : found().keywords;
    keywords.insert(keywords.end(), tokens.begin(), tokens.end());
  }
  void completeAttribute(const llvm::StringMap<Attribute> &) override {
    found().attribute = true;
  }
  void completeType(const llvm::StringMap<Type> &) override {
    found().type = true;
  }
  void
  completeDialectAttributeOrAlias(const llvm::StringMap<Attribute> &) override {
    found();
  }
  void completeDialectTypeOrAlias(const llvm::StringMap<Type> &) override {
    found();
  }

  std::optional<NextTokens> next;

private:
  NextTokens &found() { return next ? *next : next.emplace(); }
};

} // namespace

std::optional<NextTokens> findNextTokens(const std::string &text) {
  std::shared_ptr<MLIRContext> context = contextFor(text);
  Source source(text, "<slice>");
  DiagnosticCollector collector(*context, source);
  if (!source.checkNesting(context.get()))
    return std::nullopt;
  llvm::SourceMgr manager;
  manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, "<slice>"),
                             {});
  Listener listener(text.data() + text.size());
  FallbackAsmResourceMap resources;
  Block block;
  (void)parseAsmSourceFile(
      manager, &block,
      ParserConfig(context.get(), /*verifyAfterParse=*/false, &resources),
      /*asmState=*/nullptr, &listener);
  if (listener.next)
    return std::move(listener.next);

  // The parser has no hook for punctuation, and only reports that it is
  // missing.
  size_t end = StringRef(text).rtrim().size();
  if (llvm::any_of(collector.take(), [&](const Diagnostic &diagnostic) {
        return diagnostic.range && diagnostic.range->begin < end;
      }))
    return std::nullopt;
  return NextTokens();
}

} // namespace lens
