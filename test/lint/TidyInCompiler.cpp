// A compiler plugin that runs the checks of .clang-tidy on the AST that the
// compiler has built anyway. Parsing is nine tenths of clang-tidy's time.
//
// It reports nothing. It appends each source without findings to the file that
// LENS_TIDY_PASSED names, and scripts/lint runs clang-tidy on all the others.

#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include <fstream>

using namespace clang;
using namespace clang::tidy;

namespace {

struct Checker {
  Checker() {
    context.setDiagnosticsEngine(std::make_unique<DiagnosticOptions>(),
                                 &engine);
  }

  ClangTidyContext context{std::make_unique<FileOptionsProvider>(
      ClangTidyGlobalOptions(), ClangTidyOptions::getDefaults(),
      ClangTidyOptions())};
  ClangTidyDiagnosticConsumer findings{context};
  DiagnosticOptions options;
  DiagnosticsEngine engine{DiagnosticIDs::create(), options, &findings,
                           /*ShouldOwnClient=*/false};
};

/// `Checker` is the first base, so that it outlives the checks.
struct RecordIfClean : Checker, MultiplexConsumer {
  RecordIfClean(CompilerInstance &compiler, StringRef file)
      : MultiplexConsumer(
            ClangTidyASTConsumerFactory(context).createASTConsumer(compiler,
                                                                   file)) {}

  void HandleTranslationUnit(ASTContext &ast) override {
    MultiplexConsumer::HandleTranslationUnit(ast);
    const char *list = std::getenv("LENS_TIDY_PASSED");
    if (list && findings.take().empty() &&
        !ast.getDiagnostics().hasErrorOccurred())
      std::ofstream(list, std::ios::app)
          << context.getCurrentFile().str() + "\n";
  }
};

struct TidyInCompiler : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef file) override {
    if (!file.ends_with(".cpp"))
      return std::make_unique<ASTConsumer>();
    return std::make_unique<RecordIfClean>(compiler, file);
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

FrontendPluginRegistry::Add<TidyInCompiler> registration("tidy-in-compiler",
                                                         "");

} // namespace
