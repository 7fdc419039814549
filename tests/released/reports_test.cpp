#include "report/formats.hpp"
#include "report/recording.hpp"
#include "tests/released/released.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

Json reopened(const std::filesystem::path& file) {
  return Json::parse(format_json(Recording(file).report()));
}

class ReleasedReports : public ForEachRelease<ProgramTest> {
 protected:
  /// Runs `clscope compare`, expects this exit status, and returns the cases.
  Json compared(const std::string& before, const std::string& after, int status) {
    EXPECT_THAT(run(fmt::format("clscope compare {} {} --json diff.json", before, after)), Ends(status));
    return json("diff.json").at("cases");
  }
};

TEST(KeepsAllOf, NoticesAValueThatIsLostOrChanged) {
  const Json stored{{"a", {1, 2}}, {"b", "text"}};
  EXPECT_TRUE(keeps_all_of(stored, {{"a", {1, 2}}, {"b", "text"}, {"c", 3}}));
  EXPECT_FALSE(keeps_all_of(stored, {{"a", {1, 2}}}));
  EXPECT_FALSE(keeps_all_of(stored, {{"a", {1, 3}}, {"b", "text"}}));
}

TEST(ReleasedFailure, KeepsItsMismatchAndItsNumbersThatAreNotFinite) {
  const std::filesystem::path file = format1_folder() / "failed.json";
  EXPECT_TRUE(keeps_all_of(Json::parse(read_file(file, 1 << 20)), reopened(file)));
}

TEST_P(ReleasedReports, LoseNoValueAndAreIdenticalToThemselves) {
  for (const char* name : {"bench.json", "stress.json", "recording/report.json"}) {
    SCOPED_TRACE(name);
    const Json stored = json(name);
    EXPECT_TRUE(keeps_all_of(stored, reopened(path(name))));

    const Json cases = compared(name, name, 0);
    ASSERT_EQ(cases.size(), stored.at("results").size());
    for (std::size_t place = 0; place < cases.size(); ++place) {
      const Json& result = stored.at("results").at(place);
      EXPECT_EQ(cases[place].at("outcome"), "identical");
      EXPECT_EQ(cases[place].at("stages").size(), result.at("stages").size());
      EXPECT_EQ(cases[place].at("timings").at(0).at("before").at("median"),
                result.at("kernel_ms").at("median"));
    }
  }
}

TEST_P(ReleasedReports, ReportShowsTheDeviceAndTheTimings) {
  const Json stored = json("bench.json");
  const Json& result = stored.at("results").at(0);
  const Ending ending = run("clscope report bench.json --html page.html");
  for (const std::string& text : std::initializer_list<std::string>{
           stored.at("system").at("cl_device"), result.at("variant"), result.at("label"),
           format_ms(result.at("kernel_ms").at("median")), format_ms(result.at("frame_ms").at("median"))}) {
    EXPECT_THAT(ending, Ends(0, text));
    EXPECT_THAT(read("page.html"), HasSubstr(text));
  }
}

TEST_P(ReleasedReports, ASlowerCaseIsARegressionOnlyIfItsParametersAreTheSame) {
  Json now = json("bench.json");
  Json& result = now.at("results").at(0);
  for (const char* time : {"median", "min", "p25", "p75"})
    result["kernel_ms"][time] = 100 * result["kernel_ms"][time].get<double>();
  write_file(path("now.json"), now.dump());
  EXPECT_EQ(compared("bench.json", "now.json", 1).at(0).at("regression"), true);

  result["params"]["added_since"] = 1;
  write_file(path("now.json"), now.dump());
  const Json changed = compared("bench.json", "now.json", 125).at(0);
  EXPECT_EQ(changed.at("outcome"), "not compared");
  EXPECT_EQ(changed.at("regression"), false);
}

TEST_P(ReleasedReports, EachRecordedCaseReplaysAndAgreesOrIsNotCompared) {
  const Json stored = json("recording/report.json");
  int agreed = 0;
  for (const Json& result : stored.at("results")) {
    const std::string replay = result.at("replay");
    SCOPED_TRACE(replay);
    ASSERT_THAT(run(replay + " --out now"), Ends(0));
    Json alone = stored;
    alone["results"] = Json::array({result});
    write_file(path("recording/alone.json"), alone.dump());
    const Ending ending = run("clscope compare recording/alone.json now --json diff.json");
    const Json one = json("diff.json").at("cases").at(0);
    EXPECT_EQ(one.at("regression"), false) << ending;
    EXPECT_THAT(one.at("outcome").get<std::string>(),
                testing::AnyOf("identical", "within tolerance", "not compared"));
    agreed += ending.status == 0 ? 1 : 0;
  }
  EXPECT_GT(agreed, 0);
}

