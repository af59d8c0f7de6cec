#include "lib/Diff/InferredLinks.h"
#include "lib/Log/Compilations.h"
#include "lib/Log/ConsoleReproducer.h"
#include "lib/Log/DumpAliases.h"
#include "lib/Log/DumpLog.h"
#include "test/unit/Testing.h"

using namespace lens;

static std::string describe(StringRef line) {
  std::optional<Banner> banner = parseBanner(line);
  if (!banner)
    return "none";
  return (banner->isBefore ? "before " : "after ") + banner->pass +
         (banner->options.empty() ? "" : "{" + banner->options + "}") +
         (banner->hasFailed ? " failed" : "") +
         (banner->subject
              ? " on " + banner->subject->name + "@" + banner->subject->symbol
              : "");
}

TEST(Banner, IsReadInEveryForm) {
  for (
      auto [line, expected] : std::vector<std::pair<StringRef, StringRef>>{
          {"// -----// IR Dump After CSE (cse) //----- //", "after cse"},
          {"// -----// IR Dump Before CSE //----- //", "before CSE"},
          {"// -----// IR Dump After X Failed (x) //----- //",
           "after x failed"},
          {"// -----// IR Dump After X: x{a=1 b={2, 3}} //----- //",
           "after x{a=1 b={2, 3}}"},
          {"// -----// IR Dump After X Failed: x //----- //", "after x failed"},
          {"// -----// IR Dump After X (x) ('func.func' operation: @f) //----- "
           "//",
           "after x on func.func@f"},
          {"// -----// IR Dump After X (x) ('builtin.module' operation) "
           "//----- //",
           "after x on builtin.module@"},
          {"// -----// IR Dump After (anonymous namespace)::Tile () //----- //",
           "after Tile"},
          {"// *** IR Dump After CSE Failed ***", "after CSE failed"},
          {"*** IR Dump Before CSE *** ('func' operation: @f)",
           "before CSE on func@f"},
          {"50%// -----// IR Dump After X (x) //----- //", "after x"},
          {"// CHECK: // -----// IR Dump After X (x) //----- //", "none"},
          {"// -----// IR DUMP AFTER INLINER (INLINE) //----- //",
           "after inline"},
          {"// -----// IR DUMP after X (x) //----- //", "after x"},
          {"// -----// IR Dump After X (x) ('t.f' operation: @a ('c) //----- "
           "//",
           "after x on t.f@a ('c"},
          {"an IR Dump After lunch", "none"}})
    EXPECT_EQ(describe(line), expected) << line.str();
}

/// A function with one op of each name.
static std::string function(StringRef symbol, StringRef ops) {
  std::string text = "t.func @" + symbol.str() + "() {\n";
  for (StringRef op : llvm::split(ops, ' '))
    text += "  t." + op.str() + "\n";
  return text + "}\n";
}

static std::string module(const std::string &members,
                          StringRef head = "module") {
  std::string text = head.str() + " {\n";
  for (StringRef line : llvm::split(StringRef(members).rtrim(), '\n'))
    text += "  " + line.str() + "\n";
  return text + "}\n";
}

static std::string dump(StringRef title, const std::string &ir) {
  return "// -----// IR Dump " + title.str() + " //----- //\n" + ir + "\n";
}

static std::string whole(StringRef title, const std::string &members) {
  return dump(title, module(members)) + "\n";
}

namespace {

struct ReadLog {
  explicit ReadLog(std::string contents)
      : text(std::move(contents)),
        log(llvm::cantFail(DumpLog::read(bytesOf(text)))) {}

  std::vector<std::string> steps() const {
    std::vector<std::string> all;
    for (const LoggedStep &step : log->steps().drop_front())
      all.push_back(
          StringRef(formatv("{0} {1} {2}", step.name.anchor, step.name.pass,
                            nameOf(step.outcome.status))
                        .str())
              .ltrim()
              .str());
    return all;
  }

  std::string text;
  std::shared_ptr<const DumpLog> log;
};

} // namespace

static const std::string mixedLog =
    whole("After start", function("f", "a") + function("g", "a")) +
    dump("After one", function("f", "b")) +
    dump("After two", function("f", "b")) +
    dump("After one", function("g", "c")) +
    dump("After two", function("g", "c")) +
    whole("After end", function("f", "b") + function("g", "c"));

