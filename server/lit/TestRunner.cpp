#include "server/lit/TestRunner.h"
#include "lib/Pipeline/LitScript.h"
#include "lib/Pipeline/OptCommand.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/MLIRMessages.h"
#include "server/lit/CheckMessages.h"
#include "server/lit/OptArguments.h"
#include "server/trace/ChoosePipeline.h"
#include "server/workspace/Files.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace lens {
namespace {

constexpr size_t maxReasonBytes = 200;

/// The contents of a pipe or a file. The test's own are told by their address.
using Contents = std::shared_ptr<const Text>;

/// How a command has ended.
struct Exit {
  Contents output;
  std::string errors;
  /// Set unless its status is 0.
  std::optional<std::string> failure;
  bool hasCrashed = false;
  /// As in a `LineResult`, for the case that it should not have failed.
  std::vector<Diagnostic> marks;
  std::vector<Diagnostic> failedChecks;
};

/// An error in any of these methods says why a line cannot be run.
class ScriptRun {
public:
  ScriptRun(WorkerPool &workers, OptRunner &opt, CheckRunner &fileCheck,
            const Snapshot &file, const std::stop_token &stop)
      : workers(workers), opt(opt), fileCheck(fileCheck), file(file),
        stop(stop), script(readLitScript(file.text(), file.name)) {}

  TestResult run();

private:
  Error runLine(const ScriptLine &line);
  /// Returns whether all of the commands have succeeded.
  Expected<bool> runPipe(ArrayRef<Command> commands);
  Expected<Exit> runCommand(const Command &command, Contents input);
  Expected<Exit> runOpt(const Command &command, Contents input);
  Expected<Exit> runFileCheck(const Command &command, Contents input);
  Expected<Exit> runUtility(const Command &command, const Contents &input);
  bool judge(const Command &command, Exit &exit);
  Expected<Contents> read(StringRef name, Contents piped) const;
  void write(const Sink &sink, const Contents &contents);

  WorkerPool &workers;
  OptRunner &opt;
  CheckRunner &fileCheck;
  const Snapshot &file;
  const std::stop_token &stop;
  LitScript script;
  llvm::StringMap<Contents> written;
  LineResult result;
};

} // namespace

static Contents contentsOf(std::string text) {
  return std::make_shared<Text>(std::move(text));
}

static std::string firstLineOf(StringRef message) {
  return abbreviate(message.trim().split('\n').first, maxReasonBytes);
}

static std::string describe(const Diagnostic &error, const Text &file) {
  return formatv("line {0}: {1}", file.lineOf(error.range->begin) + 1,
                 firstLineOf(error.message));
}

Expected<Contents> ScriptRun::read(StringRef name, Contents piped) const {
  if (name.empty() || name == "-")
    return piped;
  if (Contents contents = written.lookup(name))
    return contents;
  if (name == script.file)
    return file.shareText();
  if (name == "/dev/null")
    return contentsOf("");
  if (!llvm::sys::path::is_absolute(name))
    return createStringError("it reads " + name +
                             ", which no command here has written");
  if (!llvm::sys::fs::is_regular_file(name))
    return cannotRead(name, "there is no such file");
  Expected<std::string> text = readContents(name);
  if (!text)
    return cannotRead(name, toString(text.takeError()));
  return contentsOf(std::move(*text));
}

void ScriptRun::write(const Sink &sink, const Contents &contents) {
  if (sink.kind != Sink::Kind::File || sink.file == "/dev/null")
    return;
  Contents &stored = written[sink.file];
  stored = sink.appends && stored
               ? contentsOf((stored->str() + contents->str()).str())
               : contents;
}

