# The front process. It does not link MLIR, so it cannot call into it.
add_library(LensFront STATIC
  Json.cpp
  cli/BoundsCommand.cpp
  cli/BoundsReport.cpp
  cli/Console.cpp
  cli/FailureReport.cpp
  cli/Flags.cpp
  cli/FollowReport.cpp
  cli/GraphCommand.cpp
  cli/PatternReport.cpp
  cli/ServeCommand.cpp
  cli/TraceCommand.cpp
  cli/TraceReport.cpp
  cli/ViewCommand.cpp
  http/HttpListener.cpp
  http/HttpServer.cpp
  http/OneTimeLinks.cpp
  lsp/Bytecode.cpp
  lsp/CodeActions.cpp
  lsp/Commands.cpp
  lsp/Completion.cpp
  lsp/Connection.cpp
  lsp/Convert.cpp
  lsp/Documents.cpp
  lsp/FactsMarkdown.cpp
  lsp/Hover.cpp
  lsp/Insight.cpp
  lsp/Methods.cpp
  lsp/Navigation.cpp
  lsp/Panel.cpp
  lsp/Progress.cpp
  lsp/Query.cpp
  lsp/Server.cpp
  lsp/Structure.cpp
  lsp/WhyNotRewritten.cpp
  viewer/Arrangement.cpp
  viewer/Assets.cpp
  viewer/DiffRequests.cpp
  viewer/GraphRequests.cpp
  viewer/OpRequests.cpp
  viewer/PageQuery.cpp
  viewer/PipelineRequests.cpp
  viewer/Render.cpp
  viewer/RenderOps.cpp
  viewer/Routing.cpp
  viewer/StepRequests.cpp
  viewer/ValueRequests.cpp
  viewer/Viewer.cpp
  worker/CapturedOutput.cpp
  worker/Channel.cpp
  worker/Codec.cpp
  worker/Descendants.cpp
  worker/Graphviz.cpp
  worker/ProgramRun.cpp
  worker/WorkerPool.cpp
  worker/WorkerProcess.cpp
  workspace/Biography.cpp
  workspace/Checker.cpp
  workspace/Describer.cpp
  workspace/Equipment.cpp
  workspace/Files.cpp
  workspace/InferredSteps.cpp
  workspace/Inquiry.cpp
  workspace/Inspector.cpp
  workspace/LatestTask.cpp
  workspace/LogFiles.cpp
  workspace/LogTracer.cpp
  workspace/Offers.cpp
  workspace/OpMark.cpp
  workspace/Retracer.cpp
  workspace/ShellCommands.cpp
  workspace/SourceMap.cpp
  workspace/StepMemo.cpp
  workspace/StepRunner.cpp
  workspace/TemporaryFile.cpp
  workspace/ToolChecker.cpp
  workspace/ToolSession.cpp
  workspace/ToolTracer.cpp
  workspace/ToolTransformer.cpp
  workspace/Trace.cpp
  workspace/TraceBuilder.cpp
  workspace/TraceCache.cpp
  workspace/Tracer.cpp
  workspace/Transforms.cpp
  workspace/ValueTypes.cpp)
target_link_libraries(LensFront
  PUBLIC LensSyntax nlohmann_json::nlohmann_json PRIVATE PkgConfig::microhttpd)
target_compile_definitions(LensFront PRIVATE LENS_VERSION="${PROJECT_VERSION}")
target_precompile_headers(LensFront PRIVATE Precompiled.h)

add_library(LensWorker STATIC
  OwnServer.cpp
  cli/Commands.cpp
  worker/Confinement.cpp
  worker/Plugins.cpp
  worker/RunProgram.cpp
  worker/Sandbox.cpp
  worker/ScratchFolder.cpp
  worker/ServeTrace.cpp
  worker/WorkerMain.cpp)
target_link_libraries(LensWorker PUBLIC LensFront LensMLIR PRIVATE PkgConfig::seccomp)

# The programs' entries. The tests link them again, with passes that misbehave.
add_library(LensMain OBJECT cli/Main.cpp)
target_link_libraries(LensMain PUBLIC LensWorker)
add_library(LensOptMain OBJECT cli/OptMain.cpp)
target_link_libraries(LensOptMain PUBLIC LensMLIR)

add_executable(mlir-lens)
target_link_libraries(mlir-lens PRIVATE LensMain)

add_executable(mlir-lens-opt)
target_link_libraries(mlir-lens-opt PRIVATE LensOptMain)
