#include <director/director.h>

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *director_version(void) {
    return VERSION_TEXT(DIRECTOR_VERSION_MAJOR, DIRECTOR_VERSION_MINOR, DIRECTOR_VERSION_PATCH);
}
