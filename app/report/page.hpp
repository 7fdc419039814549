#pragma once

#include <map>
#include <string>
#include <string_view>

namespace clscope {

/// The bytes of PNG files, by name.
using Pictures = std::map<std::string, std::string>;

/// An HTML file that needs nothing else. The script assets/page/`name`.js lays out `json`, and only ever
/// sets its strings as text.
std::string format_page(std::string_view name, std::string_view json, const Pictures& pictures = {});

}  // namespace clscope
