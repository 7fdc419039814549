#include "core/text.hpp"
#include "scenes/catalogue.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {
namespace {

using Manual = ProgramTest;
using testing::HasSubstr;

TEST_F(Manual, ThePageIsCleanRoffWithEveryScene) {
  const Ending page =
      run("clscope --man-page >clscope.1 && MANWIDTH=80 man --warnings -E ascii -l clscope.1");
  EXPECT_EQ(page.err, "");
  EXPECT_THAT(page.out, testing::AllOf(HasSubstr("clscope tune [SCENE...]"), HasSubstr("--kernel-dir DIR")));
  EXPECT_THAT(page.out, testing::Not(HasSubstr("--trial")));
  for (const Scene* scene : all_scenes())
    EXPECT_THAT(page.out, HasSubstr(fmt::format("\n   {}\n", scene->name)));
}

TEST_F(Manual, BashCompletesCommandsOptionsAndValues) {
  write_file(path("photo.jpg"), "");
  write_file(path("try"), R"sh(
    . /usr/share/bash-completion/bash_completion; . <(clscope --bash-completion)
    COMP_LINE=$1 COMP_POINT=${#1}
    read -ra COMP_WORDS <<<"${1//=/ = }"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _clscope; echo -n "${COMPREPLY[*]}")sh");
  for (const auto& [typed, offered] : {std::pair("de", "deformer denoise"),
                                       {"bench vo", "volume"},
                                       {"fe", "features"},
                                       {"render au", "aurora"},
                                       {"validate pr", "programs"},
                                       {"tune --fo", "--forget"},
                                       {"bench nlm --variant te", "tensor texture"},
                                       {"blur a b --set pa", "passes="},
                                       {"deformer --set sin=n", "native"},
                                       {"--interop=e", "external"},
                                       {"denoise ph", "photo.jpg"},
                                       {"nlm --input ph", "photo.jpg"}}) {
    EXPECT_THAT(run("bash try " + shell_quoted(std::string("clscope ") + typed)).out,
                testing::StartsWith(offered))
        << typed;
  }
}

}  // namespace
}  // namespace clscope::test
