#include "lib/Log/AnchorOps.h"
#include "llvm/Support/xxhash.h"

namespace lens {
namespace {

class AnchorFinder {
public:
  explicit AnchorFinder(const llvm::StringSet<> &names) : names(names) {}

  void addLine(StringRef line, Range range);
  std::vector<AnchorOp> finish();

private:
  /// An op of any name whose lines have not ended.
  struct OpenOp {
    size_t indentation = 0;
    StringRef line;
    /// The innermost anchor op around it, which may be the op itself.
    Id anchor = noId;
    bool isAnchor = false;
  };

  void closeInnermost();
  void open(StringRef content, size_t indentation, Offset begin);
  std::string pathTo(StringRef name) const;
  uint64_t hashWithoutNumbers(StringRef content, Id anchor);

  const llvm::StringSet<> &names;
  std::vector<AnchorOp> anchors;
  std::vector<OpenOp> openOps;
  Offset lastEnd = 0;
  /// Of aliases and resources.
  uint64_t outsideHash = 0;
  bool isGeneric = false;
  /// For each anchor op, the order in which its values were first seen.
  std::map<Id, DenseMap<StringRef, size_t>> valueOrders;
};

} // namespace

void AnchorFinder::addLine(StringRef line, Range range) {
  StringRef content = line.drop_while([](char c) { return c == ' '; });
  if (content.empty())
    return;
  size_t indentation = line.size() - content.size();
  bool continuesOp = content.front() == '}' || content.front() == '^';
  while (!openOps.empty() &&
         openOps.back().indentation >= indentation + continuesOp)
    closeInnermost();
  bool startsTop =
      anchors.empty() && !StringRef("#!").contains(content.front());
  isGeneric |= startsTop && content.front() == '"';
  if (startsTop || (!continuesOp && !openOps.empty()))
    open(content, indentation, range.begin);

  // Whether this is printed depends on the op around.
  content.consume_front("builtin.");
  uint64_t &hash =
      openOps.empty() ? outsideHash : anchors[openOps.back().anchor].ownHash;
  hash = llvm::hash_combine(
      hash, isGeneric && !openOps.empty()
                ? hashWithoutNumbers(content, openOps.back().anchor)
                : llvm::xxh3_64bits(content));
  lastEnd = range.end;
}

/// The generic form numbers values through the whole of a dump.
uint64_t AnchorFinder::hashWithoutNumbers(StringRef content, Id anchor) {
  DenseMap<StringRef, size_t> &order = valueOrders[anchor];
  uint64_t hash = 0;
  while (!content.empty()) {
    auto [plain, rest] = content.split('%');
    StringRef value = rest.take_while(llvm::isAlnum);
    hash = llvm::hash_combine(
        hash, plain, order.try_emplace(value, order.size()).first->second);
    content = rest.drop_front(value.size());
  }
  return hash;
}

void AnchorFinder::closeInnermost() {
  if (openOps.back().isAnchor)
    anchors[openOps.back().anchor].range.end = lastEnd;
  openOps.pop_back();
}

void AnchorFinder::open(StringRef content, size_t indentation, Offset begin) {
  Id parent = openOps.empty() ? noId : openOps.back().anchor;
  if (parent != noId && openOps.back().isAnchor &&
      anchors[parent].key.symbol.empty() &&
      anchors[parent].firstInnerSymbol.empty())
    anchors[parent].firstInnerSymbol = symbolOnLine(content);
  if (parent != noId &&
      (content.front() == '%' || !names.contains(opNameOnLine(content)))) {
    if (content.back() == '{')
      openOps.push_back({indentation, content, parent});
    return;
  }
  AnchorOp anchor{keyOfLine(content),
                  {begin, begin},
                  static_cast<unsigned>(indentation),
                  parent};
  anchor.path = pathTo(anchor.key.name);
  openOps.push_back({indentation, content, static_cast<Id>(anchors.size()),
                     /*isAnchor=*/true});
  anchors.push_back(std::move(anchor));
}

std::string AnchorFinder::pathTo(StringRef name) const {
  constexpr size_t maxBytes = 1000;
  std::string path = name.str();
  for (const OpenOp &around : llvm::reverse(openOps)) {
    if (around.isAnchor || path.size() > maxBytes)
      break;
    if (StringRef outer = opNameOnLine(around.line); !outer.empty())
      path = (outer + "/" + path).str();
  }
  return path;
}

std::vector<AnchorOp> AnchorFinder::finish() {
  while (!openOps.empty())
    closeInnermost();
  if (anchors.empty())
    anchors.emplace_back();
  anchors.front().ownHash += outsideHash;
  return std::move(anchors);
}

std::vector<AnchorOp> findAnchorOps(StringRef ir,
                                    const llvm::StringSet<> &names) {
  AnchorFinder finder(names);
  for (size_t begin = 0; begin < ir.size();) {
    size_t end = std::min(ir.find('\n', begin), ir.size());
    finder.addLine(ir.slice(begin, end),
                   {static_cast<Offset>(begin),
                    static_cast<Offset>(std::min(end + 1, ir.size()))});
    begin = end + 1;
  }
  return finder.finish();
}

} // namespace lens
