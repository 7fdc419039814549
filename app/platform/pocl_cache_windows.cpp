// On Windows PoCL keeps its cache in the user's own profile, which can always be written.
#include "platform/pocl_cache.hpp"

namespace clscope {

std::string pocl_cache_trouble() { return ""; }

std::string why_pocl_cache_moved() { return ""; }

}  // namespace clscope
