#pragma once

#include <memory>
#include <string>

#include "core/array.hpp"
#include "tests/support/program.hpp"

namespace clscope::test {

/// A test that drives the real window, on an X server of its own.
class WindowTest : public ProgramTest {
 protected:
  void SetUp() override;

  void start_window_manager();
  /// Starts clscope with these arguments, and waits for its window. `variables` is "NAME=VALUE ...".
  void open(const std::string& arguments, const std::string& variables = "");
  /// Runs xdotool, with "WINDOW" standing for the window's id. Returns what it printed.
  std::string xdotool(std::string arguments) const;
  /// Slowly enough for a window that draws few frames.
  void click(int x, int y) const;
  /// Does what the window's close button does.
  void ask_to_close() const;
  /// Waits until the window's title ends with `ending`.
  [[nodiscard]] testing::AssertionResult is_titled(const std::string& ending);
  /// The window's pixels, as the X server has them.
  [[nodiscard]] Array grab() const;
  /// The same, once they have stopped changing.
  [[nodiscard]] Array grab_still() const;

  std::string display;
  std::unique_ptr<Process> server;
  std::unique_ptr<Process> window_manager;
  std::unique_ptr<Process> program;

 private:
  std::string window_;
};

/// The share of the pixels in `box` that satisfy `test`.
double share_of_pixels(const Array& picture, const Box& box,
                       const std::function<bool(int red, int green, int blue)>& test);
/// The share of the pixels in `box` that differ between two pictures.
double share_changed(const Array& before, const Array& after, const Box& box);

}  // namespace clscope::test
