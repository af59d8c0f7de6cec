#include "test/differential/Interpreter/Interpreter.h"
#include "test/differential/Interpreter/Semantics.h"

using namespace mlir;

namespace lens::differential {

constexpr uint64_t stepLimit = 10'000'000;
constexpr unsigned callDepthLimit = 200;

static const Semantics &semantics() {
  static const Semantics table = [] {
    Semantics table;
    for (auto define : {defineAffine, defineArith, defineControlFlow, defineGPU,
                        defineMemRef, defineVector, defineVectorValues})
      define(table);
    return table;
  }();
  return table;
}

void Interpreter::registerDialects(DialectRegistry &registry) {
  semantics().dialects.appendTo(registry);
}

Data Interpreter::call(Region &body, ArrayRef<Datum> arguments) {
  if (++callDepth > callDepthLimit)
    fail("calls are nested too deeply");
  Frame caller = std::exchange(frame, {});
  Data results = run(body, arguments);
  frame = std::move(caller);
  --callDepth;
  return results;
}

Data Interpreter::run(Region &region, ArrayRef<Datum> arguments) {
  if (region.empty())
    return {};
  Block *block = &region.front();
  setAll(block->getArguments(), arguments);
  while (!failed()) {
    for (Operation &op : block->without_terminator())
      execute(op);
    Operation &terminator = block->back();
    if (++steps > stepLimit)
      fail("the program does not end");
    execute(terminator);
    if (!failed() && terminator.getNumSuccessors() == 0)
      return getAll(terminator.getOperands());
    block = successor;
  }
  return {};
}

void Interpreter::execute(Operation &op) {
  if (failed())
    return;
  Operation *outer = std::exchange(current, &op);
  bool leavesRegion = !op.getNextNode() && op.getNumSuccessors() == 0;
  if (!(hooks.onOp && hooks.onOp(&op)) && !leavesRegion) {
    auto meaning = semantics().ops.find(op.getName().getStringRef());
    if (meaning == semantics().ops.end())
      fail("the interpreter does not know this op");
    else
      meaning->second(*this, &op);
  }
  makesPoison = false;
  current = outer;
}

void Interpreter::jump(Block *block, ValueRange operands) {
  setAll(block->getArguments(), getAll(operands));
  successor = block;
}

void Interpreter::fail(const Twine &reason) {
  if (failed())
    return;
  if (current && hooks.forgives && hooks.forgives(current, reason.str())) {
    makesPoison = true;
    return;
  }
  if (current)
    firstFault = formatv("{0} on line {1}: ", current->getName().getStringRef(),
                         lineOf(current->getLoc()));
  firstFault += reason.str();
}

void Interpreter::poison(const Twine &reason) {
  if (hooks.allowsPoison)
    makesPoison = true;
  else
    fail(reason);
}

const Datum &Interpreter::get(Value value) const {
  return frame.at(value.getAsOpaquePointer());
}

Data Interpreter::getAll(ValueRange values) const {
  return llvm::map_to_vector<1>(values, [&](Value v) { return get(v); });
}

int64_t Interpreter::integer(OpFoldResult value) const {
  if (auto attribute = dyn_cast<Attribute>(value))
    return cast<IntegerAttr>(attribute).getValue().getSExtValue();
  return lanes(cast<Value>(value)).front().getSExtValue();
}

Indices Interpreter::integers(ArrayRef<OpFoldResult> values) const {
  return llvm::map_to_vector<4>(values,
                                [&](OpFoldResult v) { return integer(v); });
}

Indices Interpreter::indices(ValueRange values) const {
  return llvm::map_to_vector<4>(values, [&](Value v) { return integer(v); });
}

void Interpreter::set(Value value, Datum datum) {
  if (failed())
    return;
  datum.isPoison |= makesPoison;
  if (indexWidth < 64 && laneType(value.getType()).isIndex())
    for (APInt &lane : datum.lanes)
      lane = lane.trunc(indexWidth);
  const Datum &stored = frame[value.getAsOpaquePointer()] = std::move(datum);
  if (hooks.onValue)
    hooks.onValue(value, stored);
}

void Interpreter::setAll(ValueRange values, ArrayRef<Datum> data) {
  if (values.size() != data.size())
    fail(formatv("{0} values are given for {1}", data.size(), values.size()));
  for (auto [value, datum] : llvm::zip(values, data))
    set(value, datum);
}

std::shared_ptr<Buffer> Interpreter::allocate(Buffer buffer) {
  return allocated.emplace_back(std::make_shared<Buffer>(std::move(buffer)));
}

int64_t Interpreter::locate(const Layout &layout, ArrayRef<int64_t> indices) {
  for (auto [index, size] : llvm::zip(indices, layout.sizes))
    if (index < 0 || index >= size)
      fail(printIndices(indices) + " is outside the sizes " +
           printIndices(layout.sizes));
  return layout.addressOf(indices);
}

int64_t Interpreter::locateFrom(const Layout &layout, ArrayRef<int64_t> start,
                                int64_t distance) {
  int64_t address = layout.addressOf(start) + distance;
  if (layout.isEmpty() || address < layout.lowestAddress() ||
      address > layout.highestAddress())
    fail(formatv("{0} elements on from {1} is outside a memref of sizes {2}",
                 distance, printIndices(start), printIndices(layout.sizes)));
  return address;
}

Lanes *Interpreter::findCell(const Descriptor &memref, int64_t address,
                             bool isWrite) {
  Buffer &buffer = *memref.buffer;
  if (hooks.onAccess)
    hooks.onAccess(buffer, address, isWrite);
  if (buffer.freed)
    fail("the buffer has been freed");
  if (address < 0 || address >= std::ssize(buffer.cells))
    fail(formatv("address {0} is outside a buffer of {1} elements", address,
                 buffer.cells.size()));
  return failed() ? nullptr : &buffer.cells[address];
}

Lanes Interpreter::read(const Descriptor &memref, int64_t address) {
  Lanes *cell = findCell(memref, address, /*isWrite=*/false);
  if (cell && !cell->empty())
    return *cell;
  fail(formatv("address {0} was never written", address));
  return countFrom(0, memref.buffer->elementType);
}

void Interpreter::write(const Descriptor &memref, int64_t address,
                        ArrayRef<APInt> element) {
  if (Lanes *cell = findCell(memref, address, /*isWrite=*/true))
    cell->assign(element.begin(), element.end());
}

unsigned lineOf(Location location) {
  auto position = location->findInstanceOf<FileLineColLoc>();
  return position ? position.getLine() : 0;
}

} // namespace lens::differential
