#include "lib/Run/Restore.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace lens {

std::string writeCheckpoint(ModuleOp module,
                            FallbackAsmResourceMap &resources) {
  std::string bytecode;
  llvm::raw_string_ostream os(bytecode);
  if (failed(writeBytecodeToFile(module, os, BytecodeWriterConfig(resources))))
    return "";
  return bytecode;
}

static void moveLocations(ModuleOp module, StringRef file,
                          ArrayRef<Move> moves) {
  if (moves.empty())
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FileLineColLoc location) -> Attribute {
    if (location.getFilename() != file)
      return location;
    Place place = {location.getLine(), location.getColumn()};
    for (const Move &move : moves)
      place = move.apply(place);
    return FileLineColLoc::get(location.getFilename(), place.line,
                               place.column);
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/true);
}

static OwningOpRef<ModuleOp> read(const Assembly::Module &stored,
                                  StringRef file, const ParserConfig &config) {
  // The bytecode reader needs the data of resources aligned as in a mapped
  // file.
  auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      stored.bytecode.size(), "", llvm::Align(4096));
  llvm::copy(stored.bytecode, buffer->getBufferStart());
  Block block;
  if (failed(readBytecodeFile(*buffer, &block, config)))
    return nullptr;
  auto module = cast<ModuleOp>(block.front());
  module->remove();
  moveLocations(module, file, stored.moves);
  return module;
}

OwningOpRef<ModuleOp> assemble(const Assembly &assembly, StringRef file,
                               const ParserConfig &config) {
  std::vector<OwningOpRef<ModuleOp>> modules;
  std::vector<SmallVector<Operation *>> members;
  for (const Assembly::Module &stored : assembly.modules) {
    if (!modules.emplace_back(read(stored, file, config)))
      return nullptr;
    members.emplace_back(llvm::make_pointer_range(modules.back()->getOps()));
  }
  if (assembly.members.empty())
    return std::move(modules.front());

  OwningOpRef<ModuleOp> whole = modules.front()->cloneWithoutRegions();
  Block &body = whole->getBodyRegion().emplaceBlock();
  for (auto [module, position] : assembly.members)
    members[module][position]->moveBefore(&body, body.end());
  return whole;
}

void narrowTo(ModuleOp module, ArrayRef<std::string> symbols) {
  SymbolTable table(module);
  llvm::SetVector<Operation *> needed;
  for (const std::string &symbol : symbols)
    if (Operation *member = table.lookup(symbol))
      needed.insert(member);

  size_t wanted = needed.size();
  for (size_t next = 0; next < needed.size(); ++next) {
    if (auto function = dyn_cast<FunctionOpInterface>(needed[next]);
        function && next >= wanted) {
      function.eraseBody();
      function.setPrivate();
    }
    needed[next]->walk([&](Operation *op) {
      op->getAttrDictionary().walk([&](SymbolRefAttr reference) {
        if (Operation *member = table.lookup(reference.getRootReference()))
          needed.insert(member);
      });
    });
  }
  for (Operation &member : llvm::make_early_inc_range(module.getOps()))
    if (!needed.contains(&member))
      member.erase();
}

} // namespace lens
