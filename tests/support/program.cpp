#include "tests/support/program.hpp"

#include <thread>

#include "report/formats.hpp"

namespace clscope::test {

std::ostream& operator<<(std::ostream& stream, const Ending& ending) {
  return stream << "status " << ending.status << '\n' << ending.out << ending.err;
}

testing::Matcher<const Ending&> Ends(int status, const std::string& text) {
  return testing::AllOf(testing::Field(&Ending::status, status),
                        testing::AnyOf(testing::Field(&Ending::out, testing::HasSubstr(text)),
                                       testing::Field(&Ending::err, testing::HasSubstr(text))));
}

bool eventually(const std::function<bool()>& condition, Seconds patience) {
  for (const Stopwatch waiting; !condition(); std::this_thread::sleep_for(Seconds(0.02))) {
    if (waiting.elapsed() > patience) return false;
  }
  return true;
}

Ending Process::wait(Seconds patience) {
  eventually([this] { return has_ended(); }, patience);
  return {status_.value_or(-1), read_file(streams_.path() / "out", 1 << 30),
          read_file(streams_.path() / "err", 1 << 30)};
}

std::string ProgramTest::page_in_browser(const std::string& name) const {
  const std::string page = run("chromium --headless --no-sandbox --host-resolver-rules='MAP * ~NOTFOUND' "
                               "--no-proxy-server --disable-background-networking --no-first-run "
                               "--user-data-dir=profile --virtual-time-budget=3000 --dump-dom " +
                               name)
                               .out;
  return page.substr(page.find("<main>"), page.find("</main>") - page.find("<main>"));
}

Report ProgramTest::report(const std::string& name) const { return parse_json(read(name), name); }

}  // namespace clscope::test
