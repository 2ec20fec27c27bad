/* Matching the names that designers give to layers and objects. A vocabulary is words in lower case
 * with spaces between them. */
#ifndef DR_LEVELS_WORDS_H
#define DR_LEVELS_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* The whole name is in the vocabulary, case and punctuation aside: "Player-Start" spells
 * "playerstart". */
bool dr_words_spell(const char *name, const char *vocabulary);
/* A word of the name is in it: "treesBlocking_2" has "blocking", and "nonblocking" does not. */
bool dr_words_include(const char *name, const char *vocabulary);
/* The name has words, and each is in it. */
bool dr_words_only(const char *name, const char *vocabulary);
/* `*` is any run of characters and `?` is any one. Case matters. */
bool dr_words_match(const char *pattern, const char *name);

#endif
