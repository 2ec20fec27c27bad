#include "bindings/levels/words.h"

#include <string.h>

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c) {
    return is_upper(c) || (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80;
}

static bool run_spells(const char *at, const char *end, const char *word, size_t length) {
    size_t matched = 0;
    for (; at < end; at++) {
        if (!is_letter(*at) && (*at < '0' || *at > '9'))
            continue;
        if (matched == length || word[matched++] != (is_upper(*at) ? *at - 'A' + 'a' : *at))
            return false;
    }
    return matched == length;
}

static bool run_is_listed(const char *at, const char *end, const char *vocabulary) {
    while (*vocabulary) {
        size_t length = strcspn(vocabulary, " ");
        if (run_spells(at, end, vocabulary, length))
            return true;
        vocabulary += length + (vocabulary[length] == ' ');
    }
    return false;
}

bool dr_words_spell(const char *name, const char *vocabulary) {
    return run_is_listed(name, name + strlen(name), vocabulary);
}

static size_t count_listed_words(const char *at, const char *vocabulary, size_t *words) {
    size_t listed = 0;
    for (*words = 0; *at;) {
        const char *start = at++;
        if (!is_letter(*start))
            continue;
        while (is_letter(*at) && (!is_upper(*at) || is_upper(at[-1])))
            at++;
        ++*words;
        listed += run_is_listed(start, at, vocabulary);
    }
    return listed;
}

bool dr_words_include(const char *name, const char *vocabulary) {
    size_t words;
    return count_listed_words(name, vocabulary, &words) > 0;
}

bool dr_words_only(const char *name, const char *vocabulary) {
    size_t words, listed = count_listed_words(name, vocabulary, &words);
    return words > 0 && listed == words;
}

static const char *next_character(const char *at) {
    do
        at++;
    while (((unsigned char)*at & 0xC0) == 0x80);
    return at;
}

bool dr_words_match(const char *pattern, const char *name) {
    const char *after_star = NULL, *star_ends = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_ends = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? next_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = star_ends = next_character(star_ends);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}
