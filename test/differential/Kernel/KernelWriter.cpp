#include "test/differential/Kernel/KernelWriter.h"
#include "test/differential/Interpreter/Datum.h"
#include "test/differential/Kernel/Arithmetic.h"

using namespace mlir;

namespace lens::differential {
namespace {

/// The numbers that upstream's pass knows, too.
enum class Space {
  StorageBuffer = 0,
  Workgroup = 3,
  Uniform = 4,
  Function = 6,
  /// A constant global.
  Table,
};

class KernelWriter {
public:
  KernelWriter(MLIRContext &context, uint64_t seed) : out(context, seed) {}

  Program write() &&;

private:
  std::string index(int64_t value) {
    return out.constant(out.builder.getIndexAttr(value));
  }
  std::string applyToIndex(StringRef op, const std::string &lhs, int64_t rhs) {
    return arithmetic.apply(op, {lhs, out.builder.getIndexType()}, index(rhs));
  }

  Type pickElement();
  void require(StringRef capability);
  std::string describeTarget();

  Layout pickLayout();
  Named addParameter(Type type);
  void addUnboundParameter();
  std::string pickValues(MemRefType type);
  Named declare(MemRefType type, Space space);
  Named writeBuffer(Type element, Space space);
  std::string openLoop();
  std::string place(const Named &buffer, std::string number);
  Named load(const Named &buffer, const std::string &number);
  void store(const Named &value, const Named &buffer,
             const std::string &number);
  Named writeAtomic(const Named &operand, const Named &buffer,
                    const std::string &number, bool isContended);

  Named passThrough(Space space, const Named &source, std::string &number);
  void writeBufferAndAccesses();

