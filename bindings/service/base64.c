#include "bindings/service/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

director_value dr_base64_encode(dr_arena *arena, const void *bytes, size_t length) {
    const uint8_t *in = bytes;
    char *text = dr_arena_allocate(arena, (length + 2) / 3 * 4 + 1), *out = text;
    for (size_t at = 0; text && at < length; at += 3) {
        size_t taken = length - at < 3 ? length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < taken; i++)
            group |= (uint32_t)in[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            *out++ = i <= taken ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return director_string(text);
}

bool dr_base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *decoded) {
    if (length % 4 != 0)
        return false;
    for (int padding = 0; padding < 2 && length > 0 && text[length - 1] == '='; padding++)
        length--;
    uint32_t group = 0;
    unsigned bits = 0;
    *decoded = 0;
    for (size_t i = 0; i < length; i++) {
        const char *digit = text[i] ? strchr(digits, text[i]) : NULL;
        if (!digit)
            return false;
        group = (group & 0xFFFF) << 6 | (uint32_t)(digit - digits);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes[(*decoded)++] = (uint8_t)(group >> bits);
        }
    }
    return true;
}
