#include "server/lit/OptRunner.h"
#include "lib/Support/Strings.h"
#include "lib/Tool/ToolMessages.h"
#include "server/pool/CapturedOutput.h"
#include "llvm/Support/FileSystem.h"

namespace lens {
namespace {

/// Some chunks of a file, each on the lines that it has there.
struct Excerpt {
  void add(const Text &file, Range chunk, StringRef marker) {
    size_t missing =
        file.str().take_front(chunk.begin).drop_front(copied).count('\n');
    text.append(missing, '\n');
    if (!chunks.empty())
      text += marker;
    auto begin = static_cast<Offset>(text.size());
    text += file[chunk];
    chunks.push_back({begin, begin + chunk.size()});
    copied = chunk.end;
  }

  std::string text;
  std::vector<Range> chunks;
  Offset copied = 0;
};

} // namespace

static std::string settingOr(const Pipeline &pipeline, StringRef name,
                             StringRef otherwise) {
  auto found = pipeline.settings.find(name);
  return found == pipeline.settings.end() ? otherwise.str() : found->second;
}

/// The result of each chunk, with places in it; or nothing, if that cannot be
/// told, or might depend on where the chunk stands.
static std::optional<std::vector<OptResult>> separate(const OptResult &run,
                                                      ArrayRef<Range> chunks,
                                                      StringRef joint,
                                                      bool isVerified) {
  if (run.termination || !run.errors.empty() ||
      StringRef(run.output).contains("<stdin>"))
    return std::nullopt;
  std::vector<OptResult> results;
  for (StringRef piece : llvm::split(run.output, joint))
    results.push_back({piece.str()});
  if (results.size() != chunks.size())
    return std::nullopt;

  for (Diagnostic diagnostic : run.diagnostics) {
    const Range *chunk = llvm::find_if(chunks, [&](Range each) {
      return diagnostic.range && each.contains(diagnostic.range->begin);
    });
    if (chunk == chunks.end())
      return std::nullopt;
    diagnostic.notes.clear();
    results[chunk - chunks.begin()].diagnostics.push_back(
        std::move(diagnostic));
  }
  bool isExplained = !run.hasFailed;
  for (auto [result, chunk] : llvm::zip_equal(results, chunks)) {
    shiftDiagnostics(result.diagnostics, -chunk.begin);
    result.hasFailed =
        run.hasFailed && (isVerified ? findError(result.diagnostics) != nullptr
                                     : result.output.empty());
    isExplained |= result.hasFailed;
  }
  return isExplained ? std::optional(std::move(results)) : std::nullopt;
}

/// The absolute paths in a pass's options.
static void findPaths(StringRef options, std::vector<StringRef> &paths) {
  while (options.contains('/')) {
    StringRef before = options.take_front(options.find('/'));
    options = options.drop_front(before.size());
    paths.push_back(options.take_front(
        options.find_first_of(before.ends_with("\"") ? "\"" : " ,}")));
    options = options.drop_front(paths.back().size());
  }
}

/// When a file has last changed, or each of the first files in a folder.
static std::string changeTimesOf(StringRef path) {
  namespace fs = llvm::sys::fs;
  constexpr unsigned maxFiles = 1000;
  std::string times;
  auto add = [&](StringRef file) {
    if (fs::file_status status; !fs::status(file, status))
      times += std::to_string(
          status.getLastModificationTime().time_since_epoch().count());
  };
  add(path);
  std::error_code error;
  fs::directory_iterator entry(path, error);
  for (unsigned count = 0;
       !error && entry != fs::directory_iterator() && count < maxFiles;
       entry.increment(error), ++count)
    add(entry->path());
  return times;
}

/// What a result depends on besides its input. A tool may be built anew.
static std::string keyOf(const OptInvocation &invocation,
                         const Toolchain &toolchain) {
  const auto &[arguments, pipeline, keepsErrors, mergesErrors, writesFile] =
      invocation;
  std::string key =
      formatv("{0}{1}{2}{3}", keepsErrors, mergesErrors, writesFile,
              llvm::join(arguments, StringRef("\0", 1)));
  std::string dialects = settingOr(pipeline, "irdl-file", "");
  std::vector<StringRef> paths = {
      dialects, toolchain.opt ? StringRef(toolchain.opt->path) : ""};
  for (const PassCall &call : pipeline.passes)
    findPaths(call.options, paths);
  for (StringRef path : paths)
    key += path.empty() ? "" : changeTimesOf(path);
  return key + '\n';
}

static Expected<ProgramRun> runInWorker(WorkerPool &workers, OptJob job,
                                        StringRef input,
                                        const std::stop_token &stop) {
  ProgramRun run;
  bool mergesErrors = job.mergesErrors;
  Error error =
      workers.run(std::move(job), input, stop,
                  [&](OptJob::Reply reply, std::string output) {
                    run = {std::move(output), std::move(reply.errors),
                           std::move(reply.result), reply.succeeded ? 0 : 1};
                  });
  if (Error other =
          llvm::handleErrors(std::move(error), [&](const WorkerDeath &death) {
            run.termination = death.termination;
            (mergesErrors ? run.output : run.errors) = death.output;
          }))
    return other;
  return run;
}

Expected<OptResult> OptRunner::start(const OptInvocation &invocation,
                                     const Text &input,
                                     const std::stop_token &stop) {
  const auto &[arguments, pipeline, keepsErrors, mergesErrors, writesFile] =
      invocation;
  const std::optional<OptTool> &tool = workers.toolchain.opt;
  StringRef text = input.str().drop_front(input.start());
  Expected<ProgramRun> run =
      tool ? runProgram(workers,
                        {tool->path, arguments, writesFile, /*isConfined=*/true,
                         mergesErrors},
                        text, stop)
           : runInWorker(workers, {arguments, writesFile, mergesErrors}, text,
                         stop);
  if (!run)
    return run.takeError();
  if (std::max(run->output.size(), run->errors.size()) >= maxKeptOutputBytes)
    run->termination = Termination::printedTooMuch(maxKeptOutputBytes >> 20);
  StepOutcome messages{.output = run->errors};
  extractDiagnostics(messages, &input,
                     invocation.pipeline.verifiesDiagnostics());
  return OptResult{
      std::move(run->output),
      std::move(invocation.keepsErrors ? run->errors : messages.output),
      std::move(messages.diagnostics),
      !run->succeeded(),
      std::move(run->termination),
      std::move(run->result)};
}

Expected<std::optional<OptResult>>
OptRunner::runByChunks(const OptInvocation &invocation,
                       const std::string &prefix, const Text &input,
                       const std::stop_token &stop) {
  const Pipeline &pipeline = invocation.pipeline;
  std::string marker = settingOr(pipeline, "split-input-file", "");
  std::string joint =
      settingOr(pipeline, "output-split-marker", chunkMarker) + "\n";
  std::vector<Range> chunks = pipeline.chunksOf(input);
  std::vector<Range> changed;
  Excerpt excerpt;
  for (Range chunk : chunks)
    if (!results.find(prefix + input[chunk].str())) {
      changed.push_back(chunk);
      excerpt.add(input, chunk,
                  marker.empty() ? StringRef(chunkMarker) : marker);
    }

  if (!changed.empty()) {
    Expected<OptResult> run = start(invocation, Text(excerpt.text), stop);
    if (!run)
      return run.takeError();
    auto separated =
        separate(*run, excerpt.chunks, joint, pipeline.verifiesDiagnostics());
    chunksRun += separated ? changed.size() : 1;
    // Then it would only hang or crash once more.
    if (!separated && (run->termination || changed.size() == chunks.size())) {
      if (changed.size() < chunks.size())
        run->diagnostics.clear();
      shiftDiagnostics(run->diagnostics, input.start());
      return std::move(*run);
    }
    if (!separated)
      return std::nullopt;
    for (auto [chunk, result] : llvm::zip_equal(changed, *separated))
      results.recent[prefix + input[chunk].str()] = std::move(result);
  }

  OptResult whole;
  for (auto [index, chunk] : llvm::enumerate(chunks)) {
    OptResult result = *results.find(prefix + input[chunk].str());
    whole.output += (index == 0 ? "" : joint) + result.output;
    whole.hasFailed |= result.hasFailed;
    shiftDiagnostics(result.diagnostics, chunk.begin);
    llvm::append_range(whole.diagnostics, result.diagnostics);
  }
  return whole;
}

Expected<OptResult> OptRunner::run(const OptInvocation &invocation,
                                   const Text &input,
                                   const std::stop_token &stop) {
  std::string prefix = keyOf(invocation, workers.toolchain);
  std::string key = prefix + input.str().str();
  if (const OptResult *known = results.find(key))
    return *known;
  if (invocation.pipeline.has("split-input-file") && !invocation.keepsErrors &&
      !invocation.mergesErrors && !invocation.writesFile &&
      !looksLikeBytecode(input.str())) {
    Expected<std::optional<OptResult>> result =
        runByChunks(invocation, "chunk " + prefix, input, stop);
    if (!result)
      return result.takeError();
    if (*result)
      return std::move(**result);
  }
  ++chunksRun;
  Expected<OptResult> result = start(invocation, input, stop);
  if (result && !result->termination)
    results.recent[key] = *result;
  return result;
}

} // namespace lens
