#include "engine/diagnosis.hpp"

#include <gmock/gmock.h>

#include "tests/support/system.hpp"

namespace clscope {
namespace {

Examination healthy() {
  return {.platforms = {{"Vendor", {{}}}},
          .chosen = {{"cl_device", "Big"},
                     {"gl_renderer", "Small"},
                     {"same_gpu", "yes"},
                     {"imports_memory", "yes"}},
          .refusals = {{"share", ""}, {"external", "no Vulkan"}, {"copy", ""}}};
}

auto AdvisesOnly(const char* remedy) {
  return testing::ElementsAre(testing::Field(&Advice::remedy, testing::HasSubstr(remedy)));
}

TEST(Diagnosis, NamesOneRemedyForEachProblemAndNoneWithout) {
  const auto after = [](const std::function<void(Examination&)>& change) {
    Examination found = healthy();
    change(found);
    return diagnose(found);
  };
  EXPECT_THAT(diagnose(healthy()), testing::IsEmpty());
  EXPECT_THAT(after([](Examination& found) { found.platforms.push_back({"rusticl"}); }),
              AdvisesOnly("RUSTICL_ENABLE"));
  EXPECT_THAT(after([](Examination& found) { found.chosen["same_gpu"] = "no"; }),
              AdvisesOnly(test::kOnWindows ? "High performance" : "DRI_PRIME"));
  EXPECT_THAT(after([](Examination& found) { found.chosen["gl_software"] = "yes"; }),
              AdvisesOnly(test::kOnWindows ? "opengl32.dll" : "LIBGL_ALWAYS_SOFTWARE"));
  EXPECT_THAT(after([](Examination& found) { found.refusals["share"] = "EGL"; }),
              AdvisesOnly(test::kOnWindows ? "which brings Vulkan" : "libvulkan1"));
  EXPECT_THAT(after([](Examination& found) {
                found.refusals["share"] = "EGL";
                found.chosen["imports_memory"] = "no";
              }),
              AdvisesOnly("only the share route"));
}

}  // namespace
}  // namespace clscope
