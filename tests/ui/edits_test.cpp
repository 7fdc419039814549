#include "ui/editor/edits.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "core/text.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "scenes/catalogue.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/program.hpp"
#include "ui/files/recent_files.hpp"

namespace clscope::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const std::string kEditedFile = "cl/deformer/waves.cl";
const std::string kFlat = "float3 vertex(float2 uv, Frame frame) {\n  return (float3)(uv, 0);\n}\n";

class EditsTest : public ProgramTest {
 protected:
  /// The scene that `edits` next asks to have built.
  static const Scene* next_build(Edits& edits, const Scene& selected) {
    const Scene* scene = nullptr;
    eventually([&] { return (scene = edits.update(selected)) != nullptr; });
    return scene;
  }

  const Scene& deformer = find_scene("deformer");
  const Scene& nlm = find_scene("nlm");
};

TEST_F(EditsTest, ADraftSurvivesARefusalAndAChangeOnDiskAndSoDoesThatChange) {
  plant_fault(path("k"), kEditedFile, "0.075f", "0.1f");
  write_file(path("k/cl/deformer/.waves.cl.swp"), "litter");
  const Sources sources(path("k"));
  const std::string good = sources.digest();
  Edits edits(sources, path("k"));
  edits.follow(deformer);
  edits.type(kEditedFile, "broken");
  ASSERT_EQ(next_build(edits, deformer), &deformer);
  EXPECT_THAT(sources.load(kEditedFile), HasSubstr("broken"));
  EXPECT_EQ(Sources(edits.drafts.kernel_dir()).digest(), sources.digest());
  EXPECT_TRUE(edits.refuse("no", deformer));
  EXPECT_EQ(sources.digest(), good);

  write_file(path("k/" + kEditedFile), "theirs");
  ASSERT_TRUE(eventually([&] { return edits.update(deformer), !edits.drafts.warning().empty(); }));
  EXPECT_EQ(edits.drafts.text_of(kEditedFile), "broken");
  EXPECT_EQ(edits.drafts.saved_text_of(kEditedFile), "theirs");
  EXPECT_THAT(edits.drafts.save_kernels(path("k")), HasSubstr("What it held is in waves.cl-"));
  EXPECT_EQ(read("k/" + kEditedFile), "broken");
  EXPECT_EQ(run("cat k/cl/deformer/waves.cl-*~").out, "theirs");
  EXPECT_EQ(edits.drafts.kernel_dir(), path("k"));
  EXPECT_NO_THROW(Sources(path("k")));
}

TEST_F(EditsTest, AnErrorAndItsTextStayWithTheirScene) {
  const Sources sources;
  Edits edits(sources, "");
  edits.follow(deformer);
  edits.type(kEditedFile, "broken");
  edits.run();
  ASSERT_EQ(edits.update(deformer), &deformer);
  edits.refuse("cl/deformer/waves.cl:1:1: error: no", deformer);

  edits.follow(nlm);
  EXPECT_FALSE(edits.build_error());
  edits.type("cl/nlm/brute.cl", "fine");
  edits.run();
  ASSERT_EQ(edits.update(nlm), &nlm);
  edits.confirm();
  EXPECT_EQ(sources.replacements(), (SourceFiles{{"cl/nlm/brute.cl", "fine"}}));

  EXPECT_EQ(edits.update(deformer), nullptr);
  ASSERT_TRUE(edits.build_error());
  EXPECT_EQ(edits.build_error()->line, 1);
}

TEST_F(EditsTest, AnEditThatIsLeftBeforeItHasRunWaitsForItsScene) {
  const Sources sources;
  Edits edits(sources, "");
  edits.follow(deformer);
  edits.type(kEditedFile, "unproven");
  edits.run();
  ASSERT_EQ(edits.update(deformer), &deformer);
  EXPECT_EQ(edits.update(nlm), nullptr);
  EXPECT_THAT(sources.replacements(), IsEmpty());
  EXPECT_EQ(next_build(edits, deformer), &deformer);
  EXPECT_EQ(sources.replacements().at(kEditedFile), "unproven");
}

