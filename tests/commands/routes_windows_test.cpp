#include "core/text.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

class Routes : public ProgramTest {
 protected:
  [[nodiscard]] Ending validate(const std::string& behaviour, const std::string& route) const {
    std::filesystem::remove(path("descriptors"));
    return run(with_mock(behaviour) +
               "clscope validate deformer --set mesh=9 --size 32x32 --json r.json --interop " + route);
  }
  /// For each block that was freed.
  [[nodiscard]] std::vector<std::string> handles_left_open() const {
    return split(trim(read("descriptors")), '\n');
  }
};

TEST_F(Routes, ShareTiesOpenClToTheCurrentWglContext) {
  EXPECT_THAT(validate("honest", "auto"), Ends(0));
  EXPECT_EQ(report("r.json").results.at(0).interop, "share");
  EXPECT_EQ(report("r.json").fact("gl_window_system"), "WGL");
  EXPECT_THAT(read("contexts"), testing::StartsWith("WGL"));
}

TEST_F(Routes, ADriverThatFailsTheRoundTripGetsCopy) {
  for (const char* behaviour : {"sharing", "fatal", "imports,cl-import-fails"}) {
    EXPECT_THAT(validate(behaviour, "auto"), Ends(0)) << behaviour;
    EXPECT_EQ(report("r.json").results.at(0).interop, "copy");
  }
}

TEST_F(Routes, ExternalExportsOneHandleForEachBlockAndClosesIt) {
  for (const char* behaviour : {"imports", "imports,dedicated-only"}) {
    EXPECT_THAT(validate(behaviour, "external"), Ends(0, " external ")) << behaviour;
    EXPECT_THAT(handles_left_open(), testing::Each("0"));
  }
}

TEST_F(Routes, ExternalClosesTheHandleOfAFailedImport) {
  for (const auto& [behaviour, step] : {std::pair{"imports,cl-import-fails", "clCreateBufferWithProperties"},
                                        {"imports,gl-import-fails", "importing Vulkan's memory"}}) {
    EXPECT_THAT(validate(behaviour, "external"), Ends(125, step));
    EXPECT_THAT(handles_left_open(), testing::Each("0"));
  }
}

}  // namespace
}  // namespace clscope::test
