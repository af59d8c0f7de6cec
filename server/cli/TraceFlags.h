#ifndef LENS_SERVER_CLI_TRACEFLAGS_H
#define LENS_SERVER_CLI_TRACEFLAGS_H

#include "server/cli/Flags.h"

namespace lens {

struct TraceFlags : PipelineFlags {
  cl::opt<bool> withDiffs{"diff", cl::desc("Show what each step changed"),
                          cl::cat(category)};
  cl::opt<bool> withPatterns{
      "patterns",
      cl::desc("Show the patterns that were tried, and why they declined"),
      cl::cat(category)};
  cl::opt<std::string> follow{
      "follow",
      cl::desc("Show where an op came from and what it became.\nThe line is "
               "in the file, or in the result of a step: 7, 7.3 or 'last'"),
      cl::value_desc("[step:]line"), cl::cat(category)};
  cl::opt<std::string> find{
      "find",
      cl::desc("Show where the number of ops with this text changes,\nand "
               "which pass made those that are left"),
      cl::value_desc("text"), cl::cat(category)};
  cl::opt<std::string> print{
      "print", cl::desc("Print only the IR after this step: 7, 7.3 or 'last'"),
      cl::value_desc("step"), cl::cat(category)};
  cl::opt<std::string> expand{
      "expand",
      cl::desc("List the transform ops, rewrites and folds of this step:\n7, "
               "7.3 or 'last'"),
      cl::value_desc("step"), cl::cat(category)};
  cl::opt<std::string> reproducer{
      "reproducer",
      cl::desc("If a pass fails, write a file with which\n'mlir-opt "
               "--run-reproducer' runs it alone"),
      cl::value_desc("file"), cl::cat(category)};
  cl::opt<bool> finishes{
      "finish",
      cl::desc("Search for the rest of the pipeline to the LLVM dialect,\nand "
               "trace that. There need be no pipeline to start from"),
      cl::cat(category)};
  cl::opt<bool> asJson{"json", cl::desc("Print JSON"), cl::cat(category)};
  cl::opt<std::string> output{
      "o", cl::desc("Write the final IR to this file, or to -"),
      cl::value_desc("file"), cl::cat(category)};
};

} // namespace lens

#endif