TEST_F(EditsTest, RestoringBringsBackOnlyDraftsRunsNoneAndSaysWhatTheyWouldOverwrite) {
  const std::string other = "cl/deformer/workload.cl";
  plant_fault(path("k"), kEditedFile, "0.075f", "0.1f");
  plant_fault(path("k"), other, "trip = 0", "trip = 1");
  Edits first(Sources(path("k")), path("k"));
  first.type(kEditedFile, "one\ntwo\n");
  first.drafts.back_up(false);
  EXPECT_THAT(Drafts({}, "").restorable(), IsEmpty()) << "its window is still open";
  first.drafts.close();
  EXPECT_THAT(Drafts({}, first.drafts.kernel_dir()).restorable(), IsEmpty())
      << "it is in use as --kernel-dir";
  write_file(path("k/" + other), "newer");
  write_file(path("k/" + kEditedFile), "\xEF\xBB\xBFnewer\r\n");

  const Sources sources(path("k"));
  Edits second(sources, path("k"));
  second.follow(deformer);
  ASSERT_THAT(second.drafts.restorable(), testing::ElementsAre(kEditedFile));
  second.restore();
  EXPECT_THAT(second.drafts.warning(), testing::StartsWith(kEditedFile + " has changed on disk"));
  second.type(other, "typed");
  ASSERT_EQ(next_build(second, deformer), &deformer);
  EXPECT_EQ(sources.replacements().at(kEditedFile), "newer\n");
  second.run();
  ASSERT_EQ(second.update(deformer), &deformer);
  EXPECT_EQ(sources.replacements().at(kEditedFile), "one\ntwo\n");

  second.drafts.save_kernels(path("k"));
  EXPECT_EQ(read("k/" + kEditedFile), "\xEF\xBB\xBFone\r\ntwo\r\n");
  second.drafts.close();
  EXPECT_TRUE(std::filesystem::is_empty(state_folder() / "edits"));
}

TEST_F(EditsTest, ASketchIsOnDiskBeforeItIsBuiltAndKeepsTheFormOfItsFile) {
  write_file(path("my wave.cl"),
             "\xEF\xBB\xBF// π\r\nfloat3 vertex(float2 uv, Frame frame) { return 0; }\r\n");
  const Scene& opened = find_scene(path("my wave.cl").string());
  const std::string name(opened.name);
  Edits edits({}, "");
  EXPECT_EQ(edits.update(opened), nullptr);
  edits.type(name, "// é\n" + kFlat);
  const Scene* edited = next_build(edits, opened);
  ASSERT_NE(edited, nullptr);
  EXPECT_EQ(read_file(edited->sketch->file, 1 << 20), "// é\n" + kFlat);
  edits.confirm();

  EXPECT_EQ(edits.save_sketch(name, path("my wave.cl")), "Saved " + name);
  EXPECT_THAT(read("my wave.cl"), testing::StartsWith("\xEF\xBB\xBF// é\r\nfloat3"));
  const Scene* saved = next_build(edits, *edited);
  ASSERT_NE(saved, nullptr);
  EXPECT_EQ(saved->sketch->file, path("my wave.cl"));
  edits.confirm();

  write_file(path("my wave.cl"), kFlat);
  const Scene* watched = next_build(edits, *saved);
  ASSERT_NE(watched, nullptr);
  EXPECT_EQ(watched->sketch->text, kFlat);
}

TEST_F(EditsTest, SavingASketchKeepsAChangeThatWasNotNoticedYet) {
  write_file(path("a.cl"), kFlat);
  Drafts drafts({}, "");
  const std::string name = drafts.open_sketch(path("a.cl"));
  drafts.type(name, "mine");
  write_file(path("a.cl"), "theirs");
  drafts.save_sketch(name, path("a.cl"));
  EXPECT_EQ(run("cat a.cl a.cl-*~").out, "minetheirs");

  drafts.type(name, "a copy");
  EXPECT_THROW(drafts.save_sketch(name, path("absent/b.cl")), UsageError);
  EXPECT_EQ(drafts.text_of(name), "a copy");
  drafts.save_sketch(name, path("b.cl"));
  EXPECT_EQ(run("cat a.cl b.cl").out, "minea copy");
  EXPECT_THAT(drafts.unsaved(), IsEmpty());
}

