#include "bugs/heap_search.h"

#include "bugs/heap_sample.h"

HeapSearch heap_search(const SepTheory *theory, const SepContract *contract,
                       const Function *function, Properties properties, int count, int largest) {
  HeapSearch search = {.judgement.function = function};
  Arena *scratch = arena_new();
  for (int trial = 0; trial < count && search.judgement.verdict != VERDICT_REFUTED; trial++) {
    // An input that refutes is made a second time, in memory that lasts.
    FoLogic brief = *theory->logic, *logics[] = {&brief, theory->logic};
    brief.arena = scratch;
    for (int is_kept = 0; is_kept < 2; is_kept++) {
      SeparationInput sample;
      bool is_admitted;
      int size = 1 + trial * largest / count;
      if (!heap_sample(logics[is_kept], theory, contract, function, (uint32_t)trial, size, &sample))
        break;
      Judgement judgement =
          separation_replay(logics[is_kept], theory, contract, &sample, properties, &is_admitted);
      search.admitted += is_admitted && !is_kept;
      if (judgement.verdict != VERDICT_REFUTED) break;
      if (is_kept) search.judgement = judgement;
    }
    arena_reset(scratch);
  }
  arena_free(scratch);
  return search;
}
