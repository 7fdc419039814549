#include <gmock/gmock.h>

#include <regex>

#include "report/recording.hpp"
#include "tests/report/check_results.hpp"

namespace clscope::test {
namespace {

/// GoogleTest's own expressions have no sets of characters on Windows.
bool matches(const std::string& text, const char* pattern) {
  return std::regex_match(text, std::regex(pattern));
}

class Reproducers : public testing::Test {
 protected:
  /// Records the failure of a check and of a scene, whose reproducers hold `text`.
  Report record(const std::string& text, bool commits = true) {
    RecordingFolder folder(path());
    Report report =
        validation({failing("integer/mad_sat/long"),
                    {.scene = "nlm", .variant = "cpu", .label = "search=9", .status = Status::kFail}});
    record_reproducer(path(), report.results[0], ".cl", text);
    record_reproducer(path(), report.results[1], {{"kernel.cl", text}, {"host.c", "host"}});
    if (commits) folder.commit(report);
    return report;
  }
  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const {
    return folder_.path() / "run" / name;
  }
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(path(name), 1 << 20); }
  [[nodiscard]] std::ptrdiff_t count() const {
    return std::distance(std::filesystem::directory_iterator(path("reproducers")), {});
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Reproducers, AreNamedAfterTheirCases) {
  record("one");
  const Recording recording(path());
  const std::vector<Result>& results = recording.report().results;
  EXPECT_PRED2(matches, results[0].reproducer, "reproducers/integer-mad_sat-long-[0-9a-f]{8}[.]cl");
  EXPECT_PRED2(matches, results[1].reproducer, "reproducers/nlm-cpu-search_9-[0-9a-f]{8}");
  EXPECT_EQ(read(results[0].reproducer), "one");
  EXPECT_EQ(read(results[1].reproducer + "/host.c"), "host");
  EXPECT_EQ(read("failures.csv"), "integer/mad_sat/long,Fail\nnlm/cpu/search=9,Fail\n");
}

TEST_F(Reproducers, StayInTheirFolderWhateverTheName) {
  const RecordingFolder folder(path());
  Result result = failing("../../$(x) *" + std::string(300, 'y'));
  record_reproducer(path(), result, ".c", "text");
  EXPECT_PRED2(matches, result.reproducer, "reproducers/[a-z0-9_][a-z0-9_-]*[.]c");
  EXPECT_EQ(read(result.reproducer), "text");
}

TEST_F(Reproducers, OfAnEarlierRecordingStayUntilTheNextIsCommitted) {
  const Report first = record("one");
  record("two", false);
  EXPECT_EQ(count(), 2);
  EXPECT_EQ(read(first.results[0].reproducer), "one");
  EXPECT_EQ(read(first.results[1].reproducer + "/kernel.cl"), "one");

  record("two");
  const Report last = record("two");
  EXPECT_EQ(count(), 2);
  EXPECT_EQ(read(last.results[1].reproducer + "/kernel.cl"), "two");

  RecordingFolder(path()).commit(validation({passing("a/b")}));
  EXPECT_FALSE(std::filesystem::exists(path("reproducers")));
  EXPECT_EQ(read("failures.csv"), "");
}

TEST_F(Reproducers, FilesThatSomeoneAddedOrEditedAreNeverLost) {
  const Report report = record("one");
  for (const std::string& file :
       std::initializer_list<std::string>{"reproducers/notes.txt", report.results[0].reproducer,
                                          report.results[1].reproducer + "/a.out", "failures.csv"}) {
    const bool existed = std::filesystem::exists(path(file));
    const std::string original = existed ? read(file) : "";
    write_file(path(file), "mine");
    EXPECT_THROW(record("two"), UsageError) << file;
    EXPECT_EQ(read(file), "mine");
    EXPECT_NO_THROW(Recording{path()});
    write_file(path(file), original);
    if (!existed) std::filesystem::remove(path(file));
  }
  {
    const RecordingFolder folder(path());
    write_file(path("reproducers/meanwhile.cl"), "mine");
  }
  EXPECT_EQ(read("reproducers/meanwhile.cl"), "mine");
}

}  // namespace
}  // namespace clscope::test