TEST_F(EditsTest, ANewSketchIsOfferedAgainOnlyIfSomethingWasTypedInIt) {
  {
    Drafts killed({}, "");
    killed.add_new_sketch("untouched", kFlat);
    killed.type(killed.add_new_sketch("typed", kFlat), "SLIDER(\n" + kFlat);
    ASSERT_TRUE(killed.back_up(true));
  }
  Edits edits({}, "");
  edits.follow(deformer);
  ASSERT_THAT(edits.drafts.restorable(), testing::ElementsAre("typed.cl"));
  EXPECT_EQ(edits.restore(), "typed.cl");
  EXPECT_EQ(edits.update(deformer), nullptr);
  EXPECT_FALSE(edits.build_error());
  edits.run();
  EXPECT_EQ(edits.update(deformer), nullptr);
  ASSERT_TRUE(edits.build_error());
  EXPECT_EQ(edits.build_error()->line, 1);
}

TEST_F(EditsTest, ATextWithNoCopyOnDiskRunsOnlyWhenAsked) {
  std::filesystem::create_directories(state_folder());
  std::filesystem::remove_all(state_folder() / "edits");
  write_file(state_folder() / "edits", "in the way");
  Edits edits({}, "");
  edits.follow(deformer);
  edits.type(kEditedFile, "risky");
  for (const Stopwatch waiting; waiting.elapsed() < Seconds(0.8); std::this_thread::sleep_for(Seconds(0.05)))
    ASSERT_EQ(edits.update(deformer), nullptr);
  EXPECT_THAT(edits.drafts.warning(), HasSubstr("no copy on disk"));
  edits.run();
  EXPECT_EQ(edits.update(deformer), &deformer);
}

TEST_F(EditsTest, RecentFilesAreTheLastTenThatStillExist) {
  std::filesystem::create_directories(state_folder());
  write_file(state_folder() / "recent.json", "[1, ");
  EXPECT_THAT(recent_files(), IsEmpty());
  for (const int number : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 5}) {
    write_file(path(std::to_string(number)), "");
    remember_recent_file(path(std::to_string(number)));
  }
  std::filesystem::remove(path("11"));
  const std::vector<std::string> recent = recent_files();
  ASSERT_EQ(recent.size(), 9);
  EXPECT_EQ(recent[0], path("5"));
  EXPECT_EQ(recent[1], path("10"));
}

TEST(BuildError, NamesTheFileAndLineInEachCompilersWords) {
  const Sources sources;
  const std::string included = sources.files_of("glsl/volume/slice.frag").at(1);
  for (const auto& [log, expected] : std::vector<std::pair<std::string, std::string>>{
           {"warning: cl/a.cl:3:1: odd\nerror: cl/a.cl:12:5: no 'x'", "cl/a.cl:12: no 'x'"},
           {"cl/a.cl:12:5: error: no 'x'", "cl/a.cl:12: no 'x'"},
           {"cl/a.cl(12): error: no 'x'", "cl/a.cl:12: no 'x'"},
           {"0:10012(5): error: no 'x'", included + ":12: no 'x'"},
           {"0(10012) : error C1008: no 'x'", included + ":12: no 'x'"},
           {"ERROR: 0:12: no 'x'", "glsl/volume/slice.frag:12: no 'x'"},
           {"error: no main", "glsl/volume/slice.frag did not build: error: no main"}}) {
    const std::string named = sources.with_file_names("glsl/volume/slice.frag", log);
    EXPECT_EQ(first_build_error("glsl/volume/slice.frag did not build:\n" + named).describe(), expected);
  }
}

TEST(BuildError, FindsThePlaceWhereACompilerCountsThroughAllIncludedFiles) {
  Sources sources;
  sources.replace({{"cl/a.cl", "one\n#include \"b.cl\"\nthree\n"}, {"cl/b.cl", "one\ntwo\n"}});
  const std::vector<std::string> lines = split(sources.load("cl/a.cl"), '\n');
  const auto error_at = [&](std::ptrdiff_t line) {
    return first_build_error(
               sources.with_file_names("cl/a.cl", fmt::format("<kernel>:{}:7: error: no", line)))
        .describe();
  };
  EXPECT_EQ(error_at(std::ranges::find(lines, "two") - lines.begin() + 1), "cl/b.cl:2: no");
  EXPECT_EQ(error_at(std::ranges::find(lines, "three") - lines.begin() + 1), "cl/a.cl:3: no");
  EXPECT_EQ(error_at(0), "<kernel>:0:7: error: no");
  EXPECT_EQ(error_at(99), "<kernel>:99:7: error: no");
}

}  // namespace
}  // namespace clscope::test
