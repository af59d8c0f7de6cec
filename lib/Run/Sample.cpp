#include "lib/Run/Sample.h"
#include "lib/Document/Context.h"
#include "lib/Document/Source.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include <set>

using namespace mlir;

namespace lens {

/// Sizes seldom decide how a tensor or a memref is lowered.
static llvm::hash_code kindOf(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || !shaped.hasRank() || isa<VectorType>(type))
    return hash_value(type);
  auto memref = dyn_cast<MemRefType>(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  return llvm::hash_combine(type.getTypeID(), shaped.getElementType(),
                            shaped.getRank(), shaped.hasStaticShape(),
                            memref && memref.getLayout().isIdentity(),
                            memref ? memref.getMemorySpace() : Attribute(),
                            tensor ? tensor.getEncoding() : Attribute());
}

static uint64_t kindOf(Operation *op) {
  llvm::hash_code kind = hash_value(op->getName());
  // An op may be folded into its neighbour, and then stands for no other.
  for (Value operand : op->getOperands()) {
    kind = llvm::hash_combine(kind, kindOf(operand.getType()));
    if (Operation *producer = operand.getDefiningOp())
      kind = llvm::hash_combine(kind, producer->getName());
  }
  for (Type type : op->getResultTypes())
    kind = llvm::hash_combine(kind, kindOf(type));
  return kind;
}

/// Notes the kinds of the op and of those inside it, and says if any is new.
static bool addKinds(Operation *root, std::set<uint64_t> &known) {
  size_t before = known.size();
  root->walk([&](Operation *op) { known.insert(kindOf(op)); });
  return known.size() > before;
}

/// Whether an argument in the value's place would be lowered in the same way.
static bool canPass(Value value) {
  Operation *op = value.getDefiningOp();
  return isa<BuiltinDialect>(value.getType().getDialect()) &&
         !op->hasTrait<OpTrait::ConstantLike>() &&
         !isa<ViewLikeOpInterface>(op);
}

/// The ops of `body` that are of a new kind, and those that they need.
static DenseSet<Operation *> chooseOps(Block &body, std::set<uint64_t> &known) {
  SmallVector<Operation *> worklist;
  for (Operation &op : body.without_terminator())
    if (addKinds(&op, known))
      worklist.push_back(&op);
  DenseSet<Operation *> kept(worklist.begin(), worklist.end());
  while (!worklist.empty())
    worklist.pop_back_val()->walk([&](Operation *user) {
      for (Value value : user->getOperands())
        if (Operation *producer = value.getDefiningOp();
            producer && producer->getBlock() == &body && !canPass(value) &&
            kept.insert(producer).second)
          worklist.push_back(producer);
    });
  return kept;
}

static void cutDown(func::FuncOp function, const DenseSet<Operation *> &kept) {
  Block &body = function.front();
  // What was used stays used, or a pass would erase it instead of lowering it.
  SmallVector<Value> used;
  for (Operation &op : body.without_terminator())
    for (Value result : op.getResults())
      if (kept.contains(&op) && !result.use_empty())
        used.push_back(result);

  Operation *end = body.getTerminator();
  end->setOperands({});
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body))) {
    if (&op == end || kept.contains(&op))
      continue;
    for (Value result : op.getResults())
      if (!result.use_empty())
        result.replaceAllUsesWith(
            body.addArgument(result.getType(), result.getLoc()));
    op.erase();
  }
  body.eraseArguments(
      [](BlockArgument argument) { return argument.use_empty(); });
  llvm::erase_if(used, [](Value value) { return !value.use_empty(); });
  end->setOperands(used);
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setType(FunctionType::get(
      function.getContext(), body.getArgumentTypes(), end->getOperandTypes()));
}

Expected<std::string> printSample(const std::string &text) {
  std::unique_ptr<MLIRContext> context = createContext();
  Source source(text, "<sample>");
  DiagnosticCollector collector(*context, source);
  OwningOpRef<ModuleOp> module = source.parse(ParserConfig(context.get()));
  if (!module)
    return createStringError("the input does not parse");

  DenseSet<StringAttr> referenced;
  module->walk([&](Operation *op) {
    op->getAttrDictionary().walk([&](SymbolRefAttr symbol) {
      referenced.insert(symbol.getRootReference());
    });
  });
  std::set<uint64_t> known;
  for (auto function :
       llvm::make_early_inc_range(module->getOps<func::FuncOp>())) {
    if (!function.getBody().hasOneBlock() ||
        !isa<func::ReturnOp>(function.front().back()) ||
        referenced.contains(function.getSymNameAttr()))
      continue;
    if (DenseSet<Operation *> kept = chooseOps(function.front(), known);
        kept.empty())
      function.erase();
    else
      cutDown(function, kept);
  }
  std::string sample;
  llvm::raw_string_ostream os(sample);
  module->print(os);
  return sample;
}

} // namespace lens