TEST(DumpLog, JoinsFunctionsIntoSteps) {
  ReadLog read(mixedLog);
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "t.func one changed",
                          "t.func two unchanged", "end unchanged"));
  EXPECT_EQ(read.log->textAt(2),
            module(function("f", "b") + function("g", "c")));
  EXPECT_THAT(read.log->steps()[1].outcome.diagnostics[0].message,
              HasSubstr("does not have all of the IR before it"));
}

TEST(DumpLog, IsTheSameWithColoursReturnsAndAMark) {
  std::string saved = "\xEF\xBB\xBF";
  for (StringRef line : llvm::split(StringRef(mixedLog).rtrim(), '\n'))
    saved += "\x1B[1;32m" + line.str() + "\x1B[0m\r\n";
  saved.resize(saved.size() - 2);
  ReadLog plain(mixedLog);
  ReadLog read(saved);
  EXPECT_EQ(read.steps(), plain.steps());
  for (size_t step : llvm::seq(5))
    EXPECT_EQ(read.log->textAt(step), plain.log->textAt(step));
}

TEST(DumpLog, OrdersRunsThatWereLeftOutOrInterleaved) {
  ReadLog read(whole("After start", function("f", "a") + function("g", "a")) +
               dump("After one", function("f", "b")) +
               dump("After one", function("g", "b")) +
               dump("After three", function("f", "d")) +
               dump("After two", function("g", "c")) +
               dump("After three", function("g", "d")));
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "t.func one changed",
                          "t.func two changed", "t.func three changed"));
  EXPECT_EQ(read.log->textAt(3),
            module(function("f", "b") + function("g", "c")));
}

TEST(DumpLog, MakesUpAModuleForFunctionsAlone) {
  ReadLog read(dump("Before one", function("f", "a")) +
               dump("After one", function("f", "b")) +
               dump("Before one", function("g", "a")) +
               dump("After one", function("g", "a")));
  EXPECT_THAT(read.steps(), ElementsAre("t.func one changed"));
  EXPECT_EQ(read.log->textAt(0),
            module(function("f", "a") + function("g", "a")));
  EXPECT_EQ(read.log->textAt(1),
            module(function("f", "b") + function("g", "a")));
}

TEST(DumpLog, PutsEarlyFunctionsIntoTheFirstModule) {
  auto members = [](StringRef ops) {
    return "t.global @g\n" + function("f", ops);
  };
  ReadLog read(dump("Before one", function("f", "a")) +
               dump("After one", function("f", "b")) +
               whole("Before two", members("b")) +
               whole("After two", members("b")));
  EXPECT_THAT(read.steps(), ElementsAre("t.func one changed", "two unchanged"));
  EXPECT_EQ(read.log->textAt(0), module(members("a")));
  EXPECT_EQ(read.log->textAt(1), module(members("b")));
}

TEST(DumpLog, GuessesAtNamesakesThatLookAlike) {
  auto both = [](StringRef first, StringRef second) {
    return module(function("f", first), "t.box @x") +
           module(function("f", second), "t.box @y");
  };
  ReadLog read(whole("After start", both("a", "b")) +
               dump("After one", function("f", "c")) +
               dump("After two", function("f", "d")) +
               dump("After one", function("f", "e")) +
               dump("After two", function("f", "f")));
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "t.box/t.func one unknown",
                          "t.box/t.func two unknown"));
  EXPECT_EQ(read.log->textAt(2), module(both("c", "e")));
}

TEST(DumpLog, PastesOpsInsidePastedOps) {
  auto box = [](StringRef ops) {
    return module(function("f", ops), "module @m");
  };
  ReadLog read(whole("After start", box("a")) + dump("After outer", box("b")) +
               dump("After inner", function("f", "c")) +
               dump("After outer", box("c")));
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "builtin.module outer changed",
                          "builtin.module/t.func inner changed",
                          "builtin.module outer unchanged"));
  EXPECT_EQ(read.log->textAt(3), module(box("c")));
}

TEST(DumpLog, WorksOutResultsFromInputsAlone) {
  ReadLog read(whole("Before start", function("f", "a")) +
               dump("Before one", function("f", "b")) + "a remark\n" +
               dump("Before two", function("f", "b")) +
               whole("Before end", function("f", "c")));
  EXPECT_THAT(read.steps(), ElementsAre("start changed", "t.func one unchanged",
                                        "t.func two changed", "end unknown"));
  EXPECT_EQ(read.log->textAt(0), module(function("f", "a")));
  EXPECT_EQ(read.log->textAt(1), module(function("f", "b")));
  EXPECT_EQ(read.log->textAt(3), module(function("f", "c")));
  EXPECT_EQ(read.log->steps()[2].outcome.output, "a remark\n");
}

