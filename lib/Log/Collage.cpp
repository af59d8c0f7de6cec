#include "lib/Log/Collage.h"
#include "lib/Log/InlineAliases.h"

namespace lens {

DumpShelf::DumpShelf(ReadBytes log, std::vector<Dump> dumps)
    : dumps(std::move(dumps)), log(std::move(log)) {
  for (const Dump &dump : this->dumps) {
    OpKey subject = dump.banner.subject.value_or(dump.top);
    anchorNames.insert(subject.name);
    // With module scope, the aliases' numbers differ from dump to dump.
    mixesScopes |= subject.name != moduleOpName ||
                   (!dump.looksOutermost && !dump.banner.subject &&
                    &dump != &this->dumps.back());
  }
}

std::string DumpShelf::textOf(Id dump) const {
  std::string text = textOfDump(log, dumps[dump]);
  return mixesScopes ? inlineAliases(std::move(text)) : text;
}

std::vector<AnchorOp> DumpShelf::anchorOpsOf(Id dump) const {
  return findAnchorOps(textOf(dump), anchorNames);
}

class DumpShelf::Writer {
public:
  Writer(const DumpShelf &shelf, ArrayRef<Paste> pastes) : shelf(shelf) {
    for (const Paste &paste : pastes)
      contents[paste.place] = paste.content;
  }

  std::string writeModule(Id base);

private:
  void writeDumped(DumpedOp op, unsigned indentation, unsigned depth);
  void writeOp(StringRef text, ArrayRef<AnchorOp> ops, DumpedOp op,
               unsigned indentation, unsigned depth);
  void writeLines(StringRef lines, unsigned oldIndentation,
                  unsigned indentation);

  const DumpShelf &shelf;
  std::map<DumpedOp, DumpedOp> contents;
  std::string result;
};

std::string DumpShelf::Writer::writeModule(Id base) {
  std::string text = base == noId ? "module {\n}\n" : shelf.textOf(base);
  if (contents.empty())
    return text;
  std::vector<AnchorOp> ops = findAnchorOps(text, shelf.anchorNames);
  Range top = ops.front().range;
  result = text.substr(0, top.begin);
  if (base == noId)
    result = text;
  else
    writeOp(text, ops, {base, 0}, 0, 0);

  size_t lastLine = StringRef(result).rtrim().rfind('\n') + 1;
  std::string ending = result.substr(lastLine) + text.substr(top.end);
  result.resize(lastLine);
  for (auto stray = contents.lower_bound({noId, 0}); stray != contents.end();
       ++stray)
    writeDumped(stray->second, 2, 1);
  return result + ending;
}

void DumpShelf::Writer::writeDumped(DumpedOp op, unsigned indentation,
                                    unsigned depth) {
  if (op.dump == noId)
    return;
  std::string text = shelf.textOf(op.dump);
  std::vector<AnchorOp> ops = findAnchorOps(text, shelf.anchorNames);
  // The file may have been overwritten since it was scanned.
  if (op.op < ops.size() && depth < maxRegionDepth)
    writeOp(text, ops, op, indentation, depth);
}

void DumpShelf::Writer::writeOp(StringRef text, ArrayRef<AnchorOp> ops,
                                DumpedOp op, unsigned indentation,
                                unsigned depth) {
  const AnchorOp &outer = ops[op.op];
  Range rest = outer.range;
  for (auto paste = contents.upper_bound(op);
       paste != contents.end() && paste->first.dump == op.dump &&
       paste->first.op < ops.size() &&
       ops[paste->first.op].range.begin < rest.end;
       ++paste) {
    const AnchorOp &inner = ops[paste->first.op];
    if (inner.range.begin < rest.begin)
      continue;
    writeLines(text.slice(rest.begin, inner.range.begin), outer.indentation,
               indentation);
    unsigned innerIndentation =
        indentation + inner.indentation - outer.indentation;
    size_t name = result.size() + innerIndentation;
    writeDumped(paste->second, innerIndentation, depth + 1);
    // An op that is dumped by itself drops this prefix.
    if (text.substr(inner.range.begin).ltrim().starts_with(moduleOpName) &&
        StringRef(result).substr(name).starts_with("module"))
      result.insert(name, "builtin.");
    rest.begin = inner.range.end;
  }
  writeLines(text.slice(rest.begin, rest.end), outer.indentation, indentation);
}

void DumpShelf::Writer::writeLines(StringRef lines, unsigned oldIndentation,
                                   unsigned indentation) {
  if (oldIndentation == indentation) {
    result += lines;
    return;
  }
  while (!lines.empty()) {
    auto [line, rest] = lines.split('\n');
    if (!line.empty())
      result.append(indentation, ' ') += line.substr(oldIndentation);
    result += '\n';
    lines = rest;
  }
}

std::string DumpShelf::collage(Id base, ArrayRef<Paste> pastes) const {
  return Writer(*this, pastes).writeModule(base);
}

} // namespace lens
