#include "libintl.h"

char* gettext(const char* message) { return (char*)message; }

char* dgettext(const char* domain, const char* message) { return (char*)message; }

char* dcgettext(const char* domain, const char* message, int category) { return (char*)message; }

char* ngettext(const char* one, const char* several, unsigned long count) {
  return (char*)(count == 1 ? one : several);
}

char* dngettext(const char* domain, const char* one, const char* several, unsigned long count) {
  return ngettext(one, several, count);
}

char* textdomain(const char* domain) { return (char*)(domain ? domain : "messages"); }

char* bindtextdomain(const char* domain, const char* folder) { return (char*)folder; }

char* bind_textdomain_codeset(const char* domain, const char* encoding) { return (char*)encoding; }