TEST(DumpLog, HasAStepForWhatHappenedBetweenChosenPasses) {
  ReadLog read(whole("Before one", function("f", "a")) +
               whole("After one", function("f", "b")) +
               whole("Before two", function("f", "c")) +
               whole("After two", function("f", "c")));
  EXPECT_THAT(read.steps(),
              ElementsAre("one changed", "(passes not in the log) changed",
                          "two unchanged"));
}

TEST(DumpLog, EndsAtAFailureUnlessTheCompilerGoesOn) {
  std::string failing =
      whole("After start", function("f", "a") + function("g", "a")) +
      dump("After one", function("f", "b")) +
      dump("After two", function("f", "c")) +
      dump("After one Failed", function("g", "broken"));
  ReadLog read(failing);
  EXPECT_THAT(read.steps(), ElementsAre("start unknown", "t.func one failed",
                                        "t.func two pending"));
  EXPECT_THAT(read.log->textAt(2), HasSubstr("t.broken"));
  EXPECT_EQ(
      ReadLog(failing + whole("After retry", function("f", "z"))).log->ended(),
      4U);
}

TEST(DumpLog, ShowsThePassInWhichItEnds) {
  std::string text = whole("Before one", function("f", "a")) +
                     whole("After one", function("f", "b")) +
                     dump("Before two", function("f", "b"));
  EXPECT_THAT(
      ReadLog(text).log->steps().back().outcome.diagnostics.at(0).message,
      HasSubstr("without the result of 'two'"));
  ReadLog crashed(text + "Stack dump:\n");
  EXPECT_THAT(crashed.steps(),
              ElementsAre("one changed", "t.func two crashed"));
  EXPECT_EQ(crashed.log->steps().back().outcome.output, "Stack dump:\n");
}

TEST(DumpLog, GivesTheInlinerItsOwnRunsOfCanonicalize) {
  ReadLog results(whole("After start", function("f", "a")) +
                  dump("After canonicalize", function("f", "b")) +
                  whole("After inline", function("f", "b")));
  EXPECT_THAT(results.steps(), ElementsAre("start unknown", "inline changed"));
  ReadLog both(dump("Before canonicalize", function("f", "a")) +
               dump("After canonicalize", function("f", "b")) +
               whole("Before inline", function("f", "b")) +
               dump("Before canonicalize", function("f", "c")) +
               dump("After canonicalize", function("f", "d")) +
               whole("After inline", function("f", "d")));
  EXPECT_THAT(both.steps(),
              ElementsAre("t.func canonicalize changed", "inline changed"));
}

TEST(DumpLog, SeesNoChangeInTheNumbersOfTheGenericForm) {
  auto generic = [](StringRef symbol, int first, int used) {
    return formatv("\"t.func\"() <{{sym_name = \"{0}\"}> ({{\n  %{1} = "
                   "\"t.a\"()\n  %{2} = \"t.a\"()\n  \"t.b\"(%{3})\n})\n",
                   symbol, first, first + 1, used)
        .str();
  };
  ReadLog read(
      dump("After start", module(generic("f", 0, 0) + generic("g", 2, 2),
                                 "\"builtin.module\"() (")) +
      "\n" + dump("After one", generic("g", 0, 0)) +
      dump("After two", generic("g", 0, 1)));
  EXPECT_THAT(read.steps(), ElementsAre("start unknown", "t.func one unchanged",
                                        "t.func two changed"));
}

TEST(Banner, NamesASymbolThatTheIRQuotes) {
  EXPECT_EQ(keyOfLine(R"(t.func @"\C3\A9{x}"() {)").symbol, "é{x}");
  EXPECT_EQ(keyOfLine("module attributes {a = @b} {").symbol, "");
}

TEST(DumpLog, KeepsOtherOutputOutOfTheIR) {
  ReadLog read("compiling model.py\n" + whole("After one", function("f", "a")) +
               "*** IR Dump After InstCombinePass on f ***\n"
               "define void @f() {\n  ret void\n}\n" +
               dump("After two", "module {\nin between\n  t.op\n}\n\n") +
               module(function("result", "a")) + "done\n");
  EXPECT_THAT(read.steps(), ElementsAre("one unknown", "two changed"));
  EXPECT_EQ(read.log->steps()[1].outcome.output, "compiling model.py\n");
  EXPECT_EQ(read.log->textAt(2), "module {\n  t.op\n}\n");
  EXPECT_EQ(read.log->steps()[2].outcome.output, "in between\ndone\n");
}

