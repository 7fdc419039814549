#include <csignal>

#include "platform/environment.hpp"
#include "tests/support/desktop.hpp"

namespace clscope::test {
namespace {

using testing::HasSubstr;

const std::string kSmallWindow = " --interop copy --size 640x400 ";
const std::string kSmallDeformer = "deformer --set mesh=16" + kSmallWindow;
const std::string kGreySketch = "float4 pixel(float2 uv, Frame frame) { return 0.5f; }\n";

class EditorTest : public WindowTest {
 protected:
  void open_paused(const std::string& arguments) {
    open(arguments);
    ASSERT_TRUE(is_titled("copy)"));
    xdotool("key space");
  }
  [[nodiscard]] bool title_comes_to_have(const std::string& part) const {
    return eventually([&] { return xdotool("getwindowname WINDOW").find(part) != std::string::npos; });
  }
  [[nodiscard]] bool is_backed_up(const std::string& words) const {
    return eventually([&] { return run(fmt::format("grep -rF '{}' $XDG_STATE_HOME", words)).status == 0; });
  }
};

TEST_F(EditorTest, KeysThatComeWithNoFrameBetweenThemAreTypedAndNoneIsAShortcut) {
  write_file(path("grey.cl"), kGreySketch);
  open_paused("grey.cl" + kSmallWindow);
  program->signal(SIGSTOP);
  xdotool("type --delay 4 'efloat f(void) {\rreturn 1; // tops?\r}\r'");
  xdotool("key --delay 4 ctrl+f t o p s Escape ctrl+x ctrl+v ctrl+v ctrl+s Escape Escape ctrl+c Escape");
  program->signal(SIGCONT);
  const Ending ending = program->wait();
  EXPECT_THAT(ending, Ends(0, "--interop copy --size 640x400\n"));
  EXPECT_EQ(read("grey.cl"), "float f(void) {\n  return 1; // topstops?\n}\n" + kGreySketch);
  EXPECT_NE(run("ls *.png").status, 0);
}

TEST_F(EditorTest, KeysWaitForTheClickBeforeThem) {
  write_file(path("grey.cl"), kGreySketch);
  open_paused("grey.cl" + kSmallWindow);
  xdotool("key e Escape sleep 0.5");
  program->signal(SIGSTOP);
  xdotool("mousemove --window WINDOW 500 200 click 1 type '// float'");
  xdotool("key Escape Escape Escape Return");
  program->signal(SIGCONT);
  EXPECT_THAT(program->wait(), Ends(0));
  EXPECT_EQ(read("grey.cl"), kGreySketch + "// float");
}

TEST_F(EditorTest, ATypedEditOutlivesEscClosingAndAKillAndRunsAgainOnlyWhenAsked) {
  open_paused(kSmallDeformer);
  xdotool("key e ctrl+End type '// mine'");
  ASSERT_TRUE(is_titled("edited, paused"));
  // The keys go back, the editor closes, the window asks, and that is cancelled.
  xdotool("key Escape Escape Escape Escape");
  ask_to_close();
  xdotool("sleep 0.5 key Escape e type ' too'");
  ASSERT_TRUE(is_backed_up("// mine too"));
  program->signal(SIGKILL);
  program->wait();

  open_paused(kSmallDeformer);
  xdotool("key e ctrl+r ctrl+End type ', again'");
  ASSERT_TRUE(is_backed_up("// mine too, again"));
  xdotool("sleep 1.2");
  EXPECT_TRUE(is_titled("copy), paused"));
  xdotool("key ctrl+Return");
  ASSERT_TRUE(is_titled("edited, paused"));
  xdotool("key Escape Escape Escape Return");
  EXPECT_THAT(program->wait(), Ends(0));
  EXPECT_THAT(run("tail -qn1 clscope-kernels-*/cl/deformer/*.cl"), Ends(0, "// mine too, again"));
  EXPECT_TRUE(std::filesystem::is_empty(state_folder() / "edits"));
}

TEST_F(EditorTest, ANewSketchIsTypedOverAndSavedAndItsErrorStaysWithIt) {
  open_paused(kSmallDeformer);
  xdotool(
      "key ctrl+n Return ctrl+a type 'SLIDER(h, 0.2f, 0, 1)\rfloat3 vertex(float2 uv, Frame f) {\r"
      "return (float3)(uv.x, f.h * sin(9 * uv.x + f.time), uv.y); }'");
  ASSERT_TRUE(is_titled("edited, paused"));
  write_file(path("taken.cl"), "precious");
  xdotool("key ctrl+s type 'taken\r1my wave\r'");
  ASSERT_TRUE(title_comes_to_have("my wave.cl"));
  EXPECT_THAT(read("my wave.cl"), HasSubstr("{\n  return (float3)"));
  EXPECT_EQ(read("taken.cl"), "precious");

  // Saving under a new name keeps the history and the caret.
  xdotool("key ctrl+z ctrl+s");
  EXPECT_TRUE(eventually([&] { return !read("my wave.cl").ends_with('}'); }));
  xdotool("type oops");
  ASSERT_TRUE(is_titled("edit refused, paused"));
  xdotool("key Escape 1");
  ASSERT_TRUE(title_comes_to_have("deformer"));
  EXPECT_TRUE(is_titled("copy), paused"));
  xdotool("key Escape Escape 2");
  EXPECT_THAT(program->wait(), Ends(0, "Unsaved edits are kept"));
}

TEST_F(EditorTest, AnErrorIsShownThoughTheEditBeforeItWasStillStarting) {
  write_file(path("slow.cl"), kGreySketch);
  open_paused("slow.cl --device cpu --set size=16x16" + kSmallWindow);
  xdotool("key e ctrl+f r e t Escape Left type 'for (volatile int i = 0; i < 4000000; i++) {} '");
  xdotool("key ctrl+Return sleep 0.3 type 'oops '");
  xdotool("key ctrl+Return");
  EXPECT_TRUE(is_titled("edit refused, paused"));
}

TEST_F(EditorTest, WithAHungKernelTheTextCanStillBeEditedAndSaved) {
  write_file(path("stuck.cl"), kGreySketch);
  open_paused("stuck.cl --device cpu --timeout 2s" + kSmallWindow);
  const std::size_t before = program->wait(Seconds(0)).err.size();
  xdotool("key e ctrl+f r e t Escape Left type 'for (volatile int i = 0; i == 0;) {} '");
  ASSERT_TRUE(eventually(
      [&] { return program->wait(Seconds(0)).err.find("has hung", before) != std::string::npos; }));
  xdotool("key ctrl+End type '// later'");
  ASSERT_TRUE(is_backed_up("// later"));
  ask_to_close();
  xdotool("sleep 0.5 key Return");
  EXPECT_THAT(program->wait(), Ends(3));
  EXPECT_THAT(read("stuck.cl"), testing::EndsWith("{} return 0.5f; }\n// later"));
}

TEST_F(EditorTest, ASketchThatCrashedTheProgramIsOfferedAndNotRun) {
  write_file(path("stray.cl"), kGreySketch);
  open_paused("stray.cl --device cpu" + kSmallWindow);
  xdotool("key e ctrl+f r e t Escape Left type '*(volatile global int*)8 = 1; '");
  ASSERT_THAT(program->wait(), Ends(3, "crashed"));

  open_paused("stray.cl --device cpu" + kSmallWindow);
  xdotool("key e ctrl+r ctrl+s sleep 1.5 key Escape Escape Escape");
  EXPECT_THAT(program->wait(), Ends(0));
  EXPECT_THAT(read("stray.cl"), HasSubstr("8 = 1; return"));
}

TEST_F(EditorTest, CtrlOOpensWhatTheDesktopsDialogGivesAndRemembersIt) {
  write_file(path("a $b.cl"), kGreySketch);
  write_file(path("zenity"), "#!/bin/sh\nuntil [ -e chosen ]; do sleep 0.1; done\necho \"$PWD\"'/a $b.cl'\n");
  std::filesystem::permissions(path("zenity"), std::filesystem::perms::owner_all);
  open(kSmallDeformer, "PATH=$PWD:$PATH");
  ASSERT_TRUE(is_titled("copy)"));
  xdotool("key ctrl+o space");
  ASSERT_TRUE(is_titled("paused")) << "the window answers while the dialog is open";
  write_file(path("chosen"), "");
  ASSERT_TRUE(title_comes_to_have("a $b.cl"));
  xdotool("key 1");
  ASSERT_TRUE(title_comes_to_have("deformer"));

  // When the dialog fails, the window offers the recent files.
  write_file(path("zenity"), "#!/bin/sh\nexit 9\n");
  xdotool("key ctrl+o");
  EXPECT_TRUE(eventually([&] {
    xdotool("key Return");
    return xdotool("getwindowname WINDOW").find("a $b.cl") != std::string::npos;
  }));
}

}  // namespace
}  // namespace clscope::test
