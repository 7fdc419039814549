#include "platform/standard_streams.hpp"

#include "platform/raw_io.hpp"

#include <cstdlib>

namespace clscope {

bool is_terminal(std::FILE* stream) { return raw_io::is_terminal(fileno(stream)); }

bool takes_colour(std::FILE* stream) { return is_terminal(stream) && std::getenv("NO_COLOR") == nullptr; }

}  // namespace clscope