TEST(DumpLog, LeavesOutADumpThatIsCutShortAnywhere) {
  size_t lastBanner = mixedLog.rfind("module {");
  for (size_t size : llvm::seq(lastBanner, mixedLog.rfind('}'))) {
    ReadLog read(mixedLog.substr(0, size));
    ASSERT_EQ(read.log->ended(), 3U) << size;
    EXPECT_THAT(read.log->steps().back().outcome.diagnostics.at(0).message,
                HasSubstr("after 'end' is cut short"));
  }
  EXPECT_THAT(
      toString(DumpLog::read(bytesOf(mixedLog.substr(0, 60))).takeError()),
      HasSubstr("no whole dump"));
}

/// The inner steps of a step, as `ReadLog::steps` has them.
static std::vector<std::string> innerSteps(const ReadLog &read, size_t step) {
  std::vector<std::string> all;
  std::vector<StepRecord> records = read.log->innerStepsOf(step, true);
  for (const StepRecord &record : llvm::drop_begin(records))
    all.push_back(record.name.pass + " " + nameOf(record.outcome.status).str());
  return all;
}

TEST(Nesting, IsShownByBannersOnBothSides) {
  ReadLog read(whole("Before outer", function("f", "a")) +
               dump("Before inner", function("f", "b")) +
               dump("After inner", function("f", "c")) +
               whole("After outer", function("f", "c")));
  EXPECT_THAT(read.steps(), ElementsAre("outer changed"));
  EXPECT_THAT(innerSteps(read, 1),
              ElementsAre("(outer itself) changed", "inner changed"));
}

TEST(Nesting, IsNotMadeByOtherThreads) {
  ReadLog read(whole("After start", function("f", "a") + function("g", "a")) +
               dump("Before one", function("f", "a")) +
               dump("Before one", function("g", "a")) +
               dump("After one", function("g", "b")) +
               dump("Before two", function("g", "b")) +
               dump("After two", function("g", "c")) +
               dump("After one", function("f", "a")));
  EXPECT_THAT(read.steps(), ElementsAre("start unknown", "t.func one changed",
                                        "t.func two changed"));
}

TEST(Nesting, CreditsFlangsLoweringAndNotThePassesInIt) {
  ReadLog read(whole("After start", function("f", "fir")) +
               whole("After convert-math-to-funcs", function("f", "fir")) +
               dump("After convert-math-to-llvm", function("f", "fir")) +
               whole("After llvm-add-comdats", function("f", "llvm")) +
               whole("After fir-to-llvm-ir", function("f", "llvm")));
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "fir-to-llvm-ir changed"));
  EXPECT_THAT(innerSteps(read, 2),
              ElementsAre("convert-math-to-funcs unchanged",
                          "convert-math-to-llvm unchanged",
                          "llvm-add-comdats unknown"));
}

TEST(Nesting, GivesTheInlinerTheInputsThatFollowIt) {
  ReadLog read(
      whole("Before inline", function("f", "call") + function("g", "a")) +
      dump("Before canonicalize", function("g", "a")) +
      dump("Before canonicalize", function("f", "call")) +
      whole("Before cse", function("f", "a")) +
      whole("Before end", function("f", "a")));
  EXPECT_THAT(read.steps(),
              ElementsAre("inline changed", "cse unchanged", "end unknown"));
  EXPECT_THAT(innerSteps(read, 1), testing::Contains("canonicalize unknown"));
  EXPECT_THAT(innerSteps(read, 1),
              testing::Each(testing::Not(HasSubstr(" changed"))));
}

TEST(Nesting, TellsTheInlinersCanonicalizeFromAnEarlierOne) {
  ReadLog read(whole("After start", function("f", "a")) +
               dump("After canonicalize", function("f", "b")) +
               dump("After canonicalize", function("f", "b")) +
               whole("After inline", function("f", "b")) +
               whole("After end", function("f", "b")));
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "t.func canonicalize changed",
                          "inline unchanged", "end unchanged"));
}

