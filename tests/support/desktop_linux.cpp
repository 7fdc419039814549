#include "tests/support/desktop.hpp"

#include <algorithm>
#include <thread>

#include "core/text.hpp"
#include "tests/support/x_picture.hpp"

namespace clscope::test {
namespace {

double share_where(const Box& box, const std::function<bool(Index)>& test) {
  double count = 0;
  for (std::size_t pixel = 0; pixel < box.size.count(); ++pixel) {
    const Index at = index_at(pixel, box.size);
    count += test({box.origin.x + at.x, box.origin.y + at.y}) ? 1 : 0;
  }
  return count / static_cast<double>(box.size.count());
}

std::span<const std::uint8_t> pixel_of(const Array& picture, Index at) {
  return picture.as<std::uint8_t>().subspan(picture.layout().offset(at), 3);
}

}  // namespace

void WindowTest::SetUp() {
  write_file(path("display"), "");
  server = std::make_unique<Process>(
      "exec Xvfb -displayfd 3 -screen 0 1400x1000x24 -nolisten tcp -noreset 3>display", path());
  ASSERT_TRUE(eventually([this] { return read("display").ends_with('\n'); })) << server->wait(Seconds(0));
  display = fmt::format(":{}", trim(read("display")));
}

void WindowTest::start_window_manager() {
  window_manager = std::make_unique<Process>(
      fmt::format("HOME=$PWD DISPLAY={} exec openbox --startup 'touch managed'", display), path());
  ASSERT_TRUE(eventually([this] { return std::filesystem::exists(path("managed")); }));
}

void WindowTest::open(const std::string& arguments, const std::string& variables) {
  program = std::make_unique<Process>(
      fmt::format("{} DISPLAY={} exec clscope {}", variables, display, arguments), path());
  ASSERT_TRUE(eventually([this] {
                return !(window_ = xdotool("search --onlyvisible --name ^clscope")).empty() ||
                       program->wait(Seconds(0)).status >= 0;
              }) &&
              !window_.empty())
      << program->wait(Seconds(0));
  // With no window manager, keys go to the window under the pointer.
  xdotool("mousemove --window WINDOW 4 4");
}

std::string WindowTest::xdotool(std::string arguments) const {
  if (const std::size_t at = arguments.find("WINDOW"); at != std::string::npos)
    arguments.replace(at, 6, window_);
  return std::string(trim(run(fmt::format("DISPLAY={} xdotool {}", display, arguments)).out));
}

void WindowTest::click(int x, int y) const {
  xdotool(fmt::format(
      "sleep 0.2 mousemove --window WINDOW {} {} sleep 0.2 mousedown 1 sleep 0.2 mouseup 1 sleep 0.2", x, y));
}

void WindowTest::ask_to_close() const { ask_x_window_to_close(display, std::stoul(window_)); }

testing::AssertionResult WindowTest::is_titled(const std::string& ending) {
  std::string title;
  eventually([&] {
    return (title = xdotool("getwindowname WINDOW")).ends_with(ending) ||
           program->wait(Seconds(0)).status >= 0;
  });
  if (title.ends_with(ending)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the title is '" << title << "'; " << program->wait(Seconds(0));
}

Array WindowTest::grab() const { return picture_of_x_window(display, std::stoul(window_)); }

Array WindowTest::grab_still() const {
  Array picture = grab();
  eventually([&] {
    std::this_thread::sleep_for(Seconds(0.5));
    const Array earlier = std::exchange(picture, grab());
    return std::ranges::equal(earlier.as(), picture.as());
  });
  return picture;
}

double share_of_pixels(const Array& picture, const Box& box,
                       const std::function<bool(int red, int green, int blue)>& test) {
  return share_where(box, [&](Index at) {
    const auto pixel = pixel_of(picture, at);
    return test(pixel[0], pixel[1], pixel[2]);
  });
}

double share_changed(const Array& before, const Array& after, const Box& box) {
  return share_where(
      box, [&](Index at) { return !std::ranges::equal(pixel_of(before, at), pixel_of(after, at)); });
}

}  // namespace clscope::test
