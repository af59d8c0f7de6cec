#include "lib/Pipeline/Shell.h"
#include "lib/Pipeline/Pipeline.h"
#include "llvm/Support/Path.h"

namespace lens {
namespace {

/// LLVM's tokenizer would lose the places that errors point at, and the pipes.
class ShellParser {
public:
  explicit ShellParser(StringRef line) : line(line) {}

  Expected<std::vector<Command>> parse() {
    for (skipSpace(); at < line.size(); skipSpace())
      if (Error error = parseElement())
        return error;
    finishCommand(Command::Link::Sequence);
    return std::move(commands);
  }

private:
  Error parseElement() {
    using enum Command::Link;
    for (auto [spelling, link] :
         {std::pair("&&", And), std::pair("||", Or), std::pair("|", Pipe),
          std::pair(";", Sequence)})
      if (consume(spelling)) {
        if (link == Pipe && consume("&"))
          command.errors = command.output;
        finishCommand(link);
        return Error::success();
      }

    StringRef rest = line.drop_front(at);
    char stream = StringRef("12&").contains(rest[0]) ? rest[0] : 0;
    if (rest.starts_with("<") || rest.substr(stream != 0).starts_with(">")) {
      at += stream != 0;
      return parseRedirection(stream);
    }
    if (rest.starts_with("&"))
      return llvm::make_error<PipelineError>(
          "a command cannot be left running with '&'", Range{at, at + 1});
    return parseWord().moveInto(command.words.emplace_back());
  }

  Error parseRedirection(char stream) {
    Range place{at, at + 1};
    bool reads = line[at++] == '<';
    bool appends = !reads && consume(">");
    bool duplicates = !reads && consume("&");
    skipSpace();
    Word target;
    if (Error error = parseWord().moveInto(target))
      return error;
    if (target.text.empty())
      return llvm::make_error<PipelineError>(
          "expected a file after '" + Twine(line[place.begin]) + "'", place);

    Sink sink{Sink::Kind::File, target.text, appends};
    if (duplicates && (target.text == "1" || target.text == "2"))
      sink = target.text == "1" ? command.output : command.errors;
    else if (duplicates)
      stream = '&';
    if (reads)
      command.input = target.text;
    else if (stream != '2')
      command.output = sink;
    if (stream == '2' || stream == '&')
      command.errors = sink;
    return Error::success();
  }

  Expected<Word> parseWord() {
    Word word{.range = {at, at}};
    char quote = 0;
    for (; at < line.size(); ++at) {
      char c = line[at];
      if (quote == 0 &&
          (llvm::isSpace(c) || StringRef("|;&<>").contains(c) || breaksLine()))
        break;
      if (c == quote)
        quote = 0;
      else if (quote == 0 && (c == '"' || c == '\''))
        quote = c;
      else if (quote != 0 && continuesLine())
        continue;
      else if (c == '\\' && escapes(quote, line[at + 1]))
        word.text += line[++at];
      else
        word.text += c;
    }
    word.range.end = at;
    word.spelling = line.slice(word.range.begin, at);
    if (quote != 0)
      return llvm::make_error<PipelineError>(
          "a " + Twine(quote) + " quote is never closed", word.range);
    return word;
  }

  static bool escapes(char quote, char next) {
    return quote == 0 || (quote == '"' && (next == '"' || next == '\\'));
  }

  /// Pasting a command into a box of one line turns its newlines into spaces.
  bool continuesLine() const {
    return line[at] == '\\' &&
           (at + 1 == line.size() || llvm::isSpace(line[at + 1]));
  }

  /// Inside a word, a backslash may also escape a space.
  bool breaksLine() const {
    StringRef next = line.substr(at + 1, 2);
    return continuesLine() &&
           (!next.starts_with(" ") || next == "  " || next == " -");
  }

  void skipSpace() {
    while (at < line.size() && (llvm::isSpace(line[at]) || continuesLine()))
      ++at;
  }

  bool consume(StringRef spelling) {
    bool isNext = line.drop_front(at).starts_with(spelling);
    at += isNext ? spelling.size() : 0;
    return isNext;
  }

  void finishCommand(Command::Link next) {
    takePrefixes();
    if (!command.words.empty())
      commands.push_back(std::move(command));
    command = {next};
  }

  void takePrefixes() {
    ArrayRef<Word> rest = command.words;
    for (; rest.size() > 1; rest = rest.drop_front()) {
      StringRef word = rest.front().text;
      if (word == "not")
        ++command.negations;
      else if (word == "--crash" && command.negations > 0)
        command.expectsCrash = true;
      else if (word.contains('=') && llvm::isAlpha(word[0]))
        command.variables.push_back(word.str());
      else if (word == "-u" && rest.size() > 2 &&
               rest.size() < command.words.size())
        rest = rest.drop_front();
      else if (word != "env")
        break;
    }
    command.words = rest.vec();
  }

  StringRef line;
  Offset at = 0;
  Command command;
  std::vector<Command> commands;
};

} // namespace

StringRef Command::program() const {
  return llvm::sys::path::filename(words.front().text).ltrim('%');
}

Expected<std::vector<Command>> parseShell(StringRef line) {
  return ShellParser(line).parse();
}

std::string quoteForShell(StringRef word) {
  if (!word.empty() && llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || StringRef("_-./,").contains(c);
      }))
    return word.str();
  return "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
}

} // namespace lens