Expected<Exit> ScriptRun::runOpt(const Command &command, Contents input) {
  Expected<OptArguments> arguments =
      readOptArguments(command, script.file, workers.toolchain);
  if (!arguments)
    return arguments.takeError();
  if (Error error = read(arguments->inputFile, input).moveInto(input))
    return error;
  if (lacksTestDialect(workers.toolchain, file))
    return createStringError(adviceOnTestCode("the 'test' dialect"));
  Expected<OptResult> run = opt.run(arguments->invocation, *input, stop);
  if (!run)
    return run.takeError();
  if (run->termination && run->termination->cause != Termination::Cause::Crash)
    return createStringError(command.program() + " " + run->termination->text);

  bool namesInput = !arguments->inputFile.empty() &&
                    findFast(input->str(), "<stdin>") == StringRef::npos;
  for (std::string *text : {&run->output, &run->errors, &run->file})
    if (namesInput && !looksLikeBytecode(*text))
      *text = llvm::join(llvm::split(*text, "<stdin>"), arguments->inputFile);
  result.output = run->output;
  Exit exit{contentsOf(std::move(run->output)), run->errors};
  if (!arguments->outputFile.empty())
    write({Sink::Kind::File, arguments->outputFile},
          contentsOf(std::move(run->file)));
  if (!run->hasFailed)
    return exit;
  written.erase(arguments->outputFile);

  for (const Diagnostic &diagnostic : run->diagnostics)
    if (diagnostic.isError() && diagnostic.range && input == file.shareText())
      exit.marks.push_back(diagnostic);
  exit.hasCrashed = run->termination.has_value();
  const Diagnostic *error = findError(run->diagnostics);
  if (exit.hasCrashed)
    exit.failure = (command.program() + " " + run->termination->text).str();
  else if (!exit.marks.empty())
    exit.failure = describe(exit.marks.front(), file.text());
  else if (StringRef cause = error ? error->message : run->errors;
           !cause.empty())
    exit.failure = (command.program() + ": " + firstLineOf(cause)).str();
  else
    exit.failure = (command.program() + " has failed").str();
  return exit;
}

Expected<Exit> ScriptRun::runFileCheck(const Command &command, Contents input) {
  if (!command.variables.empty())
    return createStringError("a file may not set " + command.variables.front());
  Expected<FileCheckCommand> arguments = readFileCheckCommand(command);
  if (!arguments)
    return arguments.takeError();
  Contents checks;
  if (Error error = read(arguments->checkFile, contentsOf("")).moveInto(checks))
    return error;
  if (Error error = read(arguments->inputFile, input).moveInto(input))
    return error;
  CheckedBlock checked;
  if (Error error =
          fileCheck.run(*arguments, *checks, *input, stop).moveInto(checked))
    return error;

  Exit exit{contentsOf("")};
  CheckRun run{std::move(*arguments), input, std::move(checked.results)};
  auto failed = llvm::find_if(run.results, [](const CheckResult &each) {
    return each.kind != CheckResult::Kind::Matched;
  });
  if (!checked.passes)
    exit.failure =
        "FileCheck: " +
        (failed == run.results.end()
             ? "it has failed"
             : llvm::join(llvm::split(describeFailure(*failed, *input), '\n'),
                          " "));
  if (checks != file.shareText())
    return exit;
  if (!checked.passes)
    exit.failedChecks = findFailedChecks(file.text(), run);
  if (size_t count = exit.failedChecks.size(); count > 0)
    exit.failure =
        formatv("the check on line {0}{1}",
                file.text().lineOf(exit.failedChecks[0].range->begin) + 1,
                count > 1 ? formatv(", and {0} more", count - 1).str() : "");
  result.checkRuns.push_back(std::move(run));
  return exit;
}

Expected<Exit> ScriptRun::runUtility(const Command &command,
                                     const Contents &input) {
  StringRef program = command.program();
  ArrayRef<Word> arguments = command.arguments();
  Exit exit{contentsOf("")};
  if (program == "rm")
    for (const Word &word : arguments)
      written.erase(word.text);
  if (program == "rm" || program == "mkdir" || program == "true")
    return exit;
  if (program == "count" && arguments.size() == 1) {
    std::string lines = std::to_string(input->str().count('\n'));
    if (lines != arguments[0].text)
      exit.failure = "count: there are " + lines + " lines";
    return exit;
  }
  if (program == "cat" && arguments.empty())
    return Exit{input};
  if (program == "tee" && arguments.size() == 1) {
    write({Sink::Kind::File, arguments[0].text}, input);
    return Exit{input};
  }

  if (program == "diff" && !arguments.empty() && arguments.front().text == "-u")
    arguments = arguments.drop_front();
  bool compares = program == "diff" && arguments.size() == 2;
  if (!compares && !(program == "cat" && arguments.size() == 1))
    return createStringError("it starts " + command.words[0].text +
                             ", which a file may not do");
  Contents first, last;
  if (Error error = read(arguments.front().text, input).moveInto(first))
    return error;
  if (Error error = read(arguments.back().text, input).moveInto(last))
    return error;
  if (!compares)
    return Exit{first};
  if (first->str() != last->str())
    exit.failure = "diff: the files differ";
  return exit;
}

Expected<Exit> ScriptRun::runCommand(const Command &command, Contents input) {
  if (Error error = read(command.input, input).moveInto(input))
    return error;
  if (isOptTool(command.program()))
    return runOpt(command, input);
  if (isFileCheck(command))
    return runFileCheck(command, input);
  return runUtility(command, input);
}

