#include "lib/Trace/OpMark.h"
#include "llvm/Support/xxhash.h"

namespace lens {
namespace {

/// An op of the input, as the file has it.
struct Written {
  unsigned line = 0;
  uint32_t function = 0;
  uint32_t text = 0;
};

} // namespace

static Written writtenAs(const SourceMap &sources, OpIndex root) {
  const Listing &input = *sources.trace.input().listing();
  Id op = opAtLineNumber(input, sources.printedLineOf({0, root}));
  unsigned line = sources.sourceLineOf({0, root}).value_or(0);
  auto hash = [](StringRef text) {
    return static_cast<uint32_t>(llvm::xxh3_64bits(text));
  };
  return {line, hash(op == noId ? "" : input.symbolOf(input.memberAround(op))),
          hash((line == 0 ? "" : sources.sourceText(line)) +
               sources.nameOf({0, root}).str())};
}

/// The descendants of that name; or if there are none, all.
static std::vector<OpIndex> descendantsNamed(const SourceMap &sources,
                                             OpIndex root, size_t step,
                                             StringRef name) {
  std::vector<OpIndex> all = descendantsOf(sources.links(), 0, {root}, step);
  std::vector<OpIndex> named;
  llvm::copy_if(all, std::back_inserter(named),
                [&](OpIndex op) { return sources.nameOf({step, op}) == name; });
  return named.empty() ? all : named;
}

std::string markOf(const SourceMap &sources, OpAt op) {
  OpIndex root = rootOf(sources.links(), op).op;
  if (root == noId || !sources.trace.capabilities.hasPipeline)
    return "";
  auto [line, function, text] = writtenAs(sources, root);
  StringRef name = sources.nameOf(op);
  std::vector<OpIndex> alike = descendantsNamed(sources, root, op.step, name);
  return formatv("{0:x-}.{1:x-}.{2:x-}.{3:x-}.{4}", line, function, text,
                 llvm::find(alike, op.op) - alike.begin(), name);
}

std::optional<OpAt> findMarked(const SourceMap &sources, size_t step,
                               StringRef mark) {
  Written wanted;
  unsigned ordinal = 0;
  for (unsigned *field :
       {&wanted.line, &wanted.function, &wanted.text, &ordinal})
    if (mark.consumeInteger(16, *field) || !mark.consume_front("."))
      return std::nullopt;

  // An edit changes the line itself, or else moves it or renames its function.
  OpIndex root = noId;
  std::tuple best(true, true, ~0U);
  for (OpIndex op :
       llvm::seq<OpIndex>(sources.trace.input().ir->ops().size())) {
    Written written = writtenAs(sources, op);
    std::tuple distance(written.text != wanted.text,
                        written.function != wanted.function,
                        llvm::AbsoluteDifference(written.line, wanted.line));
    bool isInPlace = written.line == wanted.line;
    int likenesses = (written.text == wanted.text) +
                     (written.function == wanted.function) + isInPlace;
    if (likenesses >= 2 && distance < best)
      std::tie(best, root) = std::tuple(distance, op);
  }
  if (root == noId)
    return std::nullopt;
  std::vector<OpIndex> alike = descendantsNamed(sources, root, step, mark);
  if (alike.empty())
    return std::nullopt;
  return OpAt{step, alike[std::min<size_t>(ordinal, alike.size() - 1)]};
}

} // namespace lens
