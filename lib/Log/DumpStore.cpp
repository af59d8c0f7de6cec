#include "lib/Log/DumpStore.h"

namespace lens {

static bool hasLocalScope(ArrayRef<Dump> dumps) {
  // The last may lack its blank lines.
  return llvm::any_of(dumps, [&](const Dump &dump) {
    return !dump.banner.subject && !dump.looksOutermost &&
           (dump.top.name != moduleOpName || &dump != &dumps.back());
  });
}

DumpStore::DumpStore(ReadBytes log, std::vector<Dump> dumps)
    : log(std::move(log)), dumps(std::move(dumps)),
      aliases(hasLocalScope(this->dumps)) {
  for (const Dump &dump : this->dumps) {
    anchorNames.insert(dump.subject().name);
    if (dump.hasAliases)
      aliases.learn(textOfDump(this->log, dump));
  }
}

std::string DumpStore::textOf(Id dump) const {
  return aliases.normalize(textOfDump(log, dumps[dump]));
}

class DumpStore::Writer {
public:
  Writer(const DumpStore &store, ArrayRef<Replacement> replacements)
      : store(store) {
    for (const Replacement &replacement : replacements)
      contents[replacement.place] = replacement.content;
  }

  std::string writeModule(Id base);

private:
  void writeDumped(DumpedOp op, unsigned indentation, unsigned depth);
  void writeOp(StringRef text, ArrayRef<AnchorOp> ops, DumpedOp op,
               unsigned indentation, unsigned depth);
  void writeLines(StringRef lines, unsigned oldIndentation,
                  unsigned indentation);

  const DumpStore &store;
  std::map<DumpedOp, DumpedOp> contents;
  std::string result;
};

std::string DumpStore::Writer::writeModule(Id base) {
  std::string text = base == noId ? "module {\n}\n" : store.textOf(base);
  if (contents.empty())
    return text;
  std::vector<AnchorOp> ops = store.anchorOpsIn(text);
  Range top = ops.front().range;
  result = text.substr(0, top.begin);
  if (base == noId)
    result = text;
  else
    writeOp(text, ops, {base, 0}, 0, 0);

  size_t lastLine = StringRef(result).rtrim().rfind('\n') + 1;
  std::string ending = result.substr(lastLine) + text.substr(top.end);
  result.resize(lastLine);
  for (auto orphan = contents.lower_bound({noId, 0}); orphan != contents.end();
       ++orphan)
    writeDumped(orphan->second, 2, 1);
  return result + ending;
}

void DumpStore::Writer::writeDumped(DumpedOp op, unsigned indentation,
                                    unsigned depth) {
  if (op.dump == noId)
    return;
  std::string text = store.textOf(op.dump);
  std::vector<AnchorOp> ops = store.anchorOpsIn(text);
  // The file may have been overwritten since it was scanned.
  if (op.op < ops.size() && depth < maxRegionDepth)
    writeOp(text, ops, op, indentation, depth);
}

void DumpStore::Writer::writeOp(StringRef text, ArrayRef<AnchorOp> ops,
                                DumpedOp op, unsigned indentation,
                                unsigned depth) {
  const AnchorOp &outer = ops[op.op];
  Range rest = outer.range;
  for (auto replacement = contents.upper_bound(op);
       replacement != contents.end() && replacement->first.dump == op.dump &&
       replacement->first.op < ops.size() &&
       ops[replacement->first.op].range.begin < rest.end;
       ++replacement) {
    const AnchorOp &inner = ops[replacement->first.op];
    if (inner.range.begin < rest.begin)
      continue;
    writeLines(text.slice(rest.begin, inner.range.begin), outer.indentation,
               indentation);
    unsigned innerIndentation =
        indentation + inner.indentation - outer.indentation;
    size_t name = result.size() + innerIndentation;
    writeDumped(replacement->second, innerIndentation, depth + 1);
    // An op that is dumped by itself drops this prefix.
    if (text.substr(inner.range.begin).ltrim().starts_with(moduleOpName) &&
        StringRef(result).substr(name).starts_with("module"))
      result.insert(name, "builtin.");
    rest.begin = inner.range.end;
  }
  writeLines(text.slice(rest.begin, rest.end), outer.indentation, indentation);
}

void DumpStore::Writer::writeLines(StringRef lines, unsigned oldIndentation,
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

std::string DumpStore::assembleOps(Id base,
                                   ArrayRef<Replacement> replacements) const {
  return Writer(*this, replacements).writeModule(base);
}

} // namespace lens
