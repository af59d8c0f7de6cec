#include "server/pool/WorkerPool.h"
#include "server/trace/LiveRun.h"
#include "server/trace/Sources.h"
#include "test/unit/Testing.h"

using namespace lens;

constexpr StringLiteral file = R"(#shift = affine_map<(d0) -> (d0 + 2)>
module {
  memref.global "private" constant @table : memref<4xi32> = dense<[1, 2, 3, 4]>
  func.func private @external(i32) -> i32
  func.func private @square(%x: i32) -> i32 {
    %one = arith.constant 1 : i32
    %y = arith.muli %x, %one : i32
    %z = arith.muli %y, %x : i32
    return %z : i32
  }
  // Sums a part of the table.
  func.func @sum(%n: index, %start: i32) -> i32 {
    %table = memref.get_global @table : memref<4xi32>
    %sum = affine.for %i = 0 to 2 iter_args(%s = %start) -> i32 {
      %j = affine.apply #shift(%i)
      %v = memref.load %table[%j] : memref<4xi32>
      %w = func.call @square(%v) : (i32) -> i32
      %t = arith.addi %s, %w : i32
      affine.yield %t : i32
    }
    return %sum : i32
  }
  func.func @fill(%m: memref<8x8xf32>, %v: f32) {
    %two = arith.constant 2.0 : f32
    affine.for %i = 0 to 8 {
      affine.for %j = 0 to affine_map<(d0) -> (d0 + 1)>(%i) {
        %a = arith.mulf %v, %two : f32
        %b = arith.mulf %v, %two : f32
        %c = arith.addf %a, %b : f32
        affine.if affine_set<(d0) : (d0 - 1 >= 0)>(%j) {
          affine.store %c, %m[%i, %j] : memref<8x8xf32>
        }
      }
    }
    return
  }
  func.func @double(%t: tensor<4xf32>) -> tensor<4xf32> {
    %r = arith.addf %t, %t : tensor<4xf32>
    return %r : tensor<4xf32>
  }
}
)";

/// All that a step says, apart from its time.
static std::string describe(const TracedStep &step) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os << formatv("{0} {1} {2} ops +{3} -{4} ~{5} >{6}\n{7}", step.name.pass,
                nameOf(step.outcome.status), step.counts.ops,
                step.counts.changes.added, step.counts.changes.removed,
                step.counts.changes.changed, step.counts.changes.moved,
                step.outcome.output);
  for (const Diagnostic &diagnostic : step.outcome.diagnostics)
    os << diagnostic.range.value_or(Range()).begin << diagnostic.message;
  if (!step.ir)
    return text;

  os << step.ir->text().str();
  const Provenance &provenance = *step.provenance;
  for (auto [index, op] : llvm::enumerate(step.ir->ops())) {
    OpLink link =
        provenance.ops.empty()
            ? OpLink{op.line, static_cast<Id>(index), noId, Origin::Kept}
            : provenance.ops[index];
    os << formatv("line {0} from {1} by {2} as {3}\n", link.line, link.source,
                  link.event, static_cast<int>(link.origin));
  }
  for (Merge merge : provenance.merges)
    os << formatv("{0} into {1}\n", merge.source, merge.op);
  for (const PatternEvent &event : provenance.events)
    os << formatv("{0} on {1} {2} after {3}\n", provenance.words[event.pattern],
                  provenance.words[event.opName], event.root, event.cause);
  return text;
}

namespace {

class RerunTest : public testing::Test {
protected:
  /// Checks the trace against a fresh one. Gives what each step has reused: `-`
  /// nothing, `f` some functions, or `=` all.
  std::string retrace(const std::string &pipelineText) {
    auto snapshot = std::make_shared<Snapshot>("/in/model.mlir",
                                               std::make_shared<Text>(text));
    PipelineChoice pipeline{pipelineText, PipelineSource::User};
    auto cached = makeLiveSource(workers, snapshot, pipeline, &cache);
    auto uncached = makeLiveSource(workers, snapshot, pipeline);
    EXPECT_EQ(toString(cached->read({}, [] {}, {})),
              toString(uncached->read({}, [] {}, {})));
    const Trace &trace = cached->trace();
    const Trace &fresh = uncached->trace();
    EXPECT_EQ(trace.ended, fresh.ended);
    std::string reuse;
    for (size_t number : llvm::seq(std::min(trace.ended, fresh.ended) + 1)) {
      EXPECT_EQ(describe(trace.steps[number]), describe(fresh.steps[number]));
      reuse += "-f="[llvm::to_underlying(trace.steps[number].reuse)];
    }
    // This shows the IR that is kept, with its locations.
    auto reproducerOf = [&](const TraceSource &of) {
      return llvm::cantFail(
          of.makeReproducer(of.trace(), of.trace().ended, {}));
    };
    if (trace.ended > 0 && fresh.ended > 0)
      EXPECT_EQ(reproducerOf(*cached), reproducerOf(*uncached));
    return reuse;
  }