TEST(Nesting, PutsIREEsCodegenInsideItsTranslation) {
  auto executable = [](StringRef ops) {
    return module(function("f", ops), "hal.executable @e");
  };
  ReadLog read(
      whole("After start", executable("a")) +
      dump("After tile", function("f", "b")) +
      dump("After iree-hal-translate-all-executables", executable("b")));
  EXPECT_THAT(
      read.steps(),
      ElementsAre("start unknown",
                  "hal.executable iree-hal-translate-all-executables changed"));
  EXPECT_THAT(innerSteps(read, 2), ElementsAre("tile changed"));
}

TEST(Nesting, TellsIREEsExecutablesApartByTheirFunctions) {
  auto variant = [](StringRef name, StringRef ops) {
    return module(function(name, ops), "hal.executable.variant @x86");
  };
  auto executable = [&](StringRef name, StringRef ops) {
    return module(variant(name, ops), "hal.executable @e" + name.str());
  };
  auto compile = [&](StringRef name) {
    return std::array{
        dump("After tile", function(name, "b")),
        dump("After iree-hal-configure-target-executable-variants",
             variant(name, "b")),
        dump("After iree-hal-configure-executables", executable(name, "b")),
        dump("After lower", function(name, "c")),
        dump("After iree-hal-translate-target-executable-variants",
             variant(name, "c")),
        dump("After iree-hal-translate-all-executables",
             executable(name, "c"))};
  };
  // Each digit is the thread that prints next.
  for (StringRef turns : {"000000111111", "010101010101", "000101001111"}) {
    std::string text =
        whole("After start", executable("f", "a") + executable("g", "a"));
    std::array dumps = {compile("f"), compile("g")};
    std::array<size_t, 2> printed = {};
    for (char turn : turns)
      text += dumps[turn - '0'][printed[turn - '0']++];
    ReadLog read(
        text + whole("After end", executable("f", "c") + executable("g", "c")));
    EXPECT_THAT(
        read.steps(),
        ElementsAre("start unknown",
                    "hal.executable iree-hal-configure-executables changed",
                    "hal.executable iree-hal-translate-all-executables changed",
                    "end unchanged"))
        << turns.str();
    EXPECT_THAT(
        innerSteps(read, 2),
        ElementsAre("iree-hal-configure-target-executable-variants changed"))
        << turns.str();
  }
}

TEST(Nesting, FindsTheInlinersRunsInTheOrderOfAFolder) {
  ReadLog read(whole("After start", function("f", "a") + function("g", "a")) +
               dump("After cse", function("f", "a")) +
               dump("After canonicalize", function("f", "b")) +
               dump("After cse", function("g", "a")) +
               dump("After canonicalize", function("g", "b")) +
               whole("After inline", function("f", "b") + function("g", "b")));
  EXPECT_THAT(read.steps(), ElementsAre("start unknown", "t.func cse unchanged",
                                        "inline changed"));
}

TEST(Nesting, LeavesAnInlinerUnknownThatMayHaveRunOtherPasses) {
  ReadLog read(whole("After start", function("f", "a")) +
               dump("After cse", function("f", "b")) +
               whole("After inline", function("f", "b")));
  EXPECT_EQ(read.steps().back(), "inline unknown");
}

TEST(Nesting, LeavesAPassUnknownWhoseInnerPassesCouldBeAny) {
  ReadLog read(whole("After start", function("f", "a")) +
               whole("After cse", function("f", "b")) +
               whole("After composite-fixed-point-pass", function("f", "b")));
  EXPECT_THAT(read.steps(), ElementsAre("start unknown", "cse changed",
                                        "composite-fixed-point-pass unknown"));
}

static std::vector<std::string> compilationsOf(const std::string &text) {
  std::vector<std::string> all;
  for (const DumpLog::Ptr &log :
       llvm::cantFail(DumpLog::readAll(bytesOf(text))))
    all.push_back(nameOfCompilation(log->textAt(0)) + " " +
                  std::to_string(log->ended()));
  return all;
}

TEST(Compilations, StartWhereThePipelineAndTheProgramDo) {
  auto compile = [](StringRef name, StringRef side) {
    return whole((side + " one").str(), function(name, "a a a")) +
           whole((side + " two").str(), function(name, "b b b"));
  };
  for (StringRef side : {"After", "Before"})
    EXPECT_THAT(compilationsOf(compile("f", side) + compile("f", side) +
                               compile("g", side)),
                ElementsAre("f 2", "f 2", "g 2"));
}

