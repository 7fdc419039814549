/* The part of gettext's interface that GLib and libvips call. libintl.c leaves every message in English. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

char* gettext(const char* message);
char* dgettext(const char* domain, const char* message);
char* dcgettext(const char* domain, const char* message, int category);
char* ngettext(const char* one, const char* several, unsigned long count);
char* dngettext(const char* domain, const char* one, const char* several, unsigned long count);
char* textdomain(const char* domain);
char* bindtextdomain(const char* domain, const char* folder);
char* bind_textdomain_codeset(const char* domain, const char* encoding);

#ifdef __cplusplus
}
#endif

#define LC_MESSAGES 1729
