#include "lib/Log/Dumps.h"
#include "lib/Log/LinePrefix.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Text.h"

namespace lens {

constexpr size_t blockBytes = 1 << 20;
constexpr size_t bytesToFirstBanner = 16 << 20;
constexpr size_t maxOutputPerDump = 64 << 10;
constexpr size_t maxOutputInAll = 16 << 20;
constexpr char escape = '\x1B';

ReadBytes bytesOf(StringRef log) {
  return [log](uint64_t offset, size_t size) {
    return log.substr(offset, size).str();
  };
}

uint64_t Dump::size() const {
  return text ? text->size()
              : llvm::sum_of(llvm::make_second_range(stretches), uint64_t{0});
}

static std::string withoutControlCodes(StringRef text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    auto [kept, code] = text.split(escape);
    plain += kept;
    text =
        code.consume_front("[") ? code.ltrim("0123456789;?").substr(1) : code;
  }
  std::erase(plain, '\r');
  return plain;
}

std::string textOfDump(const ReadBytes &log, const Dump &dump) {
  if (dump.text)
    return *dump.text;
  std::string text;
  for (auto [offset, size] : dump.stretches)
    text = text.empty() ? log(offset, size) : text + log(offset, size);
  if (text.find(escape) != std::string::npos ||
      text.find('\r') != std::string::npos)
    text = withoutControlCodes(text);
  if (!dump.prefix.empty())
    text =
        llvm::join(llvm::map_range(llvm::split(text, '\n'),
                                   [&](StringRef line) {
                                     return dropLinePrefix(line, dump.prefix);
                                   }),
                   "\n");
  if (!text.ends_with('\n'))
    text += '\n';
  return text;
}

/// Whether the op goes on, after a line of its own indentation.
static bool leavesOpOpen(StringRef line) { return line.ends_with('{'); }

namespace {

/// Relies on indentation, which the printer keeps the same for any dialect.
class DumpScanner {
public:
  /// `raw` has its line ending.
  void addLine(StringRef raw);
  ScannedLog finish();
  size_t dumpCount() const { return dumps.size(); }

private:
  enum class State : uint8_t {
    Outside,
    /// Past a banner, and before the op.
    Heading,
    Body,
    /// Past the op, where aliases of locations and resources may follow.
    Tail,
    Resources,
    /// In a module without a banner, such as the tool's own result.
    Echo,
  };

  void classify(StringRef line);
  void addToHeading(StringRef line);
  void addToBody(StringRef line);
  void addToTail(StringRef line);
  void addOutside(StringRef line);
  void endDump();
  void keepAsIR();
  void keepAsOutput(StringRef line);

  std::vector<Dump> dumps;
  std::string output;
  /// The text before the last banner, and what all lines have of it.
  std::string lead;
  std::string prefix;
  size_t outputInAll = 0;
  State state = State::Outside;
  uint64_t lineBegin = 0;
  uint64_t lineEnd = 0;
  bool hasLineEnding = true;
  unsigned blankLines = 0;
};

} // namespace

void DumpScanner::addLine(StringRef raw) {
  lineBegin = std::exchange(lineEnd, lineEnd + raw.size());
  if (state == State::Body && prefix.empty() && raw.starts_with("  "))
    return keepAsIR();
  hasLineEnding = raw.ends_with('\n');
  if (lineBegin == 0)
    raw.consume_front("\xEF\xBB\xBF");
  if (raw.contains(escape))
    return classify(StringRef(withoutControlCodes(raw)).rtrim());
  classify(raw.rtrim());
}

void DumpScanner::classify(StringRef line) {
  if (std::optional<Banner> banner = parseBanner(line)) {
    // A banner without an op belongs to a dump of LLVM IR.
    if (state == State::Heading) {
      output = std::move(dumps.back().output);
      dumps.pop_back();
    } else
      endDump();
    // Moving many dumps is slow, while pages that stay unused cost nothing.
    if (dumps.size() == dumps.capacity())
      dumps.reserve(std::min<size_t>(16 * dumps.size(), maxDumps));
    dumps.push_back(
        {.banner = std::move(*banner), .output = std::exchange(output, "")});
    lead = line.take_front(dumps.back().banner.column);
    state = State::Heading;
    return;
  }
  if (state == State::Heading && dumps.back().stretches.empty())
    dumps.back().prefix = prefix = findLinePrefix(lead, line);
  line = dropLinePrefix(line, prefix);
  switch (state) {
  case State::Outside:
    return addOutside(line);
  case State::Heading:
    return addToHeading(line);
  case State::Body:
    return addToBody(line);
  case State::Tail:
    return addToTail(line);
  case State::Resources:
    state = line == "#-}" ? State::Tail : state;
    blankLines = 0;
    return keepAsIR();
  case State::Echo:
    state = line.starts_with('}') ? State::Outside : state;
    return;
  }
}