TEST(Compilations, TakeTheNestedPassesBeforeTheirFirstModule) {
  auto compile = [](StringRef name) {
    return whole("After one", function(name, "a a a")) +
           whole("After two", function(name, "b b b"));
  };
  EXPECT_THAT(compilationsOf(compile("f") +
                             dump("After nested", function("g", "a a a")) +
                             compile("g")),
              ElementsAre("f 2", "g 3"));
}

TEST(Compilations, GoOnThroughRepeatedPassesAndNewNames) {
  std::string round = whole("After one", function("f", "a b c")) +
                      whole("After two", function("f", "a b c"));
  EXPECT_THAT(compilationsOf(round + round +
                             whole("After rename", function("g", "a b c"))),
              ElementsAre("f 5"));
}

static std::string bothSides(StringRef pass, StringRef symbol, StringRef before,
                             StringRef after) {
  return whole("Before " + pass.str(), function(symbol, before)) +
         whole("After " + pass.str(), function(symbol, after));
}

TEST(Compilations, GoOnAcrossPassesThatWereNotDumped) {
  EXPECT_THAT(compilationsOf(bothSides("one", "f", "a b c d e", "a b c d") +
                             bothSides("one", "f", "v w x y z", "v w x y")),
              ElementsAre("f 3"));
}

TEST(Compilations, StartWhereAnInputIsNotTheLastResult) {
  auto compile = [](StringRef first, StringRef symbol, StringRef ops) {
    return bothSides(first, symbol, ops, ops) +
           bothSides("two", symbol, ops, ops);
  };
  std::string first = compile("one", "f", "a b c d e f g");
  EXPECT_THAT(compilationsOf(first + compile("one", "f", "a b c d e f z")),
              ElementsAre("f 2", "f 2"));
  EXPECT_THAT(compilationsOf(first + compile("other", "g", "a b c d e f g")),
              ElementsAre("f 2", "g 2"));
}

TEST(Compilations, EndAtAFailureOrACrash) {
  std::string next = whole("After other", function("g", "a"));
  EXPECT_THAT(
      compilationsOf(whole("After one Failed", function("f", "a")) + next),
      ElementsAre("f 1", "g 1"));
  std::string text = bothSides("one", "f", "a", "b") +
                     whole("Before two", function("f", "b")) + "Stack dump:\n" +
                     bothSides("one", "f", "a", "b");
  std::vector<DumpLog::Ptr> logs =
      llvm::cantFail(DumpLog::readAll(bytesOf(text)));
  ASSERT_EQ(logs.size(), 2U);
  EXPECT_EQ(logs[0]->steps().back().outcome.status, StepStatus::Crashed);
  EXPECT_EQ(logs[1]->steps().back().outcome.status, StepStatus::Changed);
}

TEST(DumpLog, TellsOfACrashWhosePassItDoesNotKnow) {
  std::string text = whole("Before one", function("f", "a")) + "Stack dump:\n";
  DumpLog::Ptr log = llvm::cantFail(DumpLog::readAll(bytesOf(text))).front();
  EXPECT_EQ(log->steps().back().outcome.diagnostics.back().message,
            "the compiler crashed in or after 'one'");
}

TEST(DumpLog, KeepsWhatALaterPassMakesOutOfTheInput) {
  std::string kernel = module(function("k", "a"), "t.box @kernel");
  ReadLog read(dump("After one", function("f", "launch")) +
               whole("After outline", function("f", "call(@kernel)") + kernel));
  EXPECT_THAT(read.steps(),
              ElementsAre("t.func one unknown", "outline changed"));
  EXPECT_EQ(read.log->textAt(0), module(function("f", "launch")));
  EXPECT_FALSE(read.log->steps()[2].outcome.isPartlyKnown);
}

TEST(DumpLog, DoesNotCreditAPassWithOpsThatMayHaveBeenThere) {
  ReadLog read(dump("After one", function("f", "a")) +
               whole("After two", "t.global @g\n" + function("f", "a")));
  EXPECT_THAT(read.steps(), ElementsAre("t.func one unknown", "two unknown"));
  EXPECT_TRUE(read.log->steps()[1].outcome.lacksOps);
  EXPECT_FALSE(read.log->steps()[2].outcome.lacksOps);
}

TEST(DumpLog, ShowsAnotherTopOpUntilAPassReplacesIt) {
  std::string circuit = module(function("f", "a"), "t.circuit \"Top\"");
  ReadLog read(dump("After one", circuit) + dump("After two", circuit) +
               dump("After lower", module("hw.module @f() {\n}\n")));
  EXPECT_THAT(read.steps(),
              ElementsAre("t.circuit one unknown", "t.circuit two unchanged",
                          "lower changed"));
  EXPECT_THAT(read.log->textAt(2), testing::Not(HasSubstr("hw.module")));
}

