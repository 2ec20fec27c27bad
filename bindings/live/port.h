/* The loopback TCP port, and the clients on it. None of them can block the host. */
#ifndef DR_PORT_H
#define DR_PORT_H

#include <director/service.h>

#include <uv.h>

typedef struct dr_port dr_port;

/* `number` may be 0, for any free port. */
director_status dr_port_open(uv_loop_t *loop, director_service *service, int number, dr_port **port,
                             char *message, size_t capacity);
int dr_port_number(const dr_port *port);
/* Sends as much as each client will take. */
void dr_port_flush(dr_port *port);
/* It is freed as the loop runs on. */
void dr_port_close(dr_port *port);

#endif
