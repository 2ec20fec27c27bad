/* Restores a save, with its checksum put right. One that is refused must leave the match as it
 * was; one that is accepted must play on, and save again. */
#include "tests/fuzz/fuzzing.h"

enum { HEADER = 24, CHECKSUM = 8 };

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed) {
    dr_memory memory = dr_memory_from(NULL);
    dr_buffer mutant = {&memory};
    dr_random random = {seed};
    if (length > HEADER + CHECKSUM && dr_random_below(&random, 5)) {
        dr_buffer_append(&mutant, bytes, HEADER);
        dr_bytes state = {(const char *)bytes + HEADER, length - HEADER - CHECKSUM};
        bool mutated = mutate_value(state, &random, &mutant);
        dr_save_end(&mutant);
        if (mutated)
            return adopt_mutant(&mutant, bytes, length, capacity);
    }
    dr_buffer_release(&mutant);
    return LLVMFuzzerMutate(bytes, length, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    dr_memory memory = dr_memory_from(NULL);
    dr_buffer save = {&memory};
    dr_buffer_append(&save, bytes, length > CHECKSUM ? length - CHECKSUM : 0);
    dr_save_end(&save);
    sampler game = sampler_open(1);
    uint64_t before = 0, after = 0;
    require(director_hash(game.match, &before) == DIRECTOR_OK);
    if (director_restore(game.match, save.bytes, save.length) == DIRECTOR_OK) {
        game.issued = 20;
        sampler_play(&game, 20);
        ask_everything(game.match);
        require_round_trip(game.match);
    } else {
        require(director_hash(game.match, &after) == DIRECTOR_OK && before == after);
    }
    director_destroy(game.match);
    dr_buffer_release(&save);
    return 0;
}
