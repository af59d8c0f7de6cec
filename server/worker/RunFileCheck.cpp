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
  request.IsDefaultCheckPrefix = command.hasDefaultPrefix;
  request.MatchFullLines = command.has("match-full-lines");
  request.NoCanonicalizeWhiteSpace = command.has("strict-whitespace");
  // This records the matches too.
  request.Verbose = true;
  return request;
}

/// FileCheck prints what is wrong with the directives, and stops at the first.
static CheckResult readMistake(const Text &text) {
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

static Range rangeOf(const FileCheckDiag &entry, const Text &input) {
  auto offsetOf = [&](unsigned line, unsigned column) {
    return std::min(input.line(std::min(line, input.lineCount()) - 1).begin +
                        column - 1,
                    input.size());
  };
  return {offsetOf(entry.InputStartLine, entry.InputStartCol),
          offsetOf(entry.InputEndLine, entry.InputEndCol)};
}

static void addNote(const FileCheckDiag &entry, const Text &input,
                    FileCheckRun &run) {
  CheckResult &result = run.results.back();
  if (StringRef note = entry.Note; note.consume_front("captured var ")) {
    StringRef value = input[rangeOf(entry, input)];
    run.captured[note.trim('"').str()] = value;
    result.notes.push_back(formatv("{0} = {1}", note.trim('"'), value));
  } else if (note.consume_front("with \"")) {
    auto [name, value] = note.split("\" equal to ");
    result.notes.push_back(formatv("{0} = {1}", name, unescapeString(value)));
  } else {
    result.notes.push_back(entry.Note);
    if (entry.MatchTy == FileCheckDiag::MatchFoundErrorNote)
      result.kind = CheckResult::Kind::Invalid;
  }
}

static CheckResult resultOf(const FileCheckDiag &entry,
                            const llvm::SourceMgr &manager, const Text &input) {
  CheckResult result{.kind = kindOf(entry.MatchTy),
                     .inputLine = entry.InputStartLine - 1};
  // A search mostly begins at the end of the line that has matched before.
  if (result.kind == CheckResult::Kind::NotFound &&
      result.inputLine + 1 < input.lineCount() &&
      entry.InputStartCol > input.line(result.inputLine).size())
    ++result.inputLine;
  if (manager.FindBufferContainingLoc(entry.CheckLoc) ==
      manager.getMainFileID())
    result.checkLine = manager.FindLineNumber(entry.CheckLoc) - 1;
  return result;
}

/// FileCheck gives each note as an entry of its own, after that of its match.
static void collect(ArrayRef<FileCheckDiag> entries,
                    const llvm::SourceMgr &manager, const Text &input,
                    FileCheckRun &run) {
  // It matches each label twice.
  llvm::SMLoc lastLabel;
  for (const FileCheckDiag &entry : entries) {
    if (entry.MatchTy == FileCheckDiag::MatchFoundButDiscarded ||
        entry.MatchTy == FileCheckDiag::MatchNoneAndExcluded)
      continue;
    if (entry.CheckTy == llvm::Check::CheckLabel &&
        entry.MatchTy == FileCheckDiag::MatchFoundAndExpected) {
      if (std::exchange(lastLabel, entry.CheckLoc) == entry.CheckLoc)
        continue;
      run.labelEnds.push_back(rangeOf(entry, input).end);
    }
    if (entry.MatchTy == FileCheckDiag::MatchFuzzy) {
      run.results.back().inputLine = entry.InputStartLine - 1;
      run.results.back().isSimilar = true;
    } else if (entry.Note.empty() || run.results.empty()) {
      run.results.push_back(resultOf(entry, manager, input));
    } else {
      addNote(entry, input, run);
    }
  }
}

std::string canonicalize(const FileCheckCommand &command, StringRef text) {
  SmallVector<char, 0> storage;
  return llvm::FileCheck(requestFor(command))
      .CanonicalizeFile(*llvm::MemoryBuffer::getMemBuffer(text), storage)
      .str();
}

FileCheckRun runFileCheck(const FileCheckCommand &command, const Text &checks,
                          const Text &input) {
  llvm::FileCheck fileCheck(requestFor(command));
  llvm::SourceMgr manager;
  auto add = [&](const Text &text, StringRef name) {
    manager.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBuffer(text.str(), name), {});
    return text.str();
  };
  FileCheckRun run;
  if (!fileCheck.ValidateCheckPrefixes() ||
      fileCheck.readCheckFile(manager, add(checks, "<stdin>"))) {
    run.results = {readMistake(checks)};
  } else if (input.size() == 0 && !command.has("allow-empty")) {
    run.results = {
        {.kind = CheckResult::Kind::Invalid, .notes = {"its input is empty"}}};
  } else {
    std::vector<FileCheckDiag> entries;
    manager.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
    run.hasStarted = true;
    run.passes = fileCheck.checkInput(manager, add(input, "input"), &entries);
    collect(entries, manager, input, run);
  }
  takeOutput();
  return run;
}

} // namespace lens
