#include "lib/Pipeline/OutsideEffects.h"

namespace lens {

constexpr std::array<std::pair<StringRef, StringRef>, 3> outsideEffects = {{
    {"snapshot-op-locations", "write a file"},
    {"gpu-module-to-binary", "run other programs"},
    {"transform-preload-library", "load a script"},
}};

StringRef outsideEffectOf(StringRef pass) {
  for (auto [name, effect] : outsideEffects)
    if (name == pass)
      return effect;
  return "";
}

bool mayActOutside(StringRef pipeline) {
  return llvm::any_of(llvm::make_first_range(outsideEffects),
                      [&](StringRef pass) { return pipeline.contains(pass); });
}

bool soundsLikeActingOutside(StringRef spelling) {
  constexpr auto telltales = std::to_array<StringRef>(
      {"dir", "directory", "dump", "export", "file", "filename", "files",
       "folder", "path", "serialize"});
  SmallVector<StringRef> words;
  llvm::SplitString(spelling, words, " -_={},");
  return mayActOutside(spelling) || spelling.contains('/') ||
         std::ranges::find_first_of(words, telltales) != words.end();
}

} // namespace lens
