#pragma once

#include <string>

// PoCL compiles through files in its cache folder. It offers no device if it cannot make that folder, and
// builds no kernel if it cannot write there.
namespace clscope {

/// If PoCL's usual folder is read-only or nearly full, and the user has named no other, gives it a private
/// one among the temporary files. It sets POCL_CACHE_DIR, so call it before any thread starts. Only
/// Linux has it.
void give_pocl_a_writable_cache();

/// Why PoCL cannot write the folder that it uses, with the remedy, or nothing.
std::string pocl_cache_trouble();

/// If PoCL has been given another folder: why, and which. Else nothing.
std::string why_pocl_cache_moved();

}  // namespace clscope