TEST(DumpLog, TellsUnnamedOpsApartOnAnyThread) {
  auto init = [](StringRef ops) {
    return "t.init" + function("", ops).substr(StringRef("t.func @()").size());
  };
  ReadLog read(
      whole("After start", init("a b c") + init("x y z dead")) +
      dump("After one", init("x y z")) + dump("After two", init("x y z")) +
      dump("After one", init("a b c")) + dump("After two", init("a b c")) +
      whole("After end", init("a b c") + init("x y z")));
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "t.init one changed",
                          "t.init two unchanged", "end unchanged"));
}

TEST(DumpLog, IsTheSameWithAPrefixOnEachLine) {
  ReadLog plain(mixedLog);
  for (StringRef prefix : {"2026-01-02T03:04:{0}.5Z ", "E       ", "    ",
                           "[{0,4}.1s] ", "#12 {0} | "}) {
    std::string text;
    size_t index = 0;
    for (StringRef line : llvm::split(mixedLog, '\n')) {
      std::string start = prefix.contains('{')
                              ? formatv(prefix.str().c_str(), index += 7).str()
                              : prefix.str();
      text += StringRef(start + line.str()).rtrim().str() + "\n";
    }
    ReadLog read(text);
    EXPECT_EQ(read.steps(), plain.steps()) << prefix.str();
    EXPECT_EQ(read.log->textAt(2), plain.log->textAt(2)) << prefix.str();
  }
}

TEST(DumpLog, IsTheSameWithTimesThatChangeTheirForm) {
  constexpr std::array times = {"Dec 31 11:59:59.95 PM ", "Jan  1 12:00:00 AM ",
                                "Jan  1 12:00:00,5 AM "};
  std::string text;
  size_t index = 0;
  for (StringRef line : llvm::split(mixedLog, '\n'))
    text += times[index++ % times.size()] + line.str() + "\n";
  EXPECT_EQ(ReadLog(text).log->textAt(2), ReadLog(mixedLog).log->textAt(2));
}

TEST(DumpAliases, KeepALocationThatIsCutShort) {
  DumpAliases aliases(/*hasLocalScope=*/true);
  aliases.learn("#l = loc(\nt.a loc(#l)\n");
  EXPECT_EQ(aliases.normalize("#l = loc(\nt.a loc(#l)\n"), "t.a loc(#l)\n");
}

TEST(DumpAliases, KeepTheirNamesWhenThePrinterRenumbersThem) {
  ReadLog read(dump("After one", "#l = #t.l<1>\n#l1 = #t.l<2>\n" +
                                     module("t.a #l\nt.b #l1\n")) +
               "\n" +
               dump("After two", "#l = #t.l<2>\n#l1 = #t.l<3>\n" +
                                     module("t.b #l\nt.c #l1\n")) +
               "\n");
  EXPECT_EQ(read.log->textAt(2),
            "#l1 = #t.l<2>\n#l2 = #t.l<3>\n" + module("t.b #l1\nt.c #l2\n"));
}

TEST(DumpAliases, StandForWhatAFunctionsDumpSpellsOut) {
  std::string start = "#root = #t.root<\"a > b\">\n#tag = #t.tag<base = "
                      "#root>\n#set = affine_set<(d0) : (d0 >= 0)>\n" +
                      module(function("f", "load[#tag,#set]"));
  ReadLog read(dump("After start", start) + "\n" +
               dump("After one", "t.func @f() {\n  t.load[#t.tag<base = <\"a > "
                                 "b\">>,affine_set<(d0) : (d0 >= 0)>]\n}\n"));
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "t.func one unchanged"));
  EXPECT_EQ(read.log->textAt(2), start);
}

TEST(DumpAliases, IgnoreHowDistinctAttributesAreNumbered) {
  std::string start =
      "#f = #t.sub<distinct[0]<>, f>\n"
      "#g = #t.sub<distinct[1]<>, g>\n" +
      module(function("f", "use[#f]") + function("g", "use[#g]"));
  ReadLog read(dump("After start", start) + "\n" +
               dump("After one",
                    "t.func @g() {\n  t.use[#t.sub<distinct[0]<>, g>]\n}\n"));
  EXPECT_THAT(read.steps(),
              ElementsAre("start unknown", "t.func one unchanged"));
}

