#pragma once

#include <string>
#include <string_view>

#include "compute/device.hpp"
#include "scenes/sketch/declarations.hpp"

namespace clscope::sketch {

/// A sketch's text inside the kernels of cl/sketch that call it. The sketch's name never reaches a compiler.
class Program {
 public:
  /// Throws what declarations_of does.
  Program(std::string name, std::string text);

  [[nodiscard]] const Declarations& declared() const { return declared_; }
  /// `base`, with what cl/sketch leaves open filled in.
  [[nodiscard]] Sources sources(const Sources& base) const;
  /// Throws BuildFailure, with the errors as in_users_lines gives them.
  [[nodiscard]] Kernel kernel(Device& device, const char* name) const;
  /// The errors of any driver's log as "NAME:LINE:COLUMN: error: WORDS", each with its line of the text.
  [[nodiscard]] std::string in_users_lines(std::string_view log) const;

 private:
  std::string name_;
  std::string text_;
  Declarations declared_;
};

}  // namespace clscope::sketch
