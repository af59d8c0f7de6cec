#include "server/worker/RunFileCheck.h"
#include "lib/Syntax/Lexer.h"
#include "lib/Tool/ToolMessages.h"
#include "server/worker/Replies.h"
#include "llvm/FileCheck/FileCheck.h"
#include "llvm/Support/SourceMgr.h"

using llvm::FileCheckDiag;

namespace lens {

static llvm::FileCheckRequest requestFor(const FileCheckCommand &command) {
  llvm::FileCheckRequest request;
  llvm::append_range(request.CheckPrefixes, command.prefixes);
  llvm::append_range(request.CommentPrefixes, command.commentPrefixes);
  llvm::append_range(request.ImplicitCheckNot, command.implicitNots);
  llvm::append_range(request.GlobalDefines, command.definitions);
  request.AllowDeprecatedDagOverlap =
      command.has("allow-deprecated-dag-overlap");
  request.AllowUnusedPrefixes = command.has("allow-unused-prefixes");
  request.EnableVarScope = command.has("enable-var-scope");
  request.IgnoreCase = command.has("ignore-case");
  request.IsDefaultCheckPrefix =
      command.prefixes == std::vector<std::string>{"CHECK"};
  request.MatchFullLines = command.has("match-full-lines");
  request.NoCanonicalizeWhiteSpace = command.has("strict-whitespace");
  // This records the matches too.
  request.Verbose = true;
  return request;
}

/// FileCheck prints what is wrong with the directives, and stops at the first.
static CheckResult readMistake(const std::string &checks) {
  Text text(checks);
  StepOutcome printed{.output = takeOutput()};
  extractDiagnostics(printed, &text);
  Diagnostic error =
      findError(printed.diagnostics)
          ? firstError(printed.diagnostics)
          : makeErrorDiagnostic(StringRef(printed.output).trim().str());
  CheckResult result{.kind = CheckResult::Kind::Invalid,
                     .notes = {error.message}};
  if (error.range)
    result.checkLine = text.lineOf(error.range->begin);
  return result;
}

static CheckResult::Kind kindOf(FileCheckDiag::MatchType type) {
  using enum CheckResult::Kind;
  switch (type) {
  case FileCheckDiag::MatchFoundAndExpected:
    return Matched;
  case FileCheckDiag::MatchFoundButExcluded:
    return Forbidden;
  case FileCheckDiag::MatchFoundButWrongLine:
    return WrongLine;
  case FileCheckDiag::MatchNoneButExpected:
    return NotFound;
  default:
    return Invalid;
  }
}

/// FileCheck gives each note as an entry of its own, after that of its match.
static std::vector<CheckResult> collect(ArrayRef<FileCheckDiag> entries,
                                        const llvm::SourceMgr &manager,
                                        const Text &input) {
  std::vector<CheckResult> results;
  for (const FileCheckDiag &entry : entries) {
    if (entry.MatchTy == FileCheckDiag::MatchFoundButDiscarded ||
        entry.MatchTy == FileCheckDiag::MatchNoneAndExcluded)
      continue;
    unsigned line = entry.InputStartLine - 1;
    if (entry.MatchTy == FileCheckDiag::MatchFuzzy) {
      results.back().inputLine = line;
      results.back().isSimilar = true;
    } else if (entry.Note.empty() || results.empty()) {
      CheckResult &result = results.emplace_back(kindOf(entry.MatchTy));
      result.inputLine = line;
      // A search mostly begins at the end of the line that has matched before.
      if (result.kind == CheckResult::Kind::NotFound &&
          line + 1 < input.lineCount() &&
          entry.InputStartCol > input.line(line).size())
        ++result.inputLine;
      if (manager.FindBufferContainingLoc(entry.CheckLoc) ==
          manager.getMainFileID())
        result.checkLine = manager.FindLineNumber(entry.CheckLoc) - 1;
    } else if (StringRef note = entry.Note;
               note.consume_front("captured var ")) {
      StringRef value = input[input.line(line)].slice(
          entry.InputStartCol - 1, entry.InputEndLine == entry.InputStartLine
                                       ? entry.InputEndCol - 1
                                       : StringRef::npos);
      results.back().notes.push_back(
          formatv("{0} = {1}", note.trim('"'), value));
    } else if (note.consume_front("with \"")) {
      auto [name, value] = note.split("\" equal to ");
      results.back().notes.push_back(
          formatv("{0} = {1}", name, unescapeString(value)));
    } else {
      results.back().notes.push_back(entry.Note);
      if (entry.MatchTy == FileCheckDiag::MatchFoundErrorNote)
        results.back().kind = CheckResult::Kind::Invalid;
    }
  }
  return results;
}

Error serve(const FileCheckJob &job, const std::string &checks) {
  llvm::FileCheck fileCheck(requestFor(job.command));
  llvm::SourceMgr manager;
  auto add = [&](StringRef text, StringRef name,
                 llvm::SmallVectorImpl<char> &storage) {
    StringRef canonical = fileCheck.CanonicalizeFile(
        *llvm::MemoryBuffer::getMemBuffer(text), storage);
    manager.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBuffer(canonical, name), {});
    return canonical;
  };
  SmallVector<char, 0> checkStorage, inputStorage;
  FileCheckJob::Reply result;
  if (!fileCheck.ValidateCheckPrefixes() ||
      fileCheck.readCheckFile(manager, add(checks, "<stdin>", checkStorage))) {
    result.results = {readMistake(checks)};
  } else if (job.input.empty() && !job.command.has("allow-empty")) {
    result.results = {
        {.kind = CheckResult::Kind::Invalid, .notes = {"its input is empty"}}};
  } else {
    StringRef input = add(job.input, "input", inputStorage);
    std::vector<FileCheckDiag> entries;
    manager.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
    result.passes = fileCheck.checkInput(manager, input, &entries);
    result.results = collect(entries, manager, Text(input.str()));
  }
  reply(result);
  return Error::success();
}

} // namespace lens