  void replace(StringRef old, StringRef replacement) {
    size_t at = text.find(old);
    ASSERT_NE(at, std::string::npos);
    text.replace(at, old.size(), replacement);
  }

  std::string text = file.str();
  WorkerPool workers{Limits()};
  RerunCache cache;
};

} // namespace

TEST_F(RerunTest, RunsOnlyThePassesFromTheFirstChangedOne) {
  EXPECT_EQ(retrace("cse,lower-affine,canonicalize"), "----");
  EXPECT_EQ(retrace("cse,lower-affine,convert-scf-to-cf"), "===-");
  EXPECT_EQ(retrace("cse,lower-affine,no-such-pass"), "=");
  EXPECT_EQ(retrace("cse,lower-affine,convert-scf-to-cf,cse"), "====-");
  EXPECT_EQ(retrace("cse,canonicalize{top-down=false},lower-affine"), "==--");
  EXPECT_EQ(retrace("cse,canonicalize{top-down=true},lower-affine"), "==--");
  EXPECT_EQ(retrace("--cse --mlir-print-op-generic"), "--");
}

TEST_F(RerunTest, RunsNestedPassesOnTheEditedFunctionAlone) {
  std::string pipeline = "builtin.module(func.func(cse,canonicalize),"
                         "lower-affine,func.func(cse),symbol-dce)";
  EXPECT_EQ(retrace(pipeline), "------");
  replace("2.0", "3.0\n");
  EXPECT_EQ(retrace(pipeline), "fff-f-");
  // The aliases of the later functions are renumbered.
  replace("%y = ", "%i = arith.index_cast %x : i32 to index\n"
                   "%k = affine.apply affine_map<(d0) -> (d0 * 7)>(%i)\n%y = ");
  EXPECT_EQ(retrace(pipeline).substr(0, 3), "fff");
  replace("d0 + 2", "d0 + 1");
  EXPECT_EQ(retrace(pipeline), "-ff-f-");
}

TEST_F(RerunTest, TakesAModulePassWhoseInputIsUnchanged) {
  std::string pipeline =
      "builtin.module(func.func(cse),inline,canonicalize,lower-affine)";
  retrace(pipeline);
  replace("  // Sums", "\n\n  // Adds");
  EXPECT_EQ(retrace(pipeline), "-====");
  replace("%y = ", "%dead = arith.constant 5 : i8\n    %y = ");
  EXPECT_EQ(retrace(pipeline), "ff===");
}

TEST_F(RerunTest, KeepsTheLastGoodTraceWhileTheFileIsBroken) {
  retrace("func.func(cse)");
  replace("2.0", "2.0 +");
  EXPECT_EQ(retrace("func.func(cse)"), "-");
  replace("2.0 +", "4.0");
  EXPECT_EQ(retrace("func.func(cse)"), "ff");
}

TEST_F(RerunTest, ReusesNothingWhenALaterPassLoadsOtherDialects) {
  retrace("test-list-dialects,cse");
  EXPECT_EQ(retrace("test-list-dialects,convert-arith-to-llvm"), "=--");
  EXPECT_EQ(retrace("test-list-dialects,convert-index-to-llvm"), "==-");
  EXPECT_EQ(retrace("test-list-dialects"), "=-");
}

TEST_F(RerunTest, ReusesNothingWhenAnEditLoadsOtherDialects) {
  std::string pipeline = "func.func(test-list-dialects)";
  retrace(pipeline);
  replace("arith.addf %t, %t", "math.powf %t, %t");
  EXPECT_EQ(retrace(pipeline), "--");
  replace("math.powf", "math.atan2");
  EXPECT_EQ(retrace(pipeline), "ff");
  replace("math.atan2 %t, %t", "arith.addf %t, %t {\"math.note\"}");
  retrace(pipeline);
  replace("math.note", "note");
  EXPECT_EQ(retrace(pipeline), "--");
}

TEST_F(RerunTest, GivesEachChunkItsOwnDialects) {
  text += "// -----\nfunc.func private @alone()\n";
  retrace("cse,cse");
  EXPECT_EQ(retrace("cse,test-list-dialects"), "==-");
}

