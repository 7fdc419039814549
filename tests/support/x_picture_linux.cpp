// Xlib's macros clash with names everywhere, so it is kept to this file.
#include "tests/support/x_picture.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <memory>
#include <stdexcept>
#include <thread>

namespace clscope::test {
namespace {

std::unique_ptr<Display, int (*)(Display*)> connect_to(const std::string& display) {
  Display* connection = XOpenDisplay(display.c_str());
  if (connection == nullptr) throw std::runtime_error("cannot connect to the X server " + display);
  return {connection, XCloseDisplay};
}

}  // namespace

void ask_x_window_to_close(const std::string& display, unsigned long window) {
  const auto connection = connect_to(display);
  XEvent event{};
  event.xclient.type = ClientMessage;
  event.xclient.window = window;
  event.xclient.message_type = XInternAtom(connection.get(), "WM_PROTOCOLS", False);
  event.xclient.format = 32;
  event.xclient.data.l[0] = static_cast<long>(XInternAtom(connection.get(), "WM_DELETE_WINDOW", False));
  event.xclient.data.l[1] = CurrentTime;
  // Closing the connection waits until the server has taken the event.
  XSendEvent(connection.get(), window, False, NoEventMask, &event);
}

Array picture_of_x_window(const std::string& display, unsigned long window) {
  const auto connection = connect_to(display);
  // The server refuses while the window changes its size, or is on its way to full screen.
  XSetErrorHandler([](Display* /*connection*/, XErrorEvent* /*error*/) { return 0; });
  XWindowAttributes place{};
  XImage* image = nullptr;
  for (int tries = 0; image == nullptr; ++tries) {
    if (tries == 100) throw std::runtime_error("the X server gives no picture of the window");
    if (tries > 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    XGetWindowAttributes(connection.get(), window, &place);
    image = XGetImage(connection.get(), window, 0, 0, place.width, place.height, AllPlanes, ZPixmap);
  }
  Array picture(picture_layout({place.width, place.height}));
  auto* level = picture.as<std::uint8_t>().data();
  for (int y = 0; y < place.height; ++y) {
    for (int x = 0; x < place.width; ++x) {
      const unsigned long colour = XGetPixel(image, x, y) | 0xFF000000;
      for (const int shift : {16, 8, 0, 24}) *level++ = colour >> shift & 0xFF;
    }
  }
  XDestroyImage(image);
  return picture;
}

}  // namespace clscope::test
