#include "lib/Run/PrintedIR.h"
#include "mlir/IR/Operation.h"

using namespace mlir;

namespace lens {
namespace {

/// Notes where the text stands each time that the printer enters an op in its
/// map. The map's own lines are wrong after an op that prints a bare "\n".
class MarkingStream : public raw_ostream {
public:
  explicit MarkingStream(const AsmState::LocationMap &map)
      : raw_ostream(/*unbuffered=*/true), map(map) {}

  std::string text;
  std::vector<size_t> opStarts;

private:
  void write_impl(const char *bytes, size_t size) override {
    opStarts.resize(map.size(), text.size());
    text.append(bytes, size);
  }
  uint64_t current_pos() const override { return text.size(); }

  const AsmState::LocationMap &map;
};

} // namespace

PrintedIR printIR(Operation *root, const OpPrintingFlags &flags,
                  FallbackAsmResourceMap *resources) {
  AsmState::LocationMap map;
  MarkingStream os(map);
  AsmState state(root, flags, &map, resources);
  root->print(os, state);
  os << '\n';

  PrintedIR printed{std::move(os.text), {}};
  printed.ops.reserve(map.size());
  for (const auto &[op, place] : map)
    printed.ops.push_back({op, place.first});
  llvm::sort(printed.ops, [](PrintedOp left, PrintedOp right) {
    return left.line < right.line;
  });
  unsigned line = 0;
  size_t counted = 0;
  for (auto [op, start] : llvm::zip_equal(printed.ops, os.opStarts)) {
    line += StringRef(printed.text).slice(counted, start).count('\n');
    counted = start;
    op.line = line;
  }
  return printed;
}

} // namespace lens
