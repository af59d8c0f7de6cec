#include "test/differential/Generator/Writer.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace lens::differential {

// The standard's distributions differ between libraries; its engines do not.
int64_t Writer::between(int64_t first, int64_t last) {
  return first + int64_t(engine() % uint64_t(last - first + 1));
}

SmallVector<int64_t, 4> Writer::permutation(int64_t size) {
  auto order = llvm::to_vector<4>(llvm::seq(size));
  for (int64_t position : llvm::seq(size))
    std::swap(order[position], order[between(position, size - 1)]);
  return order;
}

void Writer::noteIf(bool holds, const Twine &feature) {
  if (holds)
    note(feature);
}

std::string Writer::freshName(StringRef prefix) {
  return (prefix + Twine(names++)).str();
}

void Writer::line(const Twine &text) {
  kernelBody.append(2 * (openRegions + 1), ' ');
  kernelBody += text.str() + "\n";
}

std::string Writer::define(const Twine &op) {
  std::string name = freshName();
  line(name + " = " + op);
  return name;
}

void Writer::open(const Twine &header) {
  line(header + " {");
  ++openRegions;
}

void Writer::closeTo(unsigned outerDepth) {
  while (openRegions > outerDepth) {
    --openRegions;
    line("}");
  }
}

void Writer::openDeadRegion() {
  note("access that never runs");
  open("scf.if " + argument(builder.getBoolAttr(false)));
}

std::string Writer::openLoop(Range range, bool isAffine) {
  int64_t first = between(range.first, range.last);
  int64_t step = between(1, 2);
  int64_t end = std::min(first + 2 * step, range.last) + 1;
  std::string variable = freshName("%i");
  if (isAffine) {
    note("affine.for");
    open(formatv("affine.for {0} = {1} to {2} step {3}", variable, first, end,
                 step));
    return variable;
  }
  note("scf.for");
  std::string from = argument(builder.getIndexAttr(first));
  std::string to = argument(builder.getIndexAttr(end));
  std::string by = constant(builder.getIndexAttr(step));
  open(formatv("scf.for {0} = {1} to {2} step {3}", variable, from, to, by));
  return variable;
}

std::string Writer::constant(TypedAttr value) {
  return define(formatv("arith.constant {0}", value));
}

std::string Writer::argument(TypedAttr value) {
  return argument(formatv("arith.constant {0}", value), value.getType());
}

std::string Writer::argument(const Twine &op, Type type) {
  std::string name = freshName("%a");
  mainBody += formatv("  {0} = {1}\n", name, op);
  parameters.emplace_back(name, type);
  return name;
}

std::string Writer::opaqueIndex(Range range) {
  if (hasRoomForLoop() && chance(12))
    return openLoop(range, /*isAffine=*/chance(40));
  return argument(builder.getIndexAttr(between(range.first, range.last)));
}

std::string Writer::index(Range range) {
  if (chance(70))
    return opaqueIndex(range);
  return constant(builder.getIndexAttr(between(range.first, range.last)));
}

std::string Writer::declare(StringRef role, const std::string &signature) {
  auto [entry, isNew] = declared.try_emplace(role.str() + signature);
  if (isNew) {
    entry->second = freshName(role);
    declarations += "func.func private " + entry->second + signature + "\n";
  }
  return entry->second;
}

std::string Writer::freshValue(Type type) {
  std::string signature = formatv("() -> {0}", type);
  return define(formatv("func.call {0}() : {1}", declare("@fresh", signature),
                        signature));
}

std::string Writer::consume(StringRef role, StringRef value, Type type) {
  std::string signature = formatv("({0}) -> ()", type);
  return formatv("func.call {0}({1}) : {2}", declare(role, signature), value,
                 signature);
}

void Writer::observe(StringRef value, Type type) {
  line(consume("@observe", value, type));
}

void Writer::fill(StringRef memref, Type type) {
  line(consume("@fill", memref, type));
}

std::string Writer::bufferArgument(MemRefType type) {
  std::string name = argument(formatv("memref.alloc() : {0}", type), type);
  mainBody += "  " + consume("@fill", name, type) + "\n";
  return name;
}

void Writer::runOnThreads(int64_t count, const Twine &attributes) {
  callAttributes = formatv(" {{lens.lanes = {0}}", count);
  kernelAttributes = (" attributes {" + attributes + "}").str();
}

std::pair<std::string, std::string>
Writer::printFunction(StringRef visibility, StringRef name,
                      ArrayRef<Parameter> all) const {
  SmallVector<std::string> operands, types, typedOperands;
  for (const auto &[operand, type] : all) {
    operands.push_back(operand);
    types.push_back(formatv("{0}", type));
    typedOperands.push_back(operand + ": " + types.back());
    if (areBuffersDistinct && isa<MemRefType>(type))
      typedOperands.back() += " {llvm.noalias}";
  }
  return {formatv("func.call {0}({1}){2} : ({3}) -> ()", name,
                  llvm::join(operands, ", "), callAttributes,
                  llvm::join(types, ", ")),
          formatv("func.func {0} {1}({2}){3} {{\n{4}  return\n}\n", visibility,
                  name, llvm::join(typedOperands, ", "), kernelAttributes,
                  kernelBody)};
}

std::string Writer::outline(StringRef visibility, SmallVector<Parameter> own) {
  own.append(parameters);
  auto [call, function] = printFunction(visibility, freshName("@device"), own);
  declarations += function;
  kernelBody.clear();
  return call;
}

Program Writer::finish() const {
  auto [call, kernel] = printFunction("private", "@kernel", parameters);
  return {formatv("{0}func.func @main() {{\n{1}  {2}\n  return\n}\n{3}",
                  declarations, mainBody, call, kernel),
          features};
}

} // namespace lens::differential