TEST_P(ReleasedReports, ARecordedCaseThatHasChangedSinceIsNotCompared) {
  Json stored = json("recording/report.json");
  stored["results"] = Json::array({stored.at("results").at(0)});
  write_file(path("recording/report.json"), stored.dump());
  // Another workload gives other numbers, which would count as a regression if they were compared.
  ASSERT_THAT(run(stored["results"][0].at("replay").get<std::string>() + " --set workload=9 --out now"),
              Ends(0));
  const Json changed = compared("recording", "now", 125).at(0);
  EXPECT_EQ(changed.at("outcome"), "not compared");
  EXPECT_EQ(changed.at("regression"), false);
  EXPECT_THAT(changed.at("detail").get<std::string>(), HasSubstr("workload was 0 and is 9"));
}

TEST_P(ReleasedReports, TuningsAreShownAndSurviveARewriteOfTheirFile) {
  const std::string file = "state/clscope/tunings.json";
  const Json stored = json(file);
  const Json& tuning = stored.at("tunings").at(0);
  const Ending shown = run("XDG_STATE_HOME=$PWD/state clscope tune --show");
  for (const char* field : {"/task/device", "/task/driver", "/task/scene", "/best/variant", "/best/tuning"})
    EXPECT_THAT(shown, Ends(0, tuning.at(Json::json_pointer(field))));
  for (const auto& setting : tuning.at("task").at("settings").items())
    EXPECT_THAT(shown, Ends(0, setting.key() + '=' + setting.value().get<std::string>()));

  Json longer = stored;
  longer["tunings"].push_back(tuning);
  longer["tunings"].back()["task"]["scene"] = "nbody";
  write_file(path(file), longer.dump());
  EXPECT_THAT(run("XDG_STATE_HOME=$PWD/state clscope tune nbody --forget"), Ends(0, "Forgot 1"));
  EXPECT_TRUE(keeps_all_of(stored, json(file)));
}

INSTANTIATE_TEST_SUITE_P(Files, ReleasedReports, both_folders(), folder_name);

class ReleasedTuning : public ProgramTest {
 protected:
  /// The work-group size that `auto` takes for the task of the stored tuning, given these tunings.
  std::string group_with(const std::vector<Json>& tunings) {
    std::filesystem::create_directories(path("clscope"));
    write_file(path("clscope/tunings.json"), Json{{"format", 1}, {"tunings", tunings}}.dump());
    EXPECT_THAT(run("XDG_STATE_HOME=$PWD clscope bench deformer --set mesh=12 --size 32x32 --frames 1 "
                    "--interop copy --json r.json"),
                Ends(0));
    return to_string(report("r.json").results.at(0).params.at("group"));
  }

  /// The tuning that 0.1.0 stored, as if it had run on this device.
  Json stored_tuning() {
    EXPECT_NE(group_with({}), "8x8");
    const Report untuned = report("r.json");
    Json tuning =
        Json::parse(read_file(format1_folder() / "state/clscope/tunings.json", 1 << 20)).at("tunings").at(0);
    tuning["task"].update({{"device", untuned.fact("cl_device")}, {"driver", untuned.fact("cl_driver")}});
    return tuning;
  }

  Ending show() { return run("XDG_STATE_HOME=$PWD clscope tune --show"); }
};

TEST_F(ReleasedTuning, IsUsedOnTheDeviceThatItNames) {
  EXPECT_EQ(group_with({stored_tuning()}), "8x8");
  EXPECT_THAT(show(), Ends(0, "by clscope 0.1.0"));
}

TEST_F(ReleasedTuning, GivesWayToOneByThisVersion) {
  const Json earlier = stored_tuning();
  Json later = earlier;
  later["task"]["program"] = CLSCOPE_VERSION;
  later["best"]["tuning"] = "group=128x2";
  EXPECT_EQ(group_with({earlier, later}), "128x2");
}

TEST_F(ReleasedTuning, OneByAnUnknownVersionIsNotUsed) {
  Json tuning = stored_tuning();
  tuning["task"]["program"] = "99.0.0";
  EXPECT_NE(group_with({tuning}), "8x8");
  EXPECT_THAT(show(), Ends(0, "unused: by another version"));
}

}  // namespace
}  // namespace clscope::test