/// Returns whether the command has ended as it should, and else notes why not.
bool ScriptRun::judge(const Command &command, Exit &exit) {
  bool shouldFail = command.negations % 2 == 1;
  if (exit.failure.has_value() == shouldFail &&
      exit.hasCrashed == command.expectsCrash)
    return true;
  if (!exit.failure || (shouldFail && !exit.hasCrashed)) {
    exit = {exit.output, exit.errors,
            formatv("{0} should have {1}", command.program(),
                    command.expectsCrash ? "crashed" : "failed")};
  }
  // The checks of a command or a chunk that has failed have nothing to match.
  if (!result.reason.empty() && result.errors.empty())
    exit.failedChecks.clear();
  const Listing &listing = file.listing();
  std::erase_if(exit.failedChecks, [&](const Diagnostic &check) {
    return llvm::any_of(result.errors, [&](const Diagnostic &error) {
      return !messages::isUnmetExpectation(error.message) &&
             listing.chunkAt(error.range->begin) ==
                 listing.chunkAt(check.range->begin);
    });
  });
  if (result.reason.empty())
    result.reason = *exit.failure;
  llvm::append_range(result.errors, exit.marks);
  llvm::append_range(result.failedChecks, exit.failedChecks);
  return false;
}

Expected<bool> ScriptRun::runPipe(ArrayRef<Command> commands) {
  bool succeeds = true;
  Contents piped = contentsOf("");
  for (const Command &command : commands) {
    Expected<Exit> exit = runCommand(command, piped);
    if (!exit)
      return exit.takeError();
    succeeds &= judge(command, *exit);
    Contents errors = contentsOf(std::move(exit->errors));
    write(command.output, exit->output);
    if (command.errors != command.output)
      write(command.errors, errors);
    if (command.output.kind == Sink::Kind::Output)
      piped = exit->output;
    else
      piped =
          command.errors.kind == Sink::Kind::Output ? errors : contentsOf("");
  }
  return succeeds;
}

Error ScriptRun::runLine(const ScriptLine &line) {
  if (file.text().hasLoneReturns() && !file.text().str().contains('\n'))
    return createStringError("the lines end in carriage returns alone, which "
                             "neither lit nor MLIR takes for endings");
  if (!script.condition.empty())
    return createStringError("the test has " + script.condition);
  if (!line.problem.empty())
    return createStringError(line.problem);
  for (const Command &command : line.commands)
    for (const Word &word : command.words)
      if (!word.unknownSubstitution.empty() &&
          (&word != command.words.data() ||
           !(isOptTool(word.text) || isFileCheck(command))))
        return createStringError("the substitution " +
                                 word.unknownSubstitution +
                                 " is not defined in this file");

  using enum Command::Link;
  bool succeeds = true;
  for (ArrayRef<Command> rest = line.commands; !rest.empty();) {
    ArrayRef<Command> pipe =
        rest.take_front(1 + rest.drop_front()
                                .take_while([](const Command &next) {
                                  return next.link == Pipe;
                                })
                                .size());
    rest = rest.drop_front(pipe.size());
    if (pipe.front().link == (succeeds ? Or : And))
      continue;
    // Only the last status counts.
    result = {.range = line.range,
              .checkRuns = std::move(result.checkRuns),
              .output = std::move(result.output)};
    if (Error error = runPipe(pipe).moveInto(succeeds))
      return error;
  }
  result.verdict = succeeds ? TestVerdict::Passes : TestVerdict::Fails;
  return Error::success();
}

TestResult ScriptRun::run() {
  TestResult results;
  for (const ScriptLine &line : script.lines) {
    if (stop.stop_requested())
      break;
    result = {line.range};
    if (Error error = runLine(line)) {
      result = {line.range, TestVerdict::NotRun, toString(std::move(error))};
      // It might have written any of them.
      for (const Command &command : line.commands) {
        written.erase(command.output.file);
        for (const Word &word : command.words)
          written.erase(word.text);
      }
    }
    results.push_back(std::move(result));
  }
  return results;
}

Expected<TestResult> TestRunner::run(const Snapshot &file,
                                     const std::stop_token &stop) {
  TestResult result = ScriptRun(workers, opt, fileCheck, file, stop).run();
  if (stop.stop_requested())
    return llvm::make_error<Cancelled>();
  opt.results.endRun();
  fileCheck.blocks.endRun();
  return result;
}

} // namespace lens
