#include "core/text.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

class Routes : public ProgramTest {
 protected:
  /// With the mock as Vulkan too.
  [[nodiscard]] Ending run_external(const std::string& behaviour) const {
    return run("rm -f descriptors; " + with_mock("imports," + behaviour) +
               "MESA_EXTENSION_OVERRIDE='+GL_EXT_memory_object +GL_EXT_memory_object_fd' "
               "clscope validate deformer --set mesh=9 --size 32x32 --interop external");
  }
  [[nodiscard]] std::string descriptors_left_open() const { return run("sort -u descriptors").out; }
};

TEST_F(Routes, ShareWhatTheDriverCanAndCopyTheRest) {
  for (const auto& [behaviour, limit] :
       {std::pair{"no-3d", "copies 3D textures, which the driver does not share (clCreateFromGL"},
        {"blank-3d", "copies 3D textures, which the driver does not share (bytes"},
        {"fatal-3d", "copies 3D textures, which the driver does not share (the driver's process crashed"},
        {"no-2d,no-3d", "copies textures"}}) {
    const Ending ending = run(
        with_mock(std::string("honest,") + behaviour) +
        "clscope validate volume --variant naive --set size=9 --size 32x32 --interop share --json r.json");
    EXPECT_THAT(ending, Ends(0, std::string("Route   share ") + limit));
    EXPECT_THAT(report("r.json").fact("share_limit"), testing::StartsWith(limit));
  }
  EXPECT_THAT(
      run(with_mock("honest,fatal-3d") + "clscope doctor"),
      testing::AllOf(Ends(0, "share     works, but copies 3D textures"), Ends(0, "| mock: no 3D textures")));
}

TEST_F(Routes, RememberHowMuchWasSharedAndDoNotTryTheRestAgain) {
  for (const char* processes : {"2\n", "1\n"}) {
    const Ending ending = run("rm -f sharers; " + with_mock("honest,fatal-3d") +
                              "clscope bench deformer --set mesh=9 --size 32x32 --frames 1 --json r.json");
    EXPECT_THAT(ending, Ends(0, "share copies 3D textures, which the driver does not share (the driver's"));
    EXPECT_EQ(report("r.json").results.at(0).interop, "share");
    EXPECT_EQ(run("sort -u sharers | wc -l").out, processes);
  }
}

TEST_F(Routes, AutoTakesTheFasterZeroCopyRouteAndKeepsToItWhileItWorks) {
  const auto route_with = [&](const std::string& behaviour) {
    EXPECT_THAT(run(with_mock("honest,imports," + behaviour) +
                    "MESA_EXTENSION_OVERRIDE='+GL_EXT_memory_object +GL_EXT_memory_object_fd' "
                    "clscope bench deformer --set mesh=9 --size 32x32 --frames 1 --json r.json"),
                Ends(0));
    return report("r.json").results.at(0).interop;
  };
  EXPECT_EQ(route_with("slow-external"), "share");
  ASSERT_THAT(run("rm -r $XDG_CACHE_HOME/clscope/routes"), Ends(0));
  EXPECT_EQ(route_with("slow-share"), "external");
  // The other route is not even opened.
  ASSERT_THAT(run("rm sharers"), Ends(0));
  EXPECT_EQ(route_with("slow-external"), "external");
  EXPECT_FALSE(exists(path("sharers")));
  EXPECT_EQ(route_with("cl-import-fails"), "share");
}

TEST_F(Routes, ExternalDedicatesItsMemoryExactlyWhereVulkanRequiresIt) {
  for (const char* behaviour : {"", "dedicated-only", "needs-dedicated"}) {
    EXPECT_THAT(run_external(behaviour), Ends(0, " external ")) << behaviour;
    EXPECT_EQ(descriptors_left_open(), "0\n");
  }
}

TEST_F(Routes, PaddingInExternalMemoryIsNoWrongResult) {
  EXPECT_THAT(run(with_mock("imports") +
                  "MESA_EXTENSION_OVERRIDE='+GL_EXT_memory_object +GL_EXT_memory_object_fd' "
                  "clscope bench volume --set size=5 --size 32x32 --frames 1 --interop external"),
              Ends(0, " external "));
}

TEST_F(Routes, ExternalClosesTheDescriptorOfAFailedImport) {
  for (const auto& [behaviour, step] : {std::pair{"cl-import-fails", "clCreateBufferWithProperties"},
                                        {"gl-import-fails", "importing Vulkan's memory"}}) {
    EXPECT_THAT(run_external(behaviour), Ends(125, step));
    EXPECT_EQ(descriptors_left_open(), "0\n");
  }
}

}  // namespace
}  // namespace clscope::test
