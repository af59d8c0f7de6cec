#include "test/differential/Execution.h"
#include "test/differential/Interpreter/Interpreter.h"

using namespace mlir;

namespace lens::differential {

/// A buffer is identified by its line, which survives a rewrite of its
/// allocation.
static std::string describe(const Buffer &buffer, ArrayRef<int64_t> addresses) {
  return formatv("{0} of the buffer from line {1}", printIndices(addresses),
                 lineOf(buffer.origin));
}

static Indices addressesOf(const Layout &layout) {
  return llvm::map_to_vector<4>(
      positionsIn(layout.sizes),
      [&](const Indices &position) { return layout.addressOf(position); });
}

static std::string describe(Type type, const Datum &datum) {
  if (!isa<MemRefType>(type))
    return printLanes(datum.lanes, type);
  return "sizes " + printIndices(datum.memref.sizes) + " over " +
         describe(*datum.memref.buffer, addressesOf(datum.memref));
}

namespace {

class Recorder {
public:
  explicit Recorder(LaneOrder order) : order(order) {}

  Execution run(Region &main) && {
    Hooks hooks = hooksFor(execution.events, hostNumbers);
    hooks.onOp = std::bind_front(&Recorder::launch, this);
    host.emplace(std::move(hooks));
    host->call(main, {});
    execution.fault = host->fault();
    for (const std::shared_ptr<Buffer> &buffer : host->buffers())
      if (!llvm::all_of(buffer->cells, std::mem_fn(&Lanes::empty)))
        execution.memory.push_back(buffer);
    return std::move(execution);
  }

private:
  using Events = std::vector<std::string>;
  /// The ends of the range of numbers that have been handed out.
  struct Numbers {
    int64_t lowest = 0;
    int64_t highest = 0;
  };

  Hooks hooksFor(Events &events, Numbers &numbers) {
    return {.onPrint =
                [&](Value value, const Datum &datum) {
                  events.push_back(describe(value.getType(), datum));
                },
            .onTouch =
                [&](const Buffer &buffer, ArrayRef<int64_t> addresses) {
                  events.push_back("touch " + describe(buffer, addresses));
                },
            .onExternalCall = std::bind_front(&Recorder::runExternal, this,
                                              std::ref(numbers))};
  }

  bool launch(Operation *op) {
    auto size = op->getAttrOfType<IntegerAttr>("lens.lanes");
    if (!size)
      return false;
    Operation *kernel = SymbolTable::lookupNearestSymbolFrom(
        op, op->getAttrOfType<SymbolRefAttr>("callee"));
    std::vector<Events> eventsOf(size.getInt());
    // Each thread has its own, so that the order in which they run does not
    // matter.
    std::vector<Numbers> numbersOf(eventsOf.size(), hostNumbers);
    std::vector<Hooks> hooks;
    for (auto [thread, events, numbers] :
         llvm::enumerate(eventsOf, numbersOf)) {
      numbers.lowest -= thread;
      numbers.highest += thread;
      hooks.push_back(hooksFor(events, numbers));
    }
    Simulator simulator(hooks);
    warp = &simulator;
    simulator.run(kernel->getRegion(0), host->getAll(op->getOperands()), order);
    warp = nullptr;
    for (auto [lane, events] : llvm::enumerate(eventsOf))
      for (const std::string &event : events)
        execution.events.push_back(formatv("{0} on lane {1}", event, lane));
    if (execution.race.empty())
      execution.race = simulator.race();
    if (!simulator.fault().empty())
      host->fail(simulator.fault());
    return true;
  }

  Interpreter &running() { return warp ? warp->runningLane() : *host; }

  void fill(const Descriptor &memref, int64_t &highest) {
    Type element = memref.buffer->elementType;
    for (int64_t address : addressesOf(memref)) {
      running().write(memref, address, countFrom(highest + 1, element));
      highest += laneCount(element);
    }
  }

  Data runExternal(Numbers &numbers, Operation *call, StringRef callee,
                   ArrayRef<Datum> arguments) {
    if (callee.starts_with("fresh") && call->getNumResults() == 1) {
      Type type = call->getResult(0).getType();
      numbers.lowest -= laneCount(type);
      return {Datum{countFrom(numbers.lowest, type)}};
    }
    bool takesOne = arguments.size() == 1;
    if (callee.starts_with("fill") && takesOne && arguments[0].memref.buffer)
      fill(arguments[0].memref, numbers.highest);
    else if (callee.starts_with("observe") && takesOne)
      running().hooks.onPrint(call->getOperand(0), arguments[0]);
    else
      running().fail("@" + callee + " has no body");
    return {};
  }

  LaneOrder order;
  Execution execution;
  Numbers hostNumbers;
  std::optional<Interpreter> host;
  /// While a kernel runs on lanes.
  Simulator *warp = nullptr;
};

} // namespace

Execution execute(ModuleOp module, LaneOrder order) {
  Operation *main = module.lookupSymbol("main");
  if (!main || main->getNumRegions() != 1)
    return {.fault = "there is no function @main"};
  return Recorder(order).run(main->getRegion(0));
}

static std::string findDifference(const Buffer &expected,
                                  const Buffer &actual) {
  for (auto [address, cells] :
       llvm::enumerate(llvm::zip_longest(expected.cells, actual.cells))) {
    Lanes before = std::get<0>(cells).value_or(Lanes());
    Lanes after = std::get<1>(cells).value_or(Lanes());
    if (expected.elementType != actual.elementType || before != after)
      return formatv("{0} holds {1}, not {2}", describe(expected, address),
                     printLanes(after, actual.elementType),
                     printLanes(before, expected.elementType));
  }
  return "";
}

std::string findDifference(const Execution &expected, const Execution &actual) {
  for (auto [before, after] : llvm::zip_longest(expected.events, actual.events))
    if (before != after)
      return formatv("observed {0}, not {1}", after.value_or("nothing"),
                     before.value_or("nothing"));
  if (expected.memory.size() != actual.memory.size())
    return formatv("{0} buffers are written to, not {1}", actual.memory.size(),
                   expected.memory.size());
  for (auto [before, after] : llvm::zip(expected.memory, actual.memory))
    if (std::string difference = findDifference(*before, *after);
        !difference.empty())
      return difference;
  return "";
}

} // namespace lens::differential
