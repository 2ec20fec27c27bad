/* Which files a client may have the service read. Paths are compared with their links resolved. */
#ifndef DR_CONFINEMENT_H
#define DR_CONFINEMENT_H

#include "bindings/service/state.h"

/* Allows a file, or a folder and all below it. It must exist. */
director_status dr_service_allow(director_service *service, const char *path);
/* A path that does not exist is judged by the part that does, so that a refusal says nothing of
 * what lies outside. */
bool dr_paths_allow(const dr_paths *allowed, const char *path);
/* The same for the service's own list. A refusal sets its message. */
bool dr_service_allows(director_service *service, const char *path);

#endif
