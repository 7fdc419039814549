#include "ui/text/file_form.hpp"

#include <glib.h>

#include <algorithm>
#include <array>

#include "platform/error.hpp"

namespace clscope {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::string_view mark;
  const char* name;  ///< Null if the bytes are stored as they are.
  std::string_view crlf;
};

constexpr std::array kEncodings{Encoding{"\xFF\xFE", "UTF-16LE", "\r\0\n\0"sv},
                                Encoding{"\xFE\xFF", "UTF-16BE", "\0\r\0\n"sv},
                                Encoding{"\xEF\xBB\xBF", nullptr, "\r\n"}, Encoding{"", nullptr, "\r\n"}};

}  // namespace

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (const char byte : text) {
    if (byte == '\n' && plain.ends_with('\r')) plain.pop_back();
    plain += byte;
  }
  return plain;
}

std::string in_form_of(std::string_view model, std::string_view text) {
  const Encoding& encoding =
      *std::ranges::find_if(kEncodings, [&](const Encoding& one) { return model.starts_with(one.mark); });
  const bool has_crlf =
      model.find(encoding.crlf) < model.find(encoding.crlf.substr(encoding.crlf.size() / 2));
  std::string bytes;
  for (const char byte : text) {
    if (byte == '\n' && has_crlf) bytes += '\r';
    bytes += byte;
  }
  if (encoding.name == nullptr) return std::string(encoding.mark) + bytes;
  gsize size = 0;
  g_autofree char* converted =
      g_convert(bytes.data(), std::ssize(bytes), encoding.name, "UTF-8", nullptr, &size, nullptr);
  if (converted == nullptr) throw UsageError("the text has bytes that {} cannot hold", encoding.name);
  return std::string(encoding.mark) + std::string(converted, size);
}

}  // namespace clscope
