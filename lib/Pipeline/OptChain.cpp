#include "lib/Pipeline/OptChain.h"
#include "llvm/Support/Path.h"

namespace lens {

using enum OptFlag::Kind;

const OptFlag *OptChain::find(StringRef name) const {
  for (const OptFlag &flag : llvm::reverse(flags))
    if (flag.name == name)
      return flag.isOff() ? nullptr : &flag;
  return nullptr;
}

bool OptChain::hasPasses() const {
  return llvm::any_of(flags, std::mem_fn(&OptFlag::runsPasses));
}

static void refuse(OptChain &chain, const Twine &problem, Range range) {
  if (!chain.problem.empty())
    return;
  chain.problem = problem.str();
  chain.problemRange = range;
}

static void addFlag(const OptFlag &flag, OptChain &chain) {
  if (flag.runsPasses() || flag.kind == Setting || flag.kind == Printing)
    chain.flags.push_back(flag);
  else if (flag.kind == Report && !flag.isOff())
    chain.notes.push_back(formatv(
        "--{0} is left out: a trace shows only the IR, as text", flag.name));
  else if (flag.kind == Plugin)
    chain.notes.push_back(formatv("--{0} is left out: a plugin is loaded only "
                                  "if you give that flag to mlir-lens itself",
                                  flag.name));
  else if (flag.kind == Refused && !flag.isOff())
    refuse(chain, "--" + flag.name + " cannot be traced", flag.range);
  else if (flag.kind == Stray)
    refuse(chain,
           "'" + flag.name +
               "' is not a flag. Write --name for a pass, and "
               "--name=\"a=1 b=2\" for its options",
           flag.range);
}

/// `words` start with the tool.
static OptChain chainOf(const Command &command, ArrayRef<Word> words,
                        ArrayRef<OptFlag> flags) {
  OptChain chain;
  StringRef tool = llvm::sys::path::filename(words[0].text).ltrim('%');
  if (!isStockTool(tool))
    chain.otherTool = tool;
  for (const Word &word : words.drop_front())
    if (!word.unknownSubstitution.empty())
      refuse(chain,
             "the substitution " + word.unknownSubstitution +
                 " is not defined in this file",
             word.range);
  if (words.size() < command.words.size())
    refuse(chain, tool + " is started by " + command.words[0].text,
           command.words[0].range);
  for (const std::string &variable : command.variables)
    chain.notes.push_back(variable + " is not set for the trace");
  for (const OptFlag &flag : flags)
    addFlag(flag, chain);
  return chain;
}

std::string ChainFinder::whyNotJoin(const OptChain &before,
                                    const OptChain &next) const {
  for (StringRef name :
       {"mlir-elide-elementsattrs-if-larger", "mlir-pretty-debuginfo",
        "mlir-elide-resource-strings-if-larger", "mlir-print-skip-regions"})
    if (before.find(name))
      return formatv("--{0} changes the IR between two commands", name);
  for (StringRef name : {"split-input-file", "no-implicit-module"})
    if (!before.find(name) != !next.find(name) &&
        (mayHaveChunks || name != "split-input-file"))
      return formatv("only one of two commands has --{0}", name);
  if (next.find("mlir-print-debuginfo") && !before.find("mlir-print-debuginfo"))
    return "--mlir-print-debuginfo would show places in the text between two "
           "commands";
  return "";
}

static void append(const OptChain &next, OptChain &chain) {
  std::erase_if(chain.flags,
                [](const OptFlag &flag) { return flag.kind == Printing; });
  for (const OptFlag &flag : next.flags)
    if (flag.kind != Setting || !chain.find(flag.name))
      chain.flags.push_back(flag);
  llvm::append_range(chain.notes, next.notes);
  if (chain.otherTool.empty())
    chain.otherTool = next.otherTool;
  if (!next.problem.empty())
    refuse(chain, next.problem, next.problemRange);
}

std::optional<ChainFinder::Stream>
ChainFinder::read(StringRef name, const std::optional<Stream> &piped) {
  if (name.empty() || name == "-")
    return piped;
  if (auto found = written.find(name); found != written.end()) {
    std::optional<Stream> stream = found->second;
    // A second reader starts a chain of its own.
    if (stream)
      found->second->index.reset();
    return stream;
  }
  return file.empty() || name == file ? std::optional(Stream()) : std::nullopt;
}

std::optional<ChainFinder::Stream>
ChainFinder::runOpt(const Command &command, ArrayRef<Word> words,
                    const std::optional<Stream> &piped) {
  std::vector<OptFlag> flags = readFlags(words.drop_front());
  OptChain own = chainOf(command, words, flags);
  auto pipeline = std::ranges::find(flags, Pipeline, &OptFlag::kind);
  if (!file.empty() && own.otherTool.empty() && pipeline != flags.end() &&
      std::ranges::find(flags, Pass, &OptFlag::kind) != flags.end())
    refuse(own, "mlir-opt takes no flag for a pass beside --pass-pipeline",
           pipeline->range);
  std::optional<Stream> stream = piped;
  StringRef output;
  bool hasInput = false;
  for (const OptFlag &flag : flags) {
    if (flag.kind == Output)
      output = flag.value;
    // A word that looks like a file may be the value of a flag of the tool's.
    if (flag.kind == Input && (!std::exchange(hasInput, true) || !stream))
      stream = read(flag.value, piped);
  }

  if (stream && stream->commands > 0 && stream->chain.problem.empty()) {
    std::string obstacle = whyNotJoin(stream->chain, own);
    if (!obstacle.empty() && stream->index) {
      chains[*stream->index].notes.push_back("the trace ends before the next " +
                                             words[0].text + ": " + obstacle);
      stream->index.reset();
    }
    if (!obstacle.empty()) {
      stream->chain = {};
      refuse(stream->chain, obstacle, words[0].range);
    }
  }
  if (stream) {
    if (stream->commands++ == 0 && stream->chain.problem.empty())
      stream->chain = std::move(own);
    else
      append(own, stream->chain);
    if (!stream->index) {
      stream->index = chains.size();
      chains.emplace_back();
    }
    chains[*stream->index] = stream->chain;
  }
  if (output.empty() || output == "-")
    return stream;
  written[output] = std::move(stream);
  return std::nullopt;
}

std::optional<ChainFinder::Stream>
ChainFinder::run(const Command &command, const std::optional<Stream> &piped) {
  ArrayRef<Word> fromTool =
      ArrayRef(command.words).drop_until([](const Word &word) {
        return isOptTool(word.text);
      });
  if (!fromTool.empty())
    return runOpt(command, fromTool, piped);

  ArrayRef<Word> arguments = command.arguments();
  if (command.program() == "cat" && arguments.size() <= 1)
    return read(arguments.empty() ? "" : arguments[0].text, piped);
  if (command.program() == "tee") {
    for (const Word &word : arguments)
      written[word.text] = piped;
    return piped;
  }
  if (command.program() == "cp" && arguments.size() == 2) {
    std::optional<Stream> source = read(arguments[0].text, std::nullopt);
    written[arguments[1].text] = std::move(source);
    return std::nullopt;
  }

  bool readsFile = command.link == Command::Link::Pipe && piped;
  for (const Word &word : arguments)
    readsFile |= read(word.text, std::nullopt).has_value();
  std::optional<Stream> made;
  if (readsFile || (!command.input.empty() && piped))
    refuse(made.emplace().chain,
           "the IR first goes through " + command.program(),
           command.words[0].range);
  for (size_t index = 1; index < arguments.size(); ++index)
    if (arguments[index - 1].text == "-o")
      written[arguments[index].text] = made;
  // Any other program may change the files that it is given.
  if (!command.program().starts_with_insensitive("FileCheck") &&
      !llvm::is_contained({"cat", "cmp", "diff", "grep", "test", "wc"},
                          command.program()))
    for (const Word &word : arguments)
      if (written.contains(word.text))
        written[word.text] = made;
  return made;
}

std::vector<OptChain> ChainFinder::addLine(ArrayRef<Command> commands) {
  for (auto &entry : written)
    if (entry.second)
      entry.second->index.reset();
  std::optional<Stream> piped;
  bool isFallback = false;
  for (const Command &command : commands) {
    if (command.link != Command::Link::Pipe) {
      // A command with no input at all is taken to be about the file.
      piped.emplace();
      isFallback = command.link == Command::Link::Or;
    }
    if (isFallback) {
      if (!chains.empty() && isOptTool(command.program()))
        chains.back().notes.emplace_back("the command after || is left out");
      continue;
    }
    piped = run(command, read(command.input, piped));
    if (command.output.appends && written.contains(command.output.file))
      refuse(piped.emplace().chain, "the IR is put together with >>",
             command.words[0].range);
    if (command.output.kind == Sink::Kind::File)
      written[command.output.file] = piped;
    if (command.output.kind != Sink::Kind::Output)
      piped.reset();
  }
  return std::exchange(chains, {});
}

} // namespace lens