TEST_F(RerunTest, RunsAPassAgainThatLoadsADialectUnasked) {
  retrace("cse,test-load-dialect,cse");
  EXPECT_EQ(retrace("cse,test-load-dialect,test-list-dialects"), "==--");
}

TEST_F(RerunTest, ResumesEachChunk) {
  text += "// -----\n" + text;
  retrace("cse,canonicalize");
  EXPECT_EQ(retrace("cse,sccp"), "==-");
}

TEST_F(RerunTest, KeepsNoMoreCheckpointsThanFit) {
  std::string weights(12 << 20, 'A');
  replace("module {", "module attributes {x.w = dense<\"0x" + weights +
                          "0000\"> : tensor<6291458xi8>} {");
  WorkerPool small({.megabytes = 256});
  auto source = makeLiveSource(
      small, std::make_shared<Snapshot>("a", std::make_shared<Text>(text)),
      {"cse,lower-affine,canonicalize"}, &cache);
  ASSERT_EQ(toString(source->read({}, [] {}, {})), "");
  std::string kept;
  for (size_t step : llvm::seq(source->trace().ended + 1))
    kept += cache->checkpoints.find(step) ? 'y' : 'n';
  EXPECT_EQ(kept, "nnyy");
}

TEST_F(RerunTest, NeverChangesTheAnswer) {
  const std::vector<std::pair<std::string, std::string>> edits = {
      {"2.0", "1.0"},
      {"constant 1 : i32", "constant 0 : i32"},
      {"d0 + 2", "d0 + 1"},
      {"d0 - 1 >= 0", "d0 - 3 >= 0"},
      {"(d0 + 1)>(%i)", "(d0 * 2)>(%i)"},
      {"0 to 8", "0 to 1"},
      {"    %y =", "    // A remark.\n\n    %y ="},
      {"        %a =", "%early = arith.mulf %v, %two : f32\n%a ="},
      {"addf %a, %b", "addf   %b, %b"},
      {"%z = arith.muli %y, %x : i32",
       "%z = func.call @external(%y) : (i32) -> i32"},
      {"arith.addf %t", "math.powf %t"},
      {"[1, 2, 3, 4]", "[4, 3, 2, 1]"},
      {"private @square", "@square"},
      {"  // Sums", "  func.func @new() {\n    return\n  }\n  // Sums"},
      {"%t, %t :", "%t, %t loc(\"x.py\":1:2) :"},
      {"%t, %t : tensor<4xf32>", "%t, %t : tensor<4xf32> loc(unknown)"},
      {"module {", "// A heading.\nmodule attributes {x.y} {"}};
  const std::vector<std::string> passes = {
      "func.func(cse)",
      "func.func(canonicalize)",
      "func.func(lower-affine)",
      "func.func(affine-loop-unroll)",
      "func.func(affine-loop-tile{tile-size=2})",
      "func.func(loop-invariant-code-motion)",
      "func.func(convert-elementwise-to-linalg)",
      "func.func(convert-scf-to-cf)",
      "func.func(convert-arith-to-llvm)",
      "func.func(generate-runtime-verification)",
      "func.func(strip-debuginfo)",
      "func.func(test-list-dialects)",
      "test-load-dialect",
      "inline",
      "symbol-dce",
      "canonicalize",
      "print-op-stats",
      "one-shot-bufferize",
      "convert-func-to-llvm"};

  const char *wider = std::getenv("LENS_SEEDS");
  std::string reuse;
  for (unsigned seed = 0; seed < (wider ? std::stoul(wider) : 12); ++seed) {
    std::mt19937 random = seededRandom(seed);
    auto anyPass = [&] { return passes[random() % passes.size()]; };
    std::vector<std::string> steps = {anyPass(), anyPass(), anyPass(),
                                      anyPass()};
    text = file;
    cache.reset();
    for (int round = 0; round < 8 && !HasFailure(); ++round) {
      auto [old, replacement] = edits[random() % edits.size()];
      if (StringRef(text).contains(replacement))
        std::swap(old, replacement);
      if (random() % 4 == 0)
        steps[random() % steps.size()] = anyPass();
      else if (StringRef(text).contains(old))
        replace(old, replacement);
      std::string pipeline = "builtin.module(" + llvm::join(steps, ",") + ")";
      SCOPED_TRACE(
          formatv("seed {0}, round {1}: {2}", seed, round, pipeline).str());
      reuse += retrace(pipeline);
    }
  }
  EXPECT_GT(llvm::count(reuse, 'f'), 40);
  EXPECT_GT(llvm::count(reuse, '='), 20);
}
