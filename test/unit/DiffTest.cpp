#include "lib/Diff/Highlight.h"
#include "test/unit/Testing.h"

using namespace lens;

/// The counts, and then the marked text of each changed row.
static std::string compare(const std::string &before,
                           const std::string &after) {
  KeyedListing old(before);
  KeyedListing current(after);
  Diff diff(old, current);
  std::string summary =
      formatv("+{0} -{1} ~{2} >{3}", diff.counts.added, diff.counts.removed,
              diff.counts.changed, diff.counts.moved);
  for (const Row &row : diff.rows) {
    HighlightedRow text = highlight(diff, row);
    for (const Span &span : llvm::concat<Span>(text.before, text.after))
      if (span.isMarked)
        summary += " " + span.text;
  }
  return summary;
}

/// A chain of `length` alike ops, and a dead one after the `dead`th.
static std::string chain(int length, int dead) {
  std::string text = "func.func @f(%0: i8) {\n";
  for (int link = 0, last = 0, next = 1; link < length; ++link) {
    if (link == dead)
      text += formatv("  %{0} = x.add %{1}, %0 : i8\n", next++, last);
    text += formatv("  %{0} = x.add %{1}, %{1} : i8\n", next, last);
    last = next++;
  }
  return text + "}\n";
}

TEST(Diff, RenumberingIsNoChange) {
  EXPECT_EQ(compare(chain(200, 7), chain(200, -1)), "+0 -1 ~0 >0");
  EXPECT_EQ(compare(chain(20'000, -1), chain(20'000, 9000)), "+1 -0 ~0 >0");
  EXPECT_EQ(
      compare("#map = 1\n#map1 = 2\nx.a #map\nx.b #map1", "#map = 2\nx.b #map"),
      "+0 -1 ~0 >0");
}

TEST(Diff, MarksWhatDiffersInAnOp) {
  EXPECT_EQ(compare("%0 = x.a\n%1 = x.b\nx.use %0 {k = 1} : i8",
                    "%5 = x.a\n%6 = x.b\nx.use %6 {k = 1} : i16"),
            "+0 -0 ~1 >0 %0 i8 %6 i16");
  EXPECT_EQ(compare("#map = 1\nx.a #map", "#map = 2\nx.a #map"),
            "+0 -0 ~1 >0 #map #map");
}

TEST(Diff, HoistedOpsMoveAndTheLoopStays) {
  EXPECT_EQ(compare("x.f {\n x.loop %i = 0 {\n  %0 = x.a\n  %1 = x.b %0\n  "
                    "x.use %1, %i\n }\n}",
                    "x.f {\n %0 = x.a\n %1 = x.b %0\n x.loop %i = 0 {\n  x.use "
                    "%1, %i\n }\n}"),
            "+0 -0 ~0 >2");
}

TEST(Diff, TellsAlikeFunctionsApart) {
  auto function = [](StringRef name, StringRef body) {
    return formatv("func.func @{0}() {{\n{1}  return\n}\n", name, body).str();
  };
  std::string body = "  x.a\n";
  EXPECT_EQ(
      compare(function("f", body) + function("g", body) + function("h", body),
              function("f", body) + function("h", body)),
      "+0 -3 ~0 >0");
}

TEST(Diff, ElidesHugeConstants) {
  KeyedListing listing("%0 = x.constant dense<\"" + std::string(100'000, 'A') +
                       "\"> : tensor<4xf32>");
  Diff diff(listing, listing);
  std::string shown;
  for (const Span &span : highlight(diff, diff.rows[0]).after)
    shown += span.text;
  EXPECT_LT(shown.size(), 400U);
  EXPECT_THAT(shown, testing::EndsWith("99,982 bytes … > : tensor<4xf32>"));
}

TEST(Diff, MarksAChangeInTheMiddleOfAHugeLine) {
  std::string half = llvm::join(std::vector<std::string>(1000, "1"), ", ");
  auto with = [&](StringRef middle) {
    return formatv("x.a [{0}, {1}, {0}]", half, middle).str();
  };
  EXPECT_THAT(compare(with("2"), with("3")), testing::HasSubstr("bytes …"));
}

TEST(ShownListing, TakesNoEscapeForACapital) {
  KeyedListing listing("x.a \"Hello \\C3\\A9\"\nx.b \"hello\"");
  ShownListing shown(listing);
  EXPECT_THAT(shown.linesWith("hello \\C3\\A9", {0, 2}), ElementsAre(0));
  EXPECT_THAT(shown.linesWith("Hello", {0, 2}), ElementsAre(0));
}

TEST(Diff, TakesOnlyShapesForTypes) {
  KeyedListing listing("%0 = vector.reduction <xor>, %v : vector<4xi8>");
  Diff diff(listing, listing);
  std::string types;
  for (const Span &span : highlight(diff, diff.rows[0]).after)
    if (span.style == Style::Type)
      types += span.text;
  EXPECT_EQ(types, "vector4xi8");
}

TEST(Align, MatchesEqualKeysInOrder) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random = seededRandom(seed);
    std::vector<Key> before(random() % 600);
    for (Key &key : before)
      key = random() % (seed + 1);
    std::vector<Key> after = before;
    for (size_t edits = random() % 20; edits > 0; --edits)
      after.insert(after.begin() + (random() % (after.size() + 1)), ~Key{0});

    // Keys were only inserted, so all of the old ones can be matched.
    std::vector<Match> matches = align(KeyPair{before, after});
    ASSERT_EQ(matches.size(), before.size());
    for (auto [index, match] : llvm::enumerate(matches)) {
      ASSERT_EQ(match.before, index);
      ASSERT_EQ(before[match.before], after[match.after]);
      ASSERT_TRUE(index == 0 || matches[index - 1].after < match.after);
    }
  }
}

/// The last row as a reader sees it on the later side, with its marks in `«»`.
static std::string lastRowShown(const std::string &before,
                                const std::string &after) {
  KeyedListing old(before);
  KeyedListing current(after);
  Diff diff(old, current);
  std::string line;
  for (const Span &span :
       highlight(diff, diff.rows.back(), ShownListing(old, ValueNames()),
                 ShownListing(current, ValueNames()))
           .after)
    line += span.isMarked ? "«" + span.text + "»" : span.text;
  return line;
}

TEST(Diff, ShowsTheValueOfAnAliasThatHasKeptItsName) {
  std::string rest = "\n#b = #x.b<#a>\nx.op {k = #b, l = #b}";
  EXPECT_EQ(lastRowShown("#a = #x.a<1>" + rest, "#a = #x.a<2>" + rest),
            "x.op {k = «#b» = #x.b<«#a» = #x.a<«2»>>, l = «#b»}");
}

TEST(Diff, HidesOnlyTrailingLocations) {
  EXPECT_EQ(lastRowShown(R"~(x.op {a = loc("f"), b = " loc(x)"} 1 loc("g"))~",
                         R"~(x.op {a = loc("f"), b = " loc(x)"} 2 loc("h)"))~"),
            R"~(x.op {a = loc("f"), b = " loc(x)"} «2»)~");
}
