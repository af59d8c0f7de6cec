// The threads that run a kernel, and the places that only some warps reach.

#include "test/differential/Warp/WarpWriter.h"

using namespace mlir;

namespace lens::differential {

void WarpWriter::pickWorkgroup() {
  warpSize = out.pick({4, 4, 4, 8, 8, 8, 16, 16, 32, 64});
  out.note("warp size " + Twine(warpSize));
  if (out.chance(50))
    warps = warpSize < 32 ? out.pick({2, 2, 3, 4, 5}) : 2;
  out.note(warps > 1 ? "several warps" : "one warp");
  block = out.pick<Indices>({{warps * warpSize, 1, 1},
                             {warps * warpSize, 1, 1},
                             {warpSize, warps, 1},
                             {warpSize / 2, 2 * warps, 1},
                             {warpSize / 2, 2, warps}});
  out.noteIf(block[1] > 1, block[2] > 1 ? "3-D block" : "2-D block");
  std::string sizes =
      formatv("array<i32: {0}>", llvm::make_range(block.begin(), block.end()));
  kernelAttributes = "gpu.kernel, lens.block = " + sizes;
  if (warps == 1 || out.chance(60))
    kernelAttributes += ", gpu.known_block_size = " + sizes;
  else
    out.note("block of unknown size");

  if (out.chance(50)) {
    out.note("stated subgroup size");
    subgroupSize = std::min<int64_t>(warpSize * out.pick({1, 1, 2, 4}), 64);
    if (warps > 1 && out.chance(6))
      subgroupSize = warpSize / 2;
    kernelAttributes += formatv(", spirv.entry_point_abi = "
                                "#spirv.entry_point_abi<subgroup_size = {0}>",
                                subgroupSize);
  } else {
    subgroupSize = std::max<int64_t>(warpSize, out.pick({32, 64}));
    kernelAttributes += formatv(", lens.subgroup = {0}", subgroupSize);
  }
  out.noteIf(subgroupSize < warpSize, "subgroup that is too small");
  out.noteIf(subgroupSize > warpSize && warps > 1,
             "warps that share a subgroup");

  hasDistinctBuffers = warps > 1 && out.chance(50);
  out.noteIf(hasDistinctBuffers, "distinct buffers");
  if (hasDistinctBuffers)
    out.markBuffersDistinct();
}

/// Defines `ids` and `privateBuffer`, in the kernel.
void WarpWriter::writeIds() {
  auto binary = [](StringRef op, StringRef lhs, StringRef rhs) -> std::string {
    return formatv("arith.{0} {1}, {2} : index", op, lhs, rhs);
  };
  std::string thread;
  for (auto [size, name] : llvm::zip(llvm::reverse(block), StringRef("zyx"))) {
    std::string id = formatv("gpu.thread_id {0}", name);
    if (thread.empty()) {
      thread = size > 1 ? id : "";
      continue;
    }
    std::string rows = out.define(thread);
    std::string length = out.chance(50)
                             ? out.constant(out.builder.getIndexAttr(size))
                             : out.define(formatv("gpu.block_dim {0}", name));
    std::string start = out.define(binary("muli", rows, length));
    thread = binary("addi", start, out.define(id));
  }
  out.line(ids.thread + " = " + thread);

  std::string size = out.constant(out.builder.getIndexAttr(warpSize));
  std::string lane = binary("remui", ids.thread, size);
  if (subgroupSize >= warpSize && out.chance(35)) {
    out.note("gpu.lane_id");
    lane = "gpu.lane_id";
    if (subgroupSize > warpSize && warps > 1)
      lane = binary("remui", out.define(lane), size);
  } else if (block[0] == warpSize && out.chance(60)) {
    lane = "gpu.thread_id x";
  }
  out.line(ids.lane + " = " + lane);

  std::string warp = binary("divui", ids.thread, size);
  if (subgroupSize == warpSize && out.chance(30))
    warp = "gpu.subgroup_id : index";
  else if (block[0] == warpSize && out.chance(60))
    warp = "gpu.thread_id y";
  out.line(ids.warp + " = " + warp);
  if (privateBuffer.type)
    writePrivateBuffer(privateBuffer);
}

/// What has been written so far becomes a function that the kernel calls.
void WarpWriter::writeCaller() {
  out.note("device function");
  Type index = out.builder.getIndexType();
  SmallVector<Writer::Parameter> own = {
      {ids.thread, index}, {ids.lane, index}, {ids.warp, index}};
  if (privateBuffer.type)
    own.emplace_back(privateBuffer.name, privateBuffer.type);
  bool isPublic = warps > 1 && out.chance(20);
  out.noteIf(isPublic, "public function");
  std::string call = out.outline(isPublic ? "public" : "private", own);
  writeIds();
  if (warps == 1 || out.chance(50))
    return out.line(call);
  out.note("call by some warps");
  writeDivergent([&] { out.line(call); });
}

std::string WarpWriter::writeWarpIndex(int64_t end) {
  std::string shift = out.constant(out.builder.getIndexAttr(out.between(0, 2)));
  std::string bound = out.constant(out.builder.getIndexAttr(end));
  std::string sum =
      out.define(formatv("arith.addi {0}, {1} : index", ids.warp, shift));
  return out.define(formatv("arith.remui {0}, {1} : index", sum, bound));
}

std::string WarpWriter::writeWarpCondition() {
  if (out.chance(50))
    return writeCast(writeWarpIndex(2), out.builder.getI1Type());
  std::string bound = out.constant(
      out.builder.getIndexAttr(warpSize * out.between(1, warps - 1)));
  return out.define(formatv("arith.cmpi {0}, {1}, {2} : index",
                            out.pick({"ult", "uge"}), ids.thread, bound));
}

void WarpWriter::writeDivergent(function_ref<void()> write) {
  size_t outerValues = visible.size();
  std::string one = out.constant(out.builder.getIndexAttr(1));
  std::string counter = out.freshName();
  switch (out.between(0, 5)) {
  case 0:
    out.open(formatv("scf.for {0} = {1} to {2} step {1}", counter, one,
                     writeWarpIndex(4)));
    write();
    break;
  case 1:
    out.note("scf.while");
    out.open(formatv("{0} = scf.while ({1} = {2}) : (index) -> index",
                     counter + "_last", counter, writeWarpIndex(3)));
    out.line(formatv(
        "scf.condition({0}) {1} : index",
        out.define(formatv("arith.cmpi uge, {0}, {1} : index", counter, one)),
        counter));
    out.closeTo(0);
    out.open("do");
    out.line(formatv("^bb0({0}: index):", counter));
    write();
    out.line(formatv(
        "scf.yield {0} : index",
        out.define(formatv("arith.subi {0}, {1} : index", counter, one))));
    break;
  case 2:
    out.note("scf.index_switch");
    out.open("scf.index_switch " + writeWarpIndex(2) + " case 1");
    write();
    out.line("scf.yield");
    out.closeTo(0);
    out.open("default");
    break;
  case 3: {
    out.note("cf.cond_br");
    std::string taken = out.freshName("^bb"), joined = out.freshName("^bb");
    out.line(formatv("cf.cond_br {0}, {1}, {2}", writeWarpCondition(), taken,
                     joined));
    size_t outerObserved = observed.size();
    out.line(taken + ":");
    write();
    observed.resize(outerObserved);
    out.line("cf.br " + joined);
    out.line(joined + ":");
    break;
  }
  default:
    out.open("scf.if " + writeWarpCondition());
    write();
  }
  out.closeTo(0);
  visible.resize(outerValues);
}

} // namespace lens::differential
