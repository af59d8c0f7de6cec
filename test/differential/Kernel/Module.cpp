#include "test/differential/Kernel/Module.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/SPIRV/Serialization.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;

namespace lens::differential {

void registerSPIRV(DialectRegistry &registry) {
  registry.insert<spirv::SPIRVDialect>();
}

static Error validate(ArrayRef<uint32_t> code) {
  llvm::ErrorOr<std::string> tool = llvm::sys::findProgramByName("spirv-val");
  if (!tool)
    return createStringError("there is no spirv-val; install spirv-tools");
  SmallString<128> input, output;
  llvm::sys::fs::createUniquePath("lens-%%%%%%%%.spv", input,
                                  /*MakeAbsolute=*/true);
  output = input;
  output += ".log";
  llvm::FileRemover removeInput(input), removeOutput(output);
  llvm::cantFail(llvm::writeToOutput(input, [&](raw_ostream &file) {
    file.write(reinterpret_cast<const char *>(code.data()),
               code.size() * sizeof(uint32_t));
    return Error::success();
  }));
  if (llvm::sys::ExecuteAndWait(
          *tool, {*tool, "--target-env", "vulkan1.1", input}, std::nullopt,
          {"", output.str(), output.str()}) == 0)
    return Error::success();
  auto log = llvm::MemoryBuffer::getFile(output);
  return createStringError("spirv-val: " +
                           (log ? (*log)->getBuffer().split('\n').first : ""));
}

/// The lavapipe of Mesa 22 takes an atomic's order for a barrier, and goes
/// wrong when its subgroups meet different numbers of those. It runs one
/// subgroup at a time, so it needs no order.
static void relaxAtomics(spirv::ModuleOp module) {
  auto relaxed = spirv::MemorySemanticsAttr::get(module.getContext(),
                                                 spirv::MemorySemantics::None);
  module.walk([&](Operation *op) {
    for (StringRef name : {"semantics", "equal_semantics", "unequal_semantics"})
      if (op->hasAttr(name))
        op->setAttr(name, relaxed);
  });
}

Expected<SmallVector<uint32_t, 0>> assemble(ModuleOp parent) {
  auto modules = parent.getOps<spirv::ModuleOp>();
  if (modules.empty())
    return createStringError("there is no spirv.module");
  spirv::ModuleOp module = *modules.begin();
  std::string error;
  ScopedDiagnosticHandler handler(
      parent.getContext(), [&](Diagnostic &diagnostic) {
        error = error.empty() ? diagnostic.str() : error;
      });
  auto passes = PassManager::on<spirv::ModuleOp>(parent.getContext());
  passes.addPass(spirv::createSPIRVLowerABIAttributesPass());
  if (!module.getVceTriple())
    passes.addPass(spirv::createSPIRVUpdateVCEPass());
  SmallVector<uint32_t, 0> code;
  if (failed(passes.run(module)) || failed(spirv::serialize(module, code)))
    return createStringError(Twine(error));
  if (Error fault = validate(code))
    return fault;
  relaxAtomics(module);
  code.clear();
  if (failed(spirv::serialize(module, code)))
    return createStringError(Twine(error));
  return code;
}

} // namespace lens::differential
