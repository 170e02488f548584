/* The part of subtract_profile() that is about call trees: nodes, their waits, and threads. */
#ifndef TTRACE_SUBTRACT_NODES_H
#define TTRACE_SUBTRACT_NODES_H

#include "cli/arithmetic/counterparts.h"

void subtract_nodes(const struct counterparts *match);

#endif
