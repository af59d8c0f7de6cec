# What needs no MLIR, and so may run in the front process.
add_library(LensSyntax STATIC
  Assist/Complete.cpp
  Assist/PipelineAssist.cpp
  Assist/RunLine.cpp
  Assist/Scope.cpp
  Assist/Site.cpp
  Assist/Structure.cpp
  Bounds/Facts.cpp
  Catalog/Documentation.cpp
  Diff/Align.cpp
  Diff/Diff.cpp
  Diff/Highlight.cpp
  Diff/Identity.cpp
  Diff/KeyedListing.cpp
  Edit/Aliases.cpp
  Edit/Correspondence.cpp
  Edit/ImplicitModule.cpp
  Edit/LikelyPasses.cpp
  Edit/Merge.cpp
  Edit/Naming.cpp
  Edit/Notes.cpp
  Edit/OpMatching.cpp
  Edit/OpTree.cpp
  Edit/PartialView.cpp
  Edit/SmallEdits.cpp
  Expectations/Expectations.cpp
  Graph/ControlFlow.cpp
  Graph/Dataflow.cpp
  Graph/Dot.cpp
  Graph/Graph.cpp
  Navigation/Brackets.cpp
  Navigation/Coloring.cpp
  Navigation/Folding.cpp
  Navigation/Origins.cpp
  Navigation/Outline.cpp
  Navigation/References.cpp
  Navigation/Rename.cpp
  Navigation/Selection.cpp
  Pipeline/FilePipeline.cpp
  Pipeline/OptCommand.cpp
  Pipeline/Pipeline.cpp
  Support/Markdown.cpp
  Support/Strings.cpp
  Syntax/Brackets.cpp
  Syntax/Identities.cpp
  Syntax/Indexer.cpp
  Syntax/Lexer.cpp
  Syntax/Listing.cpp
  Syntax/Resolver.cpp
  Syntax/Reuse.cpp
  Syntax/Text.cpp
  Syntax/TokenStream.cpp
  Syntax/Units.cpp
  Trace/Lineage.cpp
  Trace/ModuleLayout.cpp
  Trace/Patchwork.cpp
  Trace/Verdict.cpp)
target_link_libraries(LensSyntax PUBLIC LensCatalog LensOptions)
target_precompile_headers(LensSyntax PRIVATE Support/LLVM.h)

add_subdirectory(Catalog)
add_subdirectory(Passes)

# What runs dialect or pass code, and so only in a worker.
add_library(LensMLIR STATIC
  Bounds/Accesses.cpp
  Bounds/Analysis.cpp
  Bounds/Arithmetic.cpp
  Bounds/Blocks.cpp
  Bounds/Branches.cpp
  Bounds/Conditions.cpp
  Bounds/Describe.cpp
  Bounds/Domain.cpp
  Bounds/Evaluator.cpp
  Bounds/Kernels.cpp
  Bounds/Loops.cpp
  Bounds/MemRefModels.cpp
  Bounds/Sizes.cpp
  Bounds/Solver.cpp
  Bounds/Witness.cpp
  Document/Bytecode.cpp
  Document/Context.cpp
  Document/Expect.cpp
  Document/Inspect.cpp
  Document/ParsedSlice.cpp
  Document/Source.cpp
  Document/UnknownDialects.cpp
  Edit/CheckedMerge.cpp
  Edit/Printing.cpp
  Edit/Transformer.cpp
  Edit/Transplant.cpp
  Trace/Ancestry.cpp
  Trace/Confinement.cpp
  Trace/Hooks.cpp
  Trace/PassLookup.cpp
  Trace/PatternLog.cpp
  Trace/PrintedIR.cpp
  Trace/Restore.cpp
  Trace/Schedule.cpp
  Trace/Stepper.cpp
  Trace/Tracker.cpp)
target_link_libraries(LensMLIR PUBLIC LensSyntax LensPasses ${CMAKE_DL_LIBS})
target_precompile_headers(LensMLIR REUSE_FROM LensPasses)
