// GCC 12.2's std::filesystem::path reads text byte by byte, though it writes UTF-8. The linker sends the
// function behind that, std::codecvt<wchar_t, char, std::mbstate_t>::do_in, here.
#include "platform/win32.hpp"

#include <algorithm>
#include <locale>

extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, const wchar_t* to_end, wchar_t*& to_next) {
  const std::wstring wide = clscope::widen({from, from_end});
  if (std::ssize(wide) > to_end - to) return std::codecvt_base::error;
  from_next = from_end;
  to_next = std::ranges::copy(wide, to).out;
  return std::codecvt_base::ok;
}
