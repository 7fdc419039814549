#pragma once

#include <string>
#include <string_view>

namespace clscope {

/// The text with each CRLF as LF, which is how the editor holds it.
std::string with_plain_line_ends(std::string_view text);

/// The bytes that store such a text in the way that the file `model` stores its own: with the same byte-order
/// mark, in UTF-16 if the mark says so, and with CRLF if its first line ends so. Throws UsageError.
std::string in_form_of(std::string_view model, std::string_view text);

}  // namespace clscope
