#include "report/check_comparison.hpp"

#include <gmock/gmock.h>

#include <list>
#include <nlohmann/json.hpp>

#include "report/comparison.hpp"
#include "report/formats.hpp"
#include "tests/report/check_results.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ComparedChecks : public ProgramTest {
 protected:
  Comparison compared(const std::vector<Result>& before, const std::vector<Result>& after,
                      const char* known = "") {
    const auto stored = [&](const std::vector<Result>& results) -> const Recording& {
      write_file(path("report.json"), format_json(validation(results)));
      return recordings_.emplace_back(path("report.json"));
    };
    return compare(stored(before), stored(after), KnownFailures(known, ""));
  }

  /// What became of the one check, and the exit status: "fixed 0".
  std::string change(const std::vector<Result>& before, const std::vector<Result>& after,
                     const char* known = "") {
    const Comparison comparison = compared(before, after, known);
    return fmt::format("{} {}", change_name(comparison.cases.at(0)),
                       static_cast<int>(comparison.exit_status()));
  }

 private:
  std::list<Recording> recordings_;
};

TEST_F(ComparedChecks, EachChangeHasItsNameAndExitStatus) {
  Result other_digest = passing("a/b");
  other_digest.outcome->digest = "other";
  EXPECT_EQ(change({passing("a/b")}, {passing("a/b")}), "identical 0");
  EXPECT_EQ(change({passing("a/b", 1)}, {passing("a/b", 3)}), "moved 0");
  EXPECT_EQ(change({passing("a/b", 1)}, {passing("a/b", 1.000001)}), "identical 0");
  EXPECT_EQ(change({passing("a/b")}, {other_digest}), "moved 0");
  EXPECT_EQ(change({passing("a/b")}, {failing("a/b")}), "newly failing 1");
  EXPECT_EQ(change({passing("a/b")}, {crashing("a/b")}), "newly failing 1");
  EXPECT_EQ(change({unsupported("a/b")}, {failing("a/b")}), "newly failing 1");
  EXPECT_EQ(change({failing("a/b")}, {failing("a/b")}), "still failing 1");
  EXPECT_EQ(change({failing("a/b")}, {passing("a/b")}), "fixed 0");
  EXPECT_EQ(change({passing("a/b")}, {unsupported("a/b")}), "no longer supported 1");
  EXPECT_EQ(change({passing("a/b")}, {unreached("a/b")}), "not run 1");
  EXPECT_TRUE(compared({unsupported("a/b")}, {unsupported("a/b")}).cases.empty());
}

TEST_F(ComparedChecks, OtherWorkIsNotCompared) {
  Result reseeded = failing("a/b");
  reseeded.seed = 2;
  Result rewritten = passing("a/b", 3);
  rewritten.outcome->source = "other";
  EXPECT_EQ(change({passing("a/b")}, {reseeded}), "failing, not compared 125");
  EXPECT_EQ(change({passing("a/b")}, {rewritten}), "not compared 125");
  EXPECT_EQ(change({passing("a/b")}, {}), "not run 125");
  EXPECT_EQ(change({unreached("a/b")}, {passing("a/b")}), "new 125");

  std::array edited{passing("my.cl"), failing("my.cl")};
  for (Result& result : edited) result.scene = kTestsScene;
  EXPECT_EQ(change({edited[0]}, {edited[1]}), "failing, not compared 125");
}

TEST_F(ComparedChecks, AreNewBesideARecordingWithoutChecks) {
  const Result scene{.scene = "nlm", .status = Status::kPass};
  const Comparison comparison = compared({scene}, {scene, passing("a/b"), failing("a/c")});
  EXPECT_EQ(comparison.summary(),
            "No regressions. In all: 2 new, 1 identical; 1 failing with nothing to compare with");
  EXPECT_THAT(format_text(comparison), AllOf(HasSubstr("a/c\n"), Not(HasSubstr("a/b"))));
  EXPECT_THAT(format_junit(comparison), HasSubstr(R"(failures="0" errors="0" skipped="1")"));
}

TEST_F(ComparedChecks, AKnownFailureIsNoRegressionUnlessItHasGotWorse) {
  Result expected = failing("a/b");
  expected.is_expected_failure = true;
  EXPECT_EQ(change({failing("a/b")}, {failing("a/b")}, "a/b,Fail"), "known failure 0");
  EXPECT_EQ(change({passing("a/b")}, {expected}), "known failure 0");
  EXPECT_EQ(change({expected}, {failing("a/b")}), "known failure 0");
  EXPECT_EQ(change({expected}, {crashing("a/b")}, "a/b,Fail"), "still failing 1");

  const Result scene{.scene = "nlm", .variant = "cpu", .status = Status::kFail};
  EXPECT_EQ(change({scene}, {scene}), "still failing 1");
  EXPECT_EQ(change({scene}, {scene}, "nlm/cpu,Fail"), "known failure 0");
}

TEST_F(ComparedChecks, EveryFormatShowsTheTilesThatChanged) {
  const Comparison comparison =
      compared({passing("a/same"), passing("a/sin/float", 1), passing("a/abs/int"), passing("a/abs/long")},
               {failing("a/abs/int"), failing("a/abs/long"), passing("a/sin/float", 3), passing("a/same")});
  EXPECT_THAT(
      format_text(comparison),
      AllOf(
          HasSubstr("newly failing:\n  a/abs/int, long\n    it is wrong\n    replay: replay of a/abs/int\n"),
          HasSubstr(
              "moved:\n  a/sin/float\n    the worst error moved from 1 to 3 ULP, within its limit of 4"),
          Not(HasSubstr("a/same"))));
  EXPECT_EQ(nlohmann::json::parse(format_json(comparison)).at("changed_tiles"), nlohmann::json::parse(R"([
      {"name": "a/abs", "types": ["int", "long"], "change": "newly failing"},
      {"name": "a/sin", "types": ["float"], "change": "moved"}])"));

  write_file(path("diff.html"), format_html(comparison) + "<script>location.hash = 'a/sin/float'</script>");
  EXPECT_THAT(page_in_browser("diff.html"),
              AllOf(HasSubstr(R"(aria-label="abs: newly failing")"), HasSubstr(R"(aria-label="sin: moved")"),
                    HasSubstr(R"(aria-label="same: identical")"), HasSubstr(R"(class="ring")")));
}

}  // namespace
}  // namespace clscope::test
