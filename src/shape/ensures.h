// Postconditions as a person would write them.
#pragma once

#include "kernel/proof.h"
#include "shape/fold.h"

// Few, folded heaps of which each of the contract's postconditions entails one.
Heaps ensures_normalise(const Folder *folder, const Contract *contract, Leftover leftover);