TEST(DumpAliases, KeepDistinctAttributesApart) {
  std::string scopes =
      "#s = #t.s<distinct[{0}]<>>\n#s1 = #t.s<distinct[{1}]<>>\n";
  auto with = [&](int first, int second) {
    return formatv(scopes.c_str(), first, second).str();
  };
  ReadLog read(dump("After one", with(0, 1) + module("t.a #s, #s1\n")) + "\n" +
               dump("After two", "#n = #t.n<distinct[0]<>>\n" + with(1, 2) +
                                     module("t.b #n, distinct[3]<>\n"
                                            "t.a #s, #s1, distinct[1]<>\n")) +
               "\n");
  EXPECT_EQ(read.log->textAt(2),
            with(0, 1) + "#n = #t.n<distinct[2]<>>\n" +
                module("t.b #n, distinct[3]<>\nt.a #s, #s1, distinct[0]<>\n"));
}

TEST(DumpAliases, SpellOutLocationsOnlyWhileTheyAreShort) {
  std::string text = "#l0 = loc(\"f\":1:2)\n";
  for (int level : llvm::seq(1, 60))
    text += formatv("#l{0} = loc(fused[#l{1}, #l{1}])\n", level, level - 1);
  text += "t.a loc(#l0)\nt.b loc(#l59)\n";
  DumpAliases aliases(/*hasLocalScope=*/true);
  aliases.learn(text);
  std::string ir = aliases.define(aliases.normalize(text));
  EXPECT_THAT(ir, HasSubstr("t.a loc(\"f\":1:2)"));
  EXPECT_LT(ir.size(), 100'000U);
}

TEST(DumpLog, CountsNoPrettyLocationAsAnOp) {
  ReadLog read(dump("After one",
                    "module {\n  t.a : i32 a.mlir:3:8\n  t.b "
                    "my.dir/a.mlir:4:8\n} a.mlir:0:0\n#loc = a.mlir:0:0\n"));
  EXPECT_EQ(Listing(read.log->textAt(1)).opCount(), 3U);
}

TEST(ConsoleReproducer, KeepsItsLinesAndDropsTheRest) {
  std::string ir = "#a = [1]\nmodule {\n}\n\n{-#\n  mlir_reproducer: {}\n#-}\n";
  EXPECT_EQ(isolateReproducer("Assertion failed.\n" + ir + "k.py:4:0: error\n"),
            "\n" + ir + "\n");
  EXPECT_EQ(isolateReproducer("// A comment.\n" + ir), std::nullopt);
  EXPECT_EQ(isolateReproducer("t.op {\n}\n" + ir), std::nullopt);
  EXPECT_EQ(isolateReproducer("t.op {\n# x = 3\n" + ir + "Again:\n" + ir),
            "\n\n" + ir + std::string(8, '\n'));
  std::string prefixed;
  for (StringRef line : llvm::split(StringRef(ir).rtrim(), '\n'))
    prefixed += "E   " + line.str() + "\n";
  EXPECT_EQ(isolateReproducer(prefixed), ir);
}

/// For each op on the right, the number of its source.
static std::vector<int> inferSources(std::string before, std::string after) {
  KeyedListing left(std::move(before));
  KeyedListing right(std::move(after));
  std::vector<int> sources;
  for (const OpLink &link : inferLinks(Diff(left, right)))
    sources.push_back(static_cast<int>(link.source));
  return sources;
}

TEST(InferredLinks, FollowUsersAndThenOperands) {
  EXPECT_THAT(
      inferSources("%0 = a.one\n%1 = a.two\nk.use %0, %1\n",
                   "%0 = b.part\n%1 = b.y %0\n%2 = b.x\nk.use %2, %1\n"),
      ElementsAre(1, 1, 0, 2));
}

TEST(InferredLinks, FollowLocationsFirst) {
  EXPECT_THAT(inferSources("a.x loc(\"f\":1:1)\na.y loc(\"f\":2:1)\n",
                           "b.x loc(\"f\":2:1)\nb.y loc(\"f\":1:1)\n"),
              ElementsAre(1, 0));
}

TEST(InferredLinks, FollowNamesAcrossDialects) {
  EXPECT_THAT(inferSources("arith.mulf\narith.addf\nmemref.store\n",
                           "llvm.fmul\nllvm.fadd\nllvm.gep\nllvm.store\n"),
              ElementsAre(0, 1, 2, 2));
}
