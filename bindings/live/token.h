/* The secret that lets a client onto the port, kept in a file that only its owner can read. */
#ifndef DR_TOKEN_H
#define DR_TOKEN_H

#include <director/types.h>

enum { DR_TOKEN_PATH = 4096 };

typedef struct dr_token {
    char text[65];
    char path[DR_TOKEN_PATH]; /* "" unless the file was written */
} dr_token;

/* Draws a new token for a port, and writes its file. */
director_status dr_token_issue(dr_token *token, int port, char *message, size_t capacity);
void dr_token_withdraw(dr_token *token);

#endif