  Writer out;
  Arithmetic arithmetic{out};
  int64_t invocations = 1;
  std::string thread;
  /// A zero that no pass knows.
  std::string block;
  SmallVector<std::string> parameters;
  std::string globals;
  /// Those of the module, each after a comma.
  std::string attributes;
  /// The shape of every buffer in this group of accesses.
  Indices shape;
  int64_t count = 1;
};

} // namespace

static bool takesAtomics(Type type) { return type.isSignlessIntOrFloat(); }

Type KernelWriter::pickElement() {
  StringRef name = out.pick(
      {"i1",   "i4",   "i8",   "i8",  "i8",   "ui8",  "si8",  "i16",  "i16",
       "ui16", "si16", "i32",  "i32", "ui32", "si32", "i64",  "ui64", "si64",
       "f16",  "f16",  "bf16", "f32", "f32",  "f64",  "index"});
  out.note(name);
  Type element = arithmetic.parse(name);
  if (laneWidth(element) == 64 && !element.isIndex())
    require(element.isF64() ? "Float64" : "Int64");
  if (element.isInteger(1) || !out.chance(25))
    return element;
  int64_t lanes = out.between(2, 4);
  out.note("vector of " + Twine(lanes));
  if (lanes == 3 && element.isF64())
    require("Int64");
  return VectorType::get(lanes, element);
}

void KernelWriter::require(StringRef capability) {
  arithmetic.required.insert(capability.str());
}

std::string KernelWriter::describeTarget() {
  std::set<std::string> &required = arithmetic.required;
  bool hasWideIndex = out.chance(30);
  out.note(hasWideIndex ? "64-bit index" : "32-bit index");
  if (hasWideIndex) {
    attributes += ", lens.options = \"use-64bit-index\"";
    require("Int64");
  }
  if (required.contains("Int64Atomics"))
    require("Int64");
  if (out.chance(3)) {
    addUnboundParameter();
  } else if (!required.empty() && out.chance(8)) {
    // The last is implied by no other.
    auto lacking = std::prev(required.end());
    out.note("missing capability");
    attributes += formatv(", lens.refusal = \"capability {0}\"", *lacking);
    required.erase(lacking);
  }
  bool isBare = out.chance(25);
  for (StringRef capability :
       {"Int8", "Int16", "Float16", "StorageBuffer8BitAccess",
        "StorageBuffer16BitAccess", "AtomicFloat16AddEXT",
        "AtomicFloat32AddEXT"}) {
    bool isPresent = !isBare && out.chance(65) &&
                     !(arithmetic.forbidsFloat16 && capability == "Float16");
    out.note((isPresent ? "with " : "without ") + capability);
    if (isPresent)
      require(capability);
  }
  require("Shader");
  return formatv("spirv.target_env = #spirv.target_env<#spirv.vce<{2}, [{0}], "
                 "[SPV_KHR_8bit_storage, SPV_EXT_shader_atomic_float_add, "
                 "SPV_EXT_shader_atomic_float16_add]>, "
                 "#spirv.resource_limits<>>{1}",
                 llvm::join(required, ", "), attributes,
                 out.pick({"v1.3", "v1.3", "v1.5"}));
}

/// No two elements have the same address.
Layout KernelWriter::pickLayout() {
  Layout layout{0, shape, rowMajorStrides(shape)};
  if (out.chance(45))
    return layout;
  out.note("strides and offset");
  layout.offset = out.between(0, 9);
  int64_t stride = out.pick({1, 1, 2});
  for (int64_t dim : out.permutation(shape.size())) {
    layout.strides[dim] = stride;
    stride = stride * shape[dim] + out.between(0, 1);
  }
  return layout;
}

Named KernelWriter::addParameter(Type type) {
  std::string name = out.freshName("%argument");
  parameters.push_back(formatv("{0}: {1}", name, type));
  return {name, type};
}

void KernelWriter::addUnboundParameter() {
  out.note("argument that cannot be bound");
  StringRef space = out.pick({"Uniform", "Workgroup", "Private", "Function",
                              "Input", "Output", "UniformConstant"});
  addParameter(
      arithmetic.parse(formatv("memref<{0}xi32, #spirv.storage_class<{1}>>",
                               space == "Uniform" ? "?" : "8", space)
                           .str()));
  attributes += ", lens.refusal = \"put it in StorageBuffer\"";
}

std::string KernelWriter::pickValues(MemRefType type) {
  Type element = type.getElementType();
  SmallVector<Attribute> values;
  for (int64_t left = type.getNumElements(); left > 0; --left) {
    if (element.isFloat()) {
      values.push_back(FloatAttr::get(element, double(out.between(-7, 7)) / 2));
      continue;
    }
    APInt bits(64, out.between(INT32_MIN, INT32_MAX));
    values.push_back(IntegerAttr::get(element, bits.trunc(laneWidth(element))));
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  DenseElementsAttr::get(RankedTensorType::get(type.getShape(), element),
                         values)
      .print(stream, /*elideType=*/true);
  return text;
}

Named KernelWriter::declare(MemRefType type, Space space) {
  if (space == Space::StorageBuffer || space == Space::Uniform)
    return addParameter(type);
  bool isTable = space == Space::Table;
  if (isTable || (space == Space::Workgroup && type.getLayout().isIdentity() &&
                  out.chance(30))) {
    out.note(isTable ? "constant global" : "workgroup global");
    std::string name = out.freshName("@global");
    globals += formatv("memref.global \"private\" {0} {1} : {2} = {3}\n",
                       isTable ? "constant" : "", name, type,
                       isTable ? pickValues(type) : "uninitialized");
    return {out.define(formatv("memref.get_global {0} : {1}", name, type)),
            type};
  }
  return {
      out.define(formatv("memref.{0}() : {1}",
                         space == Space::Workgroup ? "alloc" : "alloca", type)),
      type};
}

Named KernelWriter::writeBuffer(Type element, Space space) {
  Attribute number;
  if (space != Space::StorageBuffer && space != Space::Table)
    number = out.builder.getI64IntegerAttr(llvm::to_underlying(space));
  auto typeOf = [&](const Layout &layout) {
    MemRefLayoutAttrInterface strided;
    if (layout.offset != 0 || layout.strides != rowMajorStrides(layout.sizes))
      strided =
          out.builder.getAttr<StridedLayoutAttr>(layout.offset, layout.strides);
    return MemRefType::get(layout.sizes, element, strided, number);
  };
  Layout layout = pickLayout();
  if (out.chance(75))
    return declare(typeOf(layout), space);

  out.note("reinterpret_cast");
  bool isUnsized = space == Space::StorageBuffer && out.chance(40);
  out.noteIf(isUnsized, "dynamic size");
  Named flat = declare(
      typeOf({0,
              {isUnsized ? ShapedType::kDynamic : layout.highestAddress() + 1},
              {1}}),
      space);
  auto hide = [&](int64_t &known) {
    if (out.chance(60))
      return std::to_string(known);
    out.note("dynamic stride or offset");
    return applyToIndex("addi", block,
                        std::exchange(known, ShapedType::kDynamic));
  };
  std::string offset = hide(layout.offset);
  SmallVector<std::string> strides;
  for (int64_t &stride : layout.strides)
    strides.push_back(hide(stride));
  return {out.define(formatv(
              "memref.reinterpret_cast {0} to offset: [{1}], sizes: {2}, "
              "strides: [{3}] : {4} to {5}",
              flat.name, offset, printIndices(shape), llvm::join(strides, ", "),
              flat.type, typeOf(layout))),
          typeOf(layout)};
}

/// Neighbouring invocations take neighbouring elements.
std::string KernelWriter::openLoop() {
  std::string end = index(count), step = index(invocations),
              number = out.freshName("%i");
  out.open(
      formatv("scf.for {0} = {1} to {2} step {3}", number, thread, end, step));
  return number;
}

std::string KernelWriter::place(const Named &buffer, std::string number) {
  SmallVector<std::string> indices(shape.size());
  for (auto [own, size] : llvm::reverse(llvm::zip(indices, shape))) {
    own = applyToIndex("remui", number, size);
    number = applyToIndex("divui", number, size);
  }
  return buffer.name + "[" + llvm::join(indices, ", ") + "]";
}

Named KernelWriter::load(const Named &buffer, const std::string &number) {
  return {out.define(formatv("memref.load {0} : {1}", place(buffer, number),
                             buffer.type)),
          cast<MemRefType>(buffer.type).getElementType()};
}

void KernelWriter::store(const Named &value, const Named &buffer,
                         const std::string &number) {
  out.line(formatv("memref.store {0}, {1} : {2}", value.name,
                   place(buffer, number), buffer.type));
}

Named KernelWriter::writeAtomic(const Named &operand, const Named &buffer,
                                const std::string &number, bool isContended) {
  StringRef kind =
      isa<FloatType>(operand.type)
          ? out.pick({"addf", "addf", "mulf", "mulf", "maximumf", "minimumf",
                      "maxnumf", "minnumf", "assign"})
          : out.pick({"addi", "muli", "andi", "ori", "xori", "xori", "maxs",
                      "mins", "maxu", "minu", "assign"});
  // These would depend on the order, if only by rounding.
  if (isContended && (kind == "assign" || kind == "mulf" ||
                      (kind == "addf" && operand.type.isBF16())))
    kind = isa<FloatType>(operand.type) ? "maximumf" : "addi";
  out.note("atomic " + kind);
  if (laneWidth(operand.type) == 64)
    require(cast<MemRefType>(buffer.type).getMemorySpaceAsInt() ==
                    unsigned(Space::Function)
                ? "Int64"
                : "Int64Atomics");
  return {out.define(formatv(
              "memref.atomic_rmw {0} {1}, {2} : ({3}, {4}) -> {3}", kind,
              operand.name, place(buffer, number), operand.type, buffer.type)),
          operand.type};
}

/// Copies an element of `source` to other memory, and loads one from there.
/// That may take a second loop, whose variable replaces `number`.
Named KernelWriter::passThrough(Space space, const Named &source,
                                std::string &number) {
  out.noteIf(space == Space::StorageBuffer, "barrier over a storage buffer");
  out.noteIf(space == Space::Workgroup, "workgroup memory");
  out.noteIf(space == Space::Function, "function memory");
  Named scratch =
      writeBuffer(cast<MemRefType>(source.type).getElementType(), space);
  number = openLoop();
  Named value = load(source, number);
  store(value, scratch, number);
  std::string next =
      applyToIndex("remui", applyToIndex("addi", number, 1), count);
  if (takesAtomics(value.type) && out.chance(40))
    writeAtomic(load(source, next), scratch, number,
                /*isContended=*/value.type.isFloat());
  if (space == Space::Function) {
    store(load(source, next), scratch, next);
    return load(scratch, number);
  }
  out.closeTo(0);
  out.line("gpu.barrier");
  number = openLoop();
  return load(scratch,
              applyToIndex("remui", applyToIndex("addi", number, 3), count));
}

void KernelWriter::writeBufferAndAccesses() {
  shape.resize(out.pick({0, 1, 1, 1, 2, 2, 3}));
  out.note("rank " + Twine(shape.size()));
  for (int64_t &size : shape)
    size = out.between(1, std::array{90, 9, 5}[shape.size() - 1]);
  count = ShapedType::getNumElements(shape);
  Type element = pickElement();
  Space home = out.pick({Space::StorageBuffer, Space::StorageBuffer,
                         Space::StorageBuffer, Space::Uniform, Space::Table});
  // MLIR has no way to write the value of a global of vectors.
  if (home == Space::Table && isa<VectorType>(element))
    home = Space::Uniform;
  out.noteIf(home == Space::Uniform, "uniform memory");
  Named source = writeBuffer(element, home);

  std::string number;
  Named value;
  if (out.chance(55)) {
    value = passThrough(
        out.pick({Space::StorageBuffer, Space::Workgroup, Space::Workgroup,
                  Space::Function, Space::Function}),
        source, number);
  } else if (number = openLoop(); element.isInteger(1) || out.chance(85)) {
    value = load(source, number);
  } else {
    out.note("argument by value");
    value = addParameter(element);
  }

  if (!takesAtomics(value.type) || out.chance(55)) {
    value = arithmetic.compute(value);
    store(value, writeBuffer(value.type, Space::StorageBuffer), number);
  } else if (Named target = writeBuffer(value.type, Space::StorageBuffer);
             out.chance(50)) {
    out.note("contended atomic");
    writeAtomic(value, target,
                applyToIndex("remui", number, std::min<int64_t>(count, 5)),
                /*isContended=*/true);
  } else {
    Named old = writeAtomic(value, target, number, /*isContended=*/false);
    store(old, writeBuffer(old.type, Space::StorageBuffer), number);
  }
  out.closeTo(0);
}

Program KernelWriter::write() && {
  invocations = out.pick({1, 4, 8, 16, 32, 64});
  thread = out.define("gpu.thread_id x");
  block = out.define("gpu.block_id x");
  for (int64_t left = out.pick({1, 1, 2}); left > 0; --left)
    writeBufferAndAccesses();
  std::string target = describeTarget();
  Program program = out.finishBody();
  program.text = formatv(
      "module attributes {{gpu.container_module, {0}} {{\ngpu.module @m {{\n{4}"
      "gpu.func @k({1}) kernel attributes {{known_block_size = array<i32: {2}, "
      "1, 1>, "
      "spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [{2}, "
      "1, 1]>} {{\n"
      "{3}  gpu.return\n}\n}\n}\n",
      target, llvm::join(parameters, ", "), invocations, program.text, globals);
  return program;
}

Program generateKernel(MLIRContext &context, uint64_t seed) {
  return KernelWriter(context, seed).write();
}

ArrayRef<StringLiteral> featuresOfKernels() {
  static constexpr StringLiteral features[] = {
      // Elements.
      "i1", "i4", "i8", "ui8", "si8", "i16", "ui16", "si16", "i32", "ui32",
      "si32", "i64", "ui64", "si64", "f16", "bf16", "f32", "f64", "index",
      "vector of 2", "vector of 3", "vector of 4",
      // Targets.
      "with Int8", "without Int8", "with Int16", "without Int16",
      "with Float16", "without Float16", "with StorageBuffer8BitAccess",
      "without StorageBuffer8BitAccess", "with StorageBuffer16BitAccess",
      "without StorageBuffer16BitAccess", "with AtomicFloat32AddEXT",
      "without AtomicFloat32AddEXT", "32-bit index", "64-bit index",
      "missing capability",
      // Buffers.
      "uniform memory", "constant global", "workgroup global",
      "argument by value", "argument that cannot be bound",
      "barrier over a storage buffer", "workgroup memory", "function memory",
      "rank 0", "rank 1", "rank 2", "rank 3", "strides and offset",
      "reinterpret_cast", "dynamic size", "dynamic stride or offset",
      // Ops.
      "integer arithmetic", "index arithmetic", "rounding between ops",
      "conversion", "contended atomic", "atomic addf", "atomic addi",
      "atomic andi", "atomic assign", "atomic maximumf", "atomic maxnumf",
      "atomic maxs", "atomic maxu", "atomic minimumf", "atomic minnumf",
      "atomic mins", "atomic minu", "atomic mulf", "atomic muli", "atomic ori",
      "atomic xori"};
  return features;
}

} // namespace lens::differential
