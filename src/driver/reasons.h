// Why a function's loops and recursion end, in the source's own names.
#pragma once

#include "kernel/check.h"
#include "kernel/ranking.h"

// Sets the reasons of the loops that the kernel proved and, if it proved the whole function, of its
// recursion. Adds notes on what such a function is allowed to leave undone.
void reasons_describe(Arena *arena, const Checked *safety, const Ranking *ranking,
                      Judgement *judgement);
