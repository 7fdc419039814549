// How the program behaves towards cmd, a double-click, and a machine without drivers.
#include "tests/support/program.hpp"

#include "platform/win32.hpp"

#include <csignal>

#include "platform/environment.hpp"

namespace clscope::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

class Habits : public ProgramTest {};

constexpr std::string_view kSmall = " deformer --set mesh=9 --size 32x32 ";

std::string small(const std::string& command, const std::string& more = "") {
  return fmt::format("clscope {}{}{}", command, kSmall, more);
}

TEST_F(Habits, TheShellGetsOutputAndTheStatus) {
  EXPECT_EQ(run("clscope --version").out, "clscope " CLSCOPE_VERSION "\n");
  EXPECT_THAT(run("clscope \"déjà 写真\""), Ends(2, "unknown scene 'déjà 写真'"));
  EXPECT_THAT(run(small("validate", "--inject bitflip")), Ends(1));
  EXPECT_THAT(run("clscope --worker doctor"), Ends(2, "only clscope itself"));
}

TEST_F(Habits, ARecordingIsMadeAgainAndComparedInAFolderWithAccents) {
  for (int time = 0; time < 2; ++time)
    ASSERT_THAT(run(small("validate", "--out \"mes données\\été\"")), Ends(0));
  const std::string text = read("mes données/été/report.json");
  EXPECT_THAT(text, AllOf(HasSubstr("\"pictures/"), testing::Not(HasSubstr("\r"))));
  EXPECT_THAT(run("clscope compare \"mes données\\été\" \"mes données/été\""), Ends(0));
}

TEST_F(Habits, TuningsGoToLocalAppData) {
  EXPECT_THAT(run("clscope tune vecadd --set n=10000"), Ends(0));
  EXPECT_TRUE(exists(fs::path(environment_variable("LOCALAPPDATA")) / "clscope/tunings.json"));
}

TEST_F(Habits, PipesCarryEveryByte) {
  std::string frame(64 * 64, '\n');
  std::fill_n(frame.begin(), frame.size() / 2, '\x1A');
  write_file(path("in.y4m"), "YUV4MPEG2 W64 H64 F25:1 Ip Cmono\nFRAME\n" + frame + "FRAME\n" + frame);
  ASSERT_THAT(run("clscope denoise in.y4m file.y4m --set strength=0"), Ends(0));
  const Ending piped = run("clscope denoise - - --set strength=0 < in.y4m");
  EXPECT_EQ(piped.status, 0) << piped.err;
  EXPECT_TRUE(piped.out == read("file.y4m"));
  EXPECT_TRUE(piped.out.ends_with(frame));
}

TEST_F(Habits, CtrlCEndsAStressRunWithItsReport) {
  Process stress("clscope stress --duration 10m --csv live.csv --json r.json", path());
  ASSERT_TRUE(
      eventually([&] { return exists(path("live.csv")) && std::ranges::count(read("live.csv"), '\n') > 2; }));
  stress.signal(SIGINT);
  EXPECT_NE(stress.wait(Seconds(30)).status, -1);
  ASSERT_TRUE(eventually([&] { return exists(path("r.json")); }, Seconds(30)));
  EXPECT_EQ(report("r.json").command, "stress");
}

TEST_F(Habits, TheMixedLoadFindsNoErrorInAHealthyDevice) {
  EXPECT_THAT(run("clscope stress --duration 3s"), Ends(0));
}

TEST_F(Habits, AnInputIsNotOverwrittenThroughTheShell) {
  write_file(path("in.y4m"), "YUV4MPEG2 W2 H2 F25:1 Ip Cmono\nFRAME\nabcd");
  EXPECT_THAT(run("clscope denoise in.y4m - >> in.y4m"), Ends(2));
  EXPECT_THAT(read("in.y4m"), testing::EndsWith("abcd"));
}

TEST_F(Habits, WhatAKernelPrintsIsCheckedAndNotShown) {
  if (GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr)
    GTEST_SKIP() << "Wine loses what a Linux driver prints";
  const Ending ending = run("clscope validate features --quick --only printf --json r.json");
  EXPECT_THAT(ending, Ends(0));
  EXPECT_GT(report("r.json").count(Status::kPass), 0);
  EXPECT_EQ(ending.err, "");
}

TEST_F(Habits, ACrashOrHangOfTheDriverIsReportedWithNoDialog) {
  EXPECT_THAT(run(with_mock("crash") + "clscope doctor"), Ends(3, "crashed (Access violation)"));
  EXPECT_THAT(run(with_mock("abort") + small("validate", "--interop copy")), Ends(3, "crashed (Aborted)"));
  EXPECT_THAT(run(with_mock("hang") + "clscope doctor --timeout 10s"), Ends(3, "hung for 10 s"));
  EXPECT_THAT(run(with_mock("crash") + "clscope --interop copy"), Ends(3, "crashed in GLU32.dll"));
}

TEST_F(Habits, MissingDriversAreNamedWithWhatToInstall) {
  EXPECT_THAT(run(with_mock("no-loader") + small("bench")),
              AllOf(Ends(125, "OpenCL.dll"), Ends(125, "NVIDIA, AMD or Intel")));
  EXPECT_THAT(run(with_mock("no-loader") + "clscope doctor"), Ends(125, "which brings OpenCL.dll"));
  EXPECT_THAT(run(with_mock("no-opengl") + "clscope"),
              AllOf(Ends(125, "OpenGL 3.3"), Ends(125, "NVIDIA, AMD or Intel")));
}

TEST_F(Habits, WithNoTerminalTheMessageIsInABox) {
  SetEnvironmentVariableW(L"MOCK_DRIVER", L"no-opengl");
  // As after a double-click, the parent has no console and gives no streams.
  FreeConsole();
  STARTUPINFOW startup{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
  PROCESS_INFORMATION started{};
  ASSERT_TRUE(CreateProcessW(fs::absolute(CLSCOPE_MOCK_DRIVER).c_str(), nullptr, nullptr, nullptr, FALSE,
                             DETACHED_PROCESS, nullptr, nullptr, &startup, &started));
  SetEnvironmentVariableW(L"MOCK_DRIVER", nullptr);
  const OwnedHandle process = own(started.hProcess);
  const OwnedHandle thread = own(started.hThread);
  HWND box = nullptr;
  EXPECT_TRUE(eventually([&] {
    box = FindWindowW(L"#32770", L"clscope");
    return box != nullptr && IsWindowVisible(box) != 0;
  }));
  std::wstring text(1000, L'\0');
  text.resize(
      SendDlgItemMessageW(box, 0xFFFF, WM_GETTEXT, text.size(), reinterpret_cast<LPARAM>(text.data())));
  EXPECT_THAT(narrow(text), HasSubstr("Install the graphics driver"));
  PostMessageW(box, WM_CLOSE, 0, 0);
  DWORD status = 0;
  if (WaitForSingleObject(process.get(), 30'000) == WAIT_TIMEOUT) TerminateProcess(process.get(), 1);
  GetExitCodeProcess(process.get(), &status);
  EXPECT_EQ(status, 125U);
}

TEST_F(Habits, SensorsComeFromNvml) {
  EXPECT_THAT(run(with_mock("sensors") + "clscope stress --duration 3s --csv live.csv"), Ends(0));
  EXPECT_THAT(read("live.csv"), AllOf(HasSubstr("1755"), HasSubstr("693")));
}

}  // namespace
}  // namespace clscope::test
