#include "server/worker/CheckBlocks.h"
#include "lib/Checks/CheckLines.h"
#include "server/worker/Replies.h"
#include "server/worker/RunFileCheck.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

namespace lens {

/// Stands in both texts for the label that a block follows.
constexpr StringLiteral blockStart = "<start>";

namespace {

class BlockChecker {
public:
  BlockChecker(const FileCheckJob &job, StringRef checkText)
      : job(job), text(canonicalize(job.command, checkText)),
        input(canonicalize(job.command, job.input)),
        checks(findCheckLines(text, job.command)) {}

  /// Nothing if the directives cannot be taken apart, or have a mistake.
  std::optional<FileCheckJob::Reply> checkByBlocks();
  FileCheckJob::Block checkWhole() const;

private:
  bool canTakeApart() const;
  std::optional<std::vector<Offset>> findLabels() const;
  void findSharedVariables();
  std::optional<FileCheckJob::Block>
  check(const CheckLine *previous, ArrayRef<CheckLine> block, Range region);

  const FileCheckJob &job;
  Text text;
  Text input;
  std::vector<CheckLine> checks;
  /// Those that a block uses without defining them first, and their values.
  llvm::StringSet<> shared;
  Variables values;
};

} // namespace

static bool isLabel(const CheckLine &check) { return check.suffix == "LABEL"; }

static uint64_t keyOf(const FileCheckCommand &command,
                      ArrayRef<StringRef> texts) {
  llvm::hash_code hash = llvm::hash_combine(
      llvm::hash_combine_range(command.prefixes),
      llvm::hash_combine_range(command.commentPrefixes),
      llvm::hash_combine_range(command.implicitNots),
      llvm::hash_combine_range(command.definitions),
      llvm::hash_combine_range(command.switches), command.hasDefaultPrefix);
  std::string hashes = std::to_string(hash);
  for (StringRef text : texts)
    hashes += " " + std::to_string(llvm::xxh3_64bits(text));
  return llvm::xxh3_64bits(hashes);
}

bool BlockChecker::canTakeApart() const {
  auto isUsed = [&](StringRef prefix) {
    return std::ranges::find(checks, prefix, &CheckLine::prefix) !=
           checks.end();
  };
  auto usesNumbers = [](StringRef pattern) {
    return pattern.contains("[[#") || pattern.contains("[[@");
  };
  return llvm::all_of(job.command.prefixes, isUsed) && !text.hasLoneReturns() &&
         !input.hasLoneReturns() &&
         llvm::none_of(
             job.command.implicitNots,
             [](StringRef pattern) { return pattern.contains("[["); }) &&
         llvm::none_of(checks, [&](const CheckLine &check) {
           return usesNumbers(check.pattern);
         });
}

std::optional<std::vector<Offset>> BlockChecker::findLabels() const {
  std::string labels;
  for (const CheckLine &label : llvm::make_filter_range(checks, isLabel))
    labels += text[{label.range.begin, text.line(label.line).end}].str() + "\n";
  FileCheckCommand command = job.command;
  command.implicitNots.clear();
  command.switches.insert("allow-unused-prefixes");
  FileCheckRun run = runFileCheck(command, Text(labels), input);
  if (!run.passes ||
      std::ssize(run.labelEnds) != llvm::count_if(checks, isLabel))
    return std::nullopt;
  return run.labelEnds;
}

void BlockChecker::findSharedVariables() {
  Offset begin = 0;
  for (const CheckLine &check : checks) {
    if (isLabel(check))
      begin = check.range.begin;
    for (const CheckVariable &variable : check.variables)
      if (!variable.definition || variable.definition->begin < begin)
        shared.insert(text[variable.range]);
  }
}

/// `block` ends with the next label, if there is one.
std::optional<FileCheckJob::Block>
BlockChecker::check(const CheckLine *previous, ArrayRef<CheckLine> block,
                    Range region) {
  FileCheckCommand command = job.command;
  command.switches.insert("allow-unused-prefixes");
  std::string defined;
  for (const CheckLine &check : block)
    for (const CheckVariable &variable : check.variables) {
      std::string name = text[variable.range].str();
      if (!shared.contains(name))
        continue;
      if (variable.definition == variable.range)
        defined += name + " ";
      else if (values.contains(name))
        // Of two definitions, the first counts.
        command.definitions.insert(command.definitions.begin(),
                                   name + "=" + values[name]);
    }

  bool isLast = block.empty() || !isLabel(block.back());
  Range lines{previous ? text.line(previous->line).end : 0,
              isLast ? text.size() : text.line(block.back().line).end};
  StringRef start = previous ? StringRef(blockStart) : "";
  FileCheckJob::Block placed{
      keyOf(command, {start, defined, text[lines], input[region]}),
      text.lineOf(lines.begin), input.lineOf(region.begin)};
  auto known = job.known.find(placed.key);
  if (known == job.known.end()) {
    std::string label =
        previous ? formatv("{0}-LABEL:{1}", previous->prefix, start).str() : "";
    FileCheckRun run = runFileCheck(command, Text(label + text[lines].str()),
                                    Text((start + input[region]).str()));
    if (!run.hasStarted)
      return std::nullopt;
    std::erase_if(run.results, [&](const CheckResult &result) {
      return previous && result.checkLine == 0;
    });
    std::erase_if(run.captured, [&](const auto &entry) {
      return !shared.contains(entry.first);
    });
    placed.checked = std::move(static_cast<CheckedBlock &>(run));
  }
  for (const auto &[name, value] :
       placed.checked ? placed.checked->captured : known->second)
    values[name] = value;
  return placed;
}

std::optional<FileCheckJob::Reply> BlockChecker::checkByBlocks() {
  std::optional<std::vector<Offset>> ends =
      canTakeApart() ? findLabels() : std::nullopt;
  if (!ends)
    return std::nullopt;
  findSharedVariables();
  ends->push_back(input.size());

  FileCheckJob::Reply blocks;
  ArrayRef<CheckLine> rest = checks;
  const CheckLine *previous = nullptr;
  Range region;
  for (Offset end : *ends) {
    ArrayRef<CheckLine> block =
        rest.take_front(rest.take_until(isLabel).size() + 1);
    rest = rest.drop_front(block.size());
    region = {region.end, end};
    std::optional<FileCheckJob::Block> placed = check(previous, block, region);
    if (!placed)
      return std::nullopt;
    blocks.push_back(std::move(*placed));
    previous = block.empty() ? nullptr : &block.back();
  }
  return blocks;
}

FileCheckJob::Block BlockChecker::checkWhole() const {
  FileCheckJob::Block whole{keyOf(job.command, {text.str(), input.str()})};
  if (!job.known.contains(whole.key)) {
    FileCheckRun run = runFileCheck(job.command, text, input);
    whole.checked = {run.passes, std::move(run.results)};
  }
  return whole;
}

Error serve(const FileCheckJob &job, const std::string &checks) {
  BlockChecker checker(job, checks);
  std::optional<FileCheckJob::Reply> blocks = checker.checkByBlocks();
  reply(blocks ? *blocks : FileCheckJob::Reply{checker.checkWhole()});
  return Error::success();
}

} // namespace lens