void DumpScanner::addToHeading(StringRef line) {
  Dump &dump = dumps.back();
  if (definesAlias(line)) {
    dump.looksOutermost = dump.hasAliases = true;
    return keepAsIR();
  }
  StringRef op = line.starts_with('%') ? line.split(" = ").second : line;
  OpKey key = keyOfLine(op);
  if (key.name.empty() || (!leavesOpOpen(line) && key.symbol.empty()))
    return keepAsOutput(line);
  dump.top = std::move(key);
  keepAsIR();
  blankLines = 0;
  state = leavesOpOpen(line) || !hasLineEnding ? State::Body : State::Tail;
}

void DumpScanner::addToBody(StringRef line) {
  if (!line.empty() && !StringRef(" \t^}").contains(line.front()))
    return keepAsOutput(line);
  keepAsIR();
  if (line.starts_with('}') && !leavesOpOpen(line))
    state = State::Tail;
}

void DumpScanner::addToTail(StringRef line) {
  if (line.empty()) {
    dumps.back().looksOutermost |= ++blankLines > 1;
  } else if (line == "{-#" && blankLines <= 1) {
    state = State::Resources;
    keepAsIR();
  } else if (definesAlias(line) && blankLines == 0) {
    dumps.back().hasAliases = true;
    keepAsIR();
  } else {
    state = State::Outside;
    addOutside(line);
  }
}

void DumpScanner::addOutside(StringRef line) {
  if (opNameOnLine(line) == moduleOpName && leavesOpOpen(line))
    state = State::Echo;
  else if (!definesAlias(line))
    keepAsOutput(line);
}

void DumpScanner::keepAsIR() {
  auto &stretches = dumps.back().stretches;
  if (stretches.empty() ||
      stretches.back().first + stretches.back().second != lineBegin)
    stretches.emplace_back(lineBegin, 0);
  stretches.back().second += lineEnd - lineBegin;
}

void DumpScanner::keepAsOutput(StringRef line) {
  if (line.empty() || output.size() >= maxOutputPerDump ||
      outputInAll >= maxOutputInAll)
    return;
  std::string kept = abbreviate(line, maxOutputPerDump - output.size());
  output += kept + '\n';
  outputInAll += kept.size() + 1;
}

void DumpScanner::endDump() {
  if (llvm::is_contained({State::Heading, State::Body, State::Resources},
                         state))
    dumps.back().isCutShort = true;
}

ScannedLog DumpScanner::finish() {
  endDump();
  return {std::move(dumps), std::move(output)};
}

/// Goes on while `wantsMore` says so, which is asked after each block.
static ScannedLog scan(const ReadBytes &log,
                       function_ref<bool(uint64_t, size_t)> wantsMore) {
  DumpScanner scanner;
  std::string unfinished;
  for (uint64_t offset = 0; wantsMore(offset, scanner.dumpCount());) {
    std::string block = log(offset, blockBytes);
    if (block.empty())
      break;
    offset += block.size();
    StringRef rest = block;
    for (size_t end = 0; (end = rest.find('\n')) != StringRef::npos;
         rest = rest.drop_front(end + 1)) {
      StringRef line = rest.take_front(end + 1);
      scanner.addLine(unfinished.empty() ? line
                                         : StringRef(unfinished += line));
      unfinished.clear();
    }
    unfinished += rest;
  }
  if (!unfinished.empty())
    scanner.addLine(unfinished);
  return scanner.finish();
}

Expected<ScannedLog> scanLog(const ReadBytes &log) {
  ScannedLog scanned =
      scan(log, [](uint64_t, size_t dumps) { return dumps <= maxDumps; });
  if (scanned.dumps.size() > maxDumps)
    return createStringError(formatv("it has more than {0:N} dumps", maxDumps));
  for (const Dump &dump : scanned.dumps)
    if (dump.size() > maxTextSize)
      return createStringError("one of its dumps is larger than 2 GB");
  return scanned;
}

bool startsLikeLog(const ReadBytes &log) {
  return !scan(log, [](uint64_t offset, size_t dumps) {
            return dumps == 0 && offset < bytesToFirstBanner;
          }).dumps.empty();
}

} // namespace lens
